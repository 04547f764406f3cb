import { Readable } from "node:stream";
import { type HttpResponse, sendOnce } from "../connection.ts";

const MOST_REDIRECTS = 20;
const REDIRECTS = [301, 302, 303, 307, 308];
const IDLE_MS = 300_000;

/** A GET that follows redirects, as a hub keeps its files on other hosts. The token stays with the first host. */
export async function get(address: string, given: RequestInit["headers"], signal?: AbortSignal): Promise<HttpResponse> {
  const headers = new Headers(given);
  headers.set("user-agent", "moot");
  let url = new URL(address);
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const response = await sendOnce(url, { headers: Object.fromEntries(headers), signal, idleMs: IDLE_MS });
    const { location } = response.headers;
    if (!location || !REDIRECTS.includes(response.status)) return response;
    response.body.destroy();
    const next = new URL(location, url);
    if (next.origin !== url.origin) headers.delete("authorization");
    url = next;
  }
  throw new Error("there are too many redirects");
}

/** `get` in the shape of `fetch`, for the hub's library. The global `fetch` takes no proxy. */
export const fetchWith =
  (signal?: AbortSignal): typeof fetch =>
  async (address, init) => {
    const { status, headers, body } = await get(String(address), init?.headers, signal);
    const pairs = Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]);
    return new Response(Readable.toWeb(body) as ReadableStream, { status, headers: pairs });
  };
