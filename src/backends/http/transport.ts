import type { IncomingHttpHeaders } from "node:http";
import { Readable } from "node:stream";
import { messageOf, systemCode } from "../../error.ts";
import { type HttpRequest, openConnection } from "../connection.ts";
import type { Endpoint } from "./endpoint.ts";

/** What came back in place of a reply. Without `status`, the server was not reached or hung up. */
export interface Rejection {
  status?: number;
  headers?: IncomingHttpHeaders;
  body: string;
}

/** Carries a rejection through the SDKs, which would drop a body that they do not expect. */
export class RejectionError extends Error {
  constructor(readonly rejection: Rejection) {
    super("The request was rejected.");
  }
}

export interface Transport {
  /** Posts `body` as JSON, or with none gets the address. Gives the text of a successful response. */
  request(url: string, signal: AbortSignal, body?: object): Promise<string>;
  /** For the SDKs, which send and collect batches. It streams both ways, since their bodies are large. */
  stream: typeof fetch;
  close(): void;
}

const USUAL_HEADERS = { accept: "application/json", "content-type": "application/json", "user-agent": "moot" };
/** The version is that of the SDK whose types the requests follow. */
const ANTHROPIC_HEADERS = { ...USUAL_HEADERS, "anthropic-version": "2026-10-21" };
/** The SDKs also take headers from the process's environment. Only these are sent. */
const FORWARDED = ["accept", "content-type", "user-agent", "anthropic-version", "anthropic-beta"];
const STREAM_IDLE_MS = 300_000;
const MAX_REPLY_BYTES = 16 * 2 ** 20;

const unreachable = (error: unknown): RejectionError =>
  new RejectionError({ body: messageOf(error) || `${systemCode(error)}` });

function readText(response: Readable): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    response.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_REPLY_BYTES) response.destroy(new Error("the reply is longer than 16 MB"));
    });
    response.on("end", () => resolve(new TextDecoder().decode(Buffer.concat(chunks))));
    response.on("error", (error) => reject(unreachable(error)));
  });
}

/** Keep-alive connections to one endpoint. The key is added here alone, and no redirect is followed. */
export async function openTransport(endpoint: Endpoint): Promise<Transport> {
  const connection = await openConnection(new URL(endpoint.baseUrl));
  const headers = endpoint.vendor.protocol === "messages" ? ANTHROPIC_HEADERS : USUAL_HEADERS;

  async function send(address: string, given: HttpRequest): Promise<Readable> {
    const url = new URL(address);
    if (endpoint.apiVersion) url.searchParams.set("api-version", endpoint.apiVersion);
    const request = { ...given, headers: { ...given.headers, ...endpoint.headers } };
    const response = await connection.send(url, request).catch((error) => {
      throw unreachable(error);
    });
    if (response.status < 300) return response.body;
    // The status holds even if its explanation cannot be read.
    const explanation = await readText(response.body).catch(() => "");
    throw new RejectionError({ status: response.status, headers: response.headers, body: explanation });
  }

  return {
    async request(url, signal, body) {
      return readText(await send(url, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body), signal }));
    },
    async stream(url, { method, signal, ...init } = {}) {
      const forwarded = [...new Headers(init.headers)].filter(([name]) => FORWARDED.includes(name));
      // Packing a batch takes long enough for a server to close an idle connection unseen, so none is kept.
      const own = { ...Object.fromEntries(forwarded), connection: "close" };
      const body = init.body as HttpRequest["body"];
      const response = await send(String(url), { method, headers: own, body, signal, idleMs: STREAM_IDLE_MS });
      return new Response(Readable.toWeb(response) as ReadableStream, {
        headers: { "content-type": "application/json" },
      });
    },
    close: connection.close,
  };
}

/** The same for both SDKs. They get no key, and make no retry of their own. */
export const clientOptions = (endpoint: Endpoint, { stream }: Transport) => ({
  baseURL: endpoint.baseUrl,
  apiKey: "unused",
  fetch: stream,
  maxRetries: 0,
  // The caller's signal is the time limit.
  timeout: 2 ** 31 - 1,
  logLevel: "off" as const,
});
