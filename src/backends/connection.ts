import http from "node:http";
import https from "node:https";
import { pipeline, type Readable } from "node:stream";
import tls from "node:tls";
import zlib from "node:zlib";
import { getProxyForUrl } from "proxy-from-env";
import { backendError } from "./contract.ts";

export interface HttpRequest {
  method?: string;
  headers: Record<string, string>;
  body?: string | AsyncIterable<Uint8Array>;
  signal?: AbortSignal | null;
  /** How long the connection may stay silent. */
  idleMs?: number;
}

export interface HttpResponse {
  status: number;
  headers: http.IncomingHttpHeaders;
  /** Already decompressed. */
  body: Readable;
}

/** The proxy that HTTPS_PROXY, ALL_PROXY and NO_PROXY give this process for an address. Plain HTTP is never proxied. */
export const proxyFor = ({ protocol, href }: URL): string | undefined =>
  (protocol === "https:" && getProxyForUrl(href)) || undefined;

const clientFor = ({ protocol }: URL) => (protocol === "https:" ? https : http);

/** A proxy is asked for a tunnel, so it sees no key. */
async function agentFor(url: URL): Promise<http.Agent> {
  const proxy = proxyFor(url);
  if (!proxy) return new (clientFor(url).Agent)({ keepAlive: true });
  if (!/^https?:/.test(proxy) || !URL.canParse(proxy)) {
    const fix = `Set HTTPS_PROXY to one, such as http://proxy:3128, or add ${url.hostname} to NO_PROXY.`;
    throw backendError(`Moot can use only an HTTP proxy. ${fix}`);
  }
  const { HttpsProxyAgent } = await import("https-proxy-agent");
  return new HttpsProxyAgent(proxy, { keepAlive: true });
}

/** In a tunnel to an IP address, Node would check the certificate against "localhost" or the proxy's name. */
function identityCheck(url: URL): https.RequestOptions {
  if (!proxyFor(url)) return {};
  const host = url.hostname.replace(/^\[|\]$/g, "");
  return { checkServerIdentity: (_, certificate) => tls.checkServerIdentity(host, certificate) };
}

/** Moot asks for no compression, but some gateways compress every reply. */
function decompressed(response: http.IncomingMessage): Readable {
  const encoding = response.headers["content-encoding"] ?? "";
  if (/gzip|deflate/i.test(encoding)) return pipeline(response, zlib.createUnzip(), () => {});
  if (/\bbr\b/i.test(encoding)) return pipeline(response, zlib.createBrotliDecompress(), () => {});
  return response;
}

function exchange(request: http.ClientRequest, { body, signal, idleMs }: HttpRequest): Promise<http.IncomingMessage> {
  return new Promise((resolve, reject) => {
    // A request that still waits for its tunnel emits no error when it is destroyed.
    const fail = (reason: string): void => {
      const error = new Error(reason);
      request.destroy(error);
      reject(error);
    };
    const stop = (): void => fail("stopped");
    request.on("response", resolve).on("error", reject);
    request.on("proxyConnect", ({ statusCode }: { statusCode: number }) => {
      // Left alone, the proxy's refusal would pass for the server's. Only a proxy sends 407.
      if (statusCode !== 200 && statusCode !== 407) reject(new Error(`the proxy answered ${statusCode}`));
    });
    if (signal?.aborted) stop();
    signal?.addEventListener("abort", stop);
    // A signal is freed only by a full collection, and would hold the request until then.
    request.on("close", () => signal?.removeEventListener("abort", stop));
    if (idleMs) request.setTimeout(idleMs, () => fail("the connection went silent"));
    if (typeof body === "string" || !body) request.end(body);
    else pipeline(body, request, () => {});
  });
}

/** Keep-alive connections to one origin, for every model call and download. No redirect is followed. */
export async function openConnection(origin: URL) {
  const agent = await agentFor(origin);
  const options = { agent, ...identityCheck(origin) };
  return {
    async send(url: URL, request: HttpRequest): Promise<HttpResponse> {
      const headers = { "accept-encoding": "identity", ...request.headers };
      const outgoing = clientFor(origin).request(url, { ...options, method: request.method, headers });
      const response = await exchange(outgoing, request);
      return { status: response.statusCode ?? 0, headers: response.headers, body: decompressed(response) };
    },
    close: () => agent.destroy(),
  };
}

/** One request, on a connection that closes with its response. */
export async function sendOnce(url: URL, request: HttpRequest): Promise<HttpResponse> {
  const connection = await openConnection(url);
  try {
    const response = await connection.send(url, request);
    response.body.on("close", connection.close);
    return response;
  } catch (error) {
    connection.close();
    request.signal?.throwIfAborted();
    throw error;
  }
}
