import http from "node:http";
import https from "node:https";
import { pipeline, Readable } from "node:stream";
import { getProxyForUrl } from "proxy-from-env";
import { MootError, messageOf, systemCode } from "../../error.ts";
import type { Endpoint } from "./endpoint.ts";

/** What came back in place of a reply. Without `status`, the server was not reached or hung up. */
export interface Rejection {
  status?: number;
  headers?: http.IncomingHttpHeaders;
  body: string;
}

/** Carries a rejection through the SDKs, which would drop a body that they do not expect. */
export class Rejected extends Error {
  readonly rejection: Rejection;

  constructor(rejection: Rejection) {
    super("The request was rejected.");
    this.rejection = rejection;
  }
}

export interface Transport {
  /** Reads each reply whole and builds no web stream, which is most of what the global `fetch` costs. */
  fetch: typeof fetch;
  /** Streams both ways, for the large bodies of a batch. */
  stream: typeof fetch;
  close(): void;
}

/** `stop` stands for `signal`, which Anthropic's SDK ties into weak maps that double a long run's memory. */
type Init = RequestInit & { stop?: AbortSignal };

/** The SDKs also take headers from the process's environment. Only these leave. */
const FORWARDED = ["accept", "content-type", "user-agent", "anthropic-version", "anthropic-beta"];
const STREAM_IDLE_MS = 300_000;
const MAX_REPLY_BYTES = 16 * 2 ** 20;

const unreachable = (error: unknown): Rejected => new Rejected({ body: messageOf(error) || `${systemCode(error)}` });

function readText(response: http.IncomingMessage): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    response.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_REPLY_BYTES) response.destroy(new Error("the reply is longer than 16 MB"));
    });
    response.on("end", () => resolve(Buffer.concat(chunks).toString()));
    response.on("error", (error) => reject(unreachable(error)));
  });
}

/** HTTPS goes through the proxy that HTTPS_PROXY and NO_PROXY give this process, in a tunnel that hides the key. */
async function secureAgent(baseUrl: string): Promise<http.Agent> {
  const proxy = getProxyForUrl(baseUrl);
  if (!proxy) return new https.Agent({ keepAlive: true });
  if (!/^https?:/.test(proxy) || !URL.canParse(proxy)) {
    throw new MootError(
      "backend",
      "Moot can use only an HTTP proxy. Set HTTPS_PROXY to one, such as http://proxy:3128, or add the provider's host to NO_PROXY.",
    );
  }
  const { HttpsProxyAgent } = await import("https-proxy-agent");
  return new HttpsProxyAgent(proxy, { keepAlive: true });
}

/** Keep-alive connections to one endpoint. The key is added here alone, and no redirect is followed. */
export async function openTransport(endpoint: Endpoint): Promise<Transport> {
  const client = endpoint.baseUrl.startsWith("https:") ? https : http;
  const agent = client === https ? await secureAgent(endpoint.baseUrl) : new http.Agent({ keepAlive: true });

  async function send(url: string, init: Init, idleMs?: number): Promise<http.IncomingMessage> {
    // Packing a batch takes long enough for a server to close an idle connection unseen, so none is kept for one.
    const headers = { ...endpoint.headers, ...(idleMs && { connection: "close" }) } as Record<string, string>;
    for (const name of FORWARDED) {
      const value = (init.headers as Headers | undefined)?.get(name);
      if (value) headers[name] = value;
    }
    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      const request = client.request(url, { method: init.method, headers, agent }, resolve);
      const signal = init.stop ?? init.signal;
      const stop = () => request.destroy(new Error("stopped"));
      if (signal?.aborted) stop();
      signal?.addEventListener("abort", stop);
      // A signal is freed only by a full collection, and would hold the request until then.
      request.on("close", () => signal?.removeEventListener("abort", stop));
      if (idleMs) request.setTimeout(idleMs, () => request.destroy(new Error("the connection went silent")));
      request.on("error", (error) => reject(unreachable(error)));
      if (typeof init.body === "string" || !init.body) request.end(init.body);
      else pipeline(init.body as AsyncIterable<Uint8Array>, request, () => {});
    });
    const status = response.statusCode ?? 0;
    if (status >= 300) throw new Rejected({ status, headers: response.headers, body: await readText(response) });
    return response;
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
    close: () => agent.destroy(),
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
