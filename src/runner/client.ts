import type { Backend } from "../backends/contract.ts";
import type { TieredPrice } from "../engine/tokens.ts";
import { AdaptiveLimiter } from "./limiter.ts";

const RAMP = { start: 8, max: 64 };
const DEFAULT_TIMEOUT_MS = 120_000;

/** One backend and model, with its own window. A run over several models has a client for each. */
export interface ModelClient {
  backend: Backend;
  /** What tells apart two models of one name: a command, a server's address, or leave to read the project. */
  place?: string;
  price?: TieredPrice;
  timeoutMs: number;
  /** The most calls at once. */
  maxConcurrency: number;
  limiter: AdaptiveLimiter;
  /** By shared part: the call that went ahead of the others. */
  firstCalls: Map<string, Promise<unknown>>;
  replies: number;
  /** Jobs given up since the last reply. */
  failures: number;
}

export interface ClientSettings {
  place?: string;
  price?: TieredPrice;
  concurrency?: number;
  timeoutMs?: number;
  wave: number;
}

export function createClient(
  backend: Backend,
  { place, price, concurrency, timeoutMs, wave }: ClientSettings,
): ModelClient {
  const own = backend.concurrency ?? "ramp";
  const fixed = concurrency ?? (own === "ramp" ? undefined : own === "wave" ? wave : own);
  return {
    backend,
    place,
    price,
    timeoutMs: timeoutMs ?? backend.timeoutMs ?? DEFAULT_TIMEOUT_MS,
    maxConcurrency: fixed ?? RAMP.max,
    limiter: new AdaptiveLimiter(fixed ?? RAMP.start, fixed ?? RAMP.max),
    firstCalls: new Map(),
    replies: 0,
    failures: 0,
  };
}
