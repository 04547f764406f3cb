import type { Backend } from "../backends/contract.ts";
import type { TieredPrice } from "../engine/tokens.ts";
import { AdaptiveLimiter } from "./limiter.ts";
import { halved, listPrice } from "./prices.ts";
import type { PoolRequest } from "./run-options.ts";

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

/** How many calls go at once, unless the limiter is to find that out. */
function fixedConcurrency({ concurrency = "ramp" }: Backend, wave: number): number | undefined {
  if (concurrency === "ramp") return undefined;
  return concurrency === "wave" ? wave : concurrency;
}

export async function createClient(backend: Backend, request: PoolRequest, command?: string[]): Promise<ModelClient> {
  const { run, options, user } = request;
  const price = options.price ?? user.prices?.[backend.model ?? ""] ?? (await listPrice(backend));
  const fixed = options.concurrency ?? fixedConcurrency(backend, run.study.manifest.wave);
  return {
    backend,
    place: (command?.join(" ") ?? backend.address ?? "") + (options.readRepo ? " --read-repo" : ""),
    price: options.batch && price ? halved(price) : price,
    timeoutMs: options.timeoutMs ?? backend.timeoutMs ?? DEFAULT_TIMEOUT_MS,
    maxConcurrency: fixed ?? RAMP.max,
    limiter: new AdaptiveLimiter(fixed ?? RAMP.start, fixed ?? RAMP.max),
    firstCalls: new Map(),
    replies: 0,
    failures: 0,
  };
}
