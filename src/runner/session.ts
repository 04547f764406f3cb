import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Call } from "../engine/call.ts";
import type { RunEvent } from "../engine/events.ts";
import type { Job } from "../engine/jobs.ts";
import type { OpenRun } from "../store/open-run.ts";
import type { ModelClient } from "./client.ts";
import type { CostCap } from "./cost-cap.ts";

/** Why a run stopped early. */
export interface Pause {
  code: "interrupted" | "cost-cap" | "backend" | "batch-waiting" | "checks" | "error";
  /** The cause, and what to do about it. */
  message: string;
}

export type EarlierAnswer = Pick<Extract<RunEvent, { type: "reused" }>, "from" | "at" | "by" | "reply" | "answer">;

export interface SessionSettings {
  run: OpenRun;
  clients: ModelClient[];
  clientOf(job: Job): ModelClient;
  costCap?: CostCap;
  workspace?: Call["workspace"];
  /** Ctrl-C: calls in flight are dropped. */
  signal?: AbortSignal;
  /** An earlier run's answer under the same cache key. */
  reuse?(cacheKey: string): EarlierAnswer | undefined;
  /** Owed jobs that this command does not ask, or not again. */
  held?: Set<string>;
  sortsByItself?: boolean;
  /** Called once for each job that is settled. */
  onSettled(job: Job): void;
}

/** A run while one command drives it. */
export interface RunSession extends SessionSettings {
  held: Set<string>;
  /** Fires when nothing new may start, with a `Pause` as its reason. Calls in flight still finish and count. */
  paused: AbortSignal;
  pause(pause: Pause): void;
}

export const INTERRUPTED: Pause = { code: "interrupted", message: "Interrupted." };

export const pauseOf = ({ paused }: RunSession): Pause | undefined => paused.reason;

export function startSession(settings: SessionSettings): RunSession {
  const { signal, clients } = settings;
  const controller = new AbortController();
  const pause = (reason: Pause): void => {
    controller.abort(reason);
    for (const client of clients) client.limiter.open();
  };
  setMaxListeners(0, controller.signal);
  if (signal) setMaxListeners(0, signal);
  if (signal?.aborted) pause(INTERRUPTED);
  signal?.addEventListener("abort", () => pause(INTERRUPTED), { signal: controller.signal });
  return { held: new Set(), ...settings, paused: controller.signal, pause };
}

/** Waits, but no longer than until the signal fires. */
export const wait = (ms: number, signal: AbortSignal): Promise<void> =>
  sleep(ms, undefined, { signal }).catch(() => {});

/** Asks what a run owes. It may give the next command, where `resume` would not help. */
export type DriveRun = (session: RunSession) => Promise<string | undefined>;
