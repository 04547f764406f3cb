import type { Call } from "../engine/call.ts";
import type { ModelClient } from "./client.ts";

const BYTES_PER_TOKEN = 3.5;
/** The shortest prompt that most providers cache. */
const USUAL_CACHE_MIN_TOKENS = 1024;

/**
 * Lets one call go ahead alone where the others gain by it: the first with a long shared part, which fills the
 * provider's cache, and under a cost cap the first of all, which shows what a call really costs.
 */
export async function warmCache<T>(
  client: ModelClient,
  call: Call,
  isCapped: boolean,
  ask: () => Promise<T>,
): Promise<T> {
  const { backend, firstCalls } = client;
  const { shared } = call.brief;
  const isLong = Buffer.byteLength(shared) / BYTES_PER_TOKEN >= (backend.cacheMinTokens ?? USUAL_CACHE_MIN_TOKENS);
  const keys = [...(isCapped ? [""] : []), ...(isLong ? [shared] : [])];
  const ahead = keys.flatMap((key) => firstCalls.get(key) ?? []);
  const asked = Promise.allSettled(ahead).then(ask);
  for (const key of keys) if (!firstCalls.has(key)) firstCalls.set(key, asked);
  return asked;
}
