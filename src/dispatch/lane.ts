import type { Backend } from "../backends/contract.ts";
import type { Price } from "../spec/config.ts";
import { Window } from "./window.ts";

const RAMP = { start: 8, max: 64 };
const DEFAULT_TIMEOUT_MS = 120_000;

/** One backend and model, with its own window. A run over several models has a lane for each. */
export interface Lane {
  backend: Backend;
  /** What says who answers, where no model's name does: a command, or a server's address. */
  place?: string;
  price?: Price;
  timeoutMs: number;
  /** The most calls at once. */
  width: number;
  window: Window;
  replies: number;
  /** Jobs given up since the last reply. */
  failures: number;
}

export interface LaneSettings {
  place?: string;
  price?: Price;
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
    replies: 0,
    failures: 0,
  };
}
