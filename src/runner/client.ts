import type { Backend } from "../backends/contract.ts";
import type { TieredPrice } from "../engine/tokens.ts";
import { AdaptiveLimiter } from "./limiter.ts";

const RAMP = { start: 8, max: 64 };
const DEFAULT_TIMEOUT_MS = 120_000;

/** One backend and model, with its own limiter. A run over several models has a client for each. */
export interface ModelClient {
  backend: Backend;
  /** What tells apart two models of one name: a command, a server's address, or permission to read the project. */
  place: string;
  price?: TieredPrice;
  timeoutMs: number;
  maxConcurrency: number;
  limiter: AdaptiveLimiter;
  /** By shared part: the call that went ahead of the others. */
  firstCalls: Map<string, Promise<unknown>>;
  replies: number;
  /** Jobs given up since the last reply. */
  failures: number;
}

interface ClientSettings extends Pick<ModelClient, "place" | "price"> {
  concurrency?: number;
  timeoutMs?: number;
  wave: number;
}

/** Nothing where the limiter is to find it. */
function ownConcurrency({ concurrency = "ramp" }: Backend, wave: number): number | undefined {
  if (concurrency === "ramp") return undefined;
  return concurrency === "wave" ? wave : concurrency;
}

export function createClient(backend: Backend, settings: ClientSettings): ModelClient {
  const fixed = settings.concurrency ?? ownConcurrency(backend, settings.wave);
  return {
    backend,
    place: settings.place,
    price: settings.price,
    timeoutMs: settings.timeoutMs ?? backend.timeoutMs ?? DEFAULT_TIMEOUT_MS,
    maxConcurrency: fixed ?? RAMP.max,
    limiter: new AdaptiveLimiter(fixed ?? RAMP.start, fixed ?? RAMP.max),
    firstCalls: new Map(),
    replies: 0,
    failures: 0,
  };
}
