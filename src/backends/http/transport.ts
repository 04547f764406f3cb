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
  /** Reads each reply whole and builds no web stream, which is most of what the global `fetch` costs. */
  fetch: typeof fetch;
  /** Streams both ways, for the large bodies of a batch. */
  stream: typeof fetch;
  close(): void;
}

/** `stop` replaces `signal`, which Anthropic's SDK keeps in weak maps that double a long run's memory. */
type Init = RequestInit & { stop?: AbortSignal };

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

  async function send(address: string, init: Init, idleMs?: number): Promise<Readable> {
    const url = new URL(address);
    if (endpoint.apiVersion) url.searchParams.set("api-version", endpoint.apiVersion);
    const headers: Record<string, string> = {};
    for (const name of FORWARDED) {
      const value = (init.headers as Headers | undefined)?.get(name);
      if (value) headers[name] = value;
    }
    Object.assign(headers, endpoint.headers);
    // Packing a batch takes long enough for a server to close an idle connection unseen, so none is kept for one.
    if (idleMs) headers.connection = "close";
    const body = init.body as HttpRequest["body"];
    const request = { method: init.method, headers, body, signal: init.stop ?? init.signal, idleMs };
    const response = await connection.send(url, request).catch((error) => {
      throw unreachable(error);
    });
    if (response.status < 300) return response.body;
    // The status holds even if its explanation cannot be read.
    const explanation = await readText(response.body).catch(() => "");
    throw new RejectionError({ status: response.status, headers: response.headers, body: explanation });
  }

  return {
    async fetch(url, init = {}) {
      const text = await readText(await send(String(url), init));
      // No content type: the SDKs then hand the text over as it is, whatever the server called it.
      return { ok: true, status: 200, url, headers: new Headers(), text: async () => text } as Response;
    },
    async stream(url, init = {}) {
      const response = await send(String(url), init, STREAM_IDLE_MS);
      const headers = { "content-type": "application/json" };
      return new Response(Readable.toWeb(response) as ReadableStream, { headers });
    },
    close: () => connection.close(),
  };
}

/** The same for both SDKs. They get no key, and make no retry of their own. */
export const clientOptions = (endpoint: Endpoint, fetch: Transport["fetch"]) => ({
  baseURL: endpoint.baseUrl,
  apiKey: "unused",
  fetch,
  maxRetries: 0,
  // The caller's signal is the time limit.
  timeout: 2 ** 31 - 1,
  logLevel: "off" as const,
});
