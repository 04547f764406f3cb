import type { Backend } from "../backends/contract.ts";
import type { TieredPrice } from "../plan/tokens.ts";
import { Window } from "./window.ts";

const RAMP = { start: 8, max: 64 };
const DEFAULT_TIMEOUT_MS = 120_000;

/** One backend and model, with its own window. A run over several models has a lane for each. */
export interface Lane {
  backend: Backend;
  /** What tells apart two models of one name: a command, a server's address, or leave to read the project. */
  place?: string;
  price?: TieredPrice;
  timeoutMs: number;
  /** The most calls at once. */
  width: number;
  window: Window;
  /** By shared part: the call that went ahead of the others. */
  firstCalls: Map<string, Promise<unknown>>;
  replies: number;
  /** Jobs given up since the last reply. */
  failures: number;
}

export interface LaneSettings {
  place?: string;
  price?: TieredPrice;
  concurrency?: number;
  timeoutMs?: number;
  wave: number;
}

export function laneFor(backend: Backend, { place, price, concurrency, timeoutMs, wave }: LaneSettings): Lane {
  const own = backend.concurrency ?? "ramp";
  const fixed = concurrency ?? (own === "ramp" ? undefined : own === "wave" ? wave : own);
  return {
    backend,
    place,
    price,
    timeoutMs: timeoutMs ?? backend.timeoutMs ?? DEFAULT_TIMEOUT_MS,
    width: fixed ?? RAMP.max,
    window: new Window(fixed ?? RAMP.start, fixed ?? RAMP.max),
    firstCalls: new Map(),
    replies: 0,
    failures: 0,
  };
}
