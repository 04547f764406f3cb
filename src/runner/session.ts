import { setMaxListeners } from "node:events";
import type { Call } from "../engine/call.ts";
import type { Job } from "../engine/jobs.ts";
import type { Attempt } from "../engine/state.ts";
import type { OpenRun } from "../store/answer-files.ts";
import type { ModelClient } from "./client.ts";
import type { CostCap } from "./cost-cap.ts";

export interface SessionSettings {
  run: OpenRun;
  clients: ModelClient[];
  clientOf(job: Job): ModelClient;
  costCap?: CostCap;
  workspace?: Call["workspace"];
  /** Ctrl-C: calls in flight are dropped. */
  signal?: AbortSignal;
  /** An earlier run's answer to the same question. */
  reuse?(job: Job, question: string): Attempt | undefined;
  /** Told once for each job that is settled. */
  onSettled(job: Job): void;
}

/** One spell of driving a run. */
export interface RunSession extends SessionSettings {
  /** Fires, with the cause as its reason, when nothing new may start. Calls in flight still finish and count. */
  paused: AbortSignal;
  pause(reason: string): void;
}

const INTERRUPTED = "Interrupted.";

export function startSession(settings: SessionSettings): RunSession {
  const { signal, clients } = settings;
  const controller = new AbortController();
  const pause = (reason: string): void => {
    controller.abort(reason);
    for (const client of clients) client.limiter.open();
  };
  setMaxListeners(0, controller.signal, ...(signal ? [signal] : []));
  if (signal?.aborted) pause(INTERRUPTED);
  signal?.addEventListener("abort", () => pause(INTERRUPTED), { signal: controller.signal });
  return { ...settings, paused: controller.signal, pause };
}
