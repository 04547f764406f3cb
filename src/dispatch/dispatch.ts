import { setMaxListeners } from "node:events";
import type { Call } from "../plan/call.ts";
import type { Job } from "../plan/jobs.ts";
import type { Attempt } from "../plan/state.ts";
import type { OpenRun } from "../store/run.ts";
import type { Lane } from "./lane.ts";
import type { Purse } from "./purse.ts";

export interface DispatchSettings {
  run: OpenRun;
  lanes: Lane[];
  laneOf(job: Job): Lane;
  purse?: Purse;
  workspace?: Call["workspace"];
  /** Ctrl-C: calls in flight are dropped. */
  signal?: AbortSignal;
  /** An earlier run's answer to the same question. */
  reuse?(job: Job, question: string): Attempt | undefined;
  /** Told once for each job that is settled. */
  onSettled(job: Job): void;
}

/** One spell of driving a run. */
export interface Dispatch extends DispatchSettings {
  /** Fires, with the cause as its reason, when nothing new may start. Calls in flight still finish and count. */
  paused: AbortSignal;
  pause(reason: string): void;
}

const INTERRUPTED = "Interrupted.";

export function startDispatch(settings: DispatchSettings): Dispatch {
  const { signal, lanes } = settings;
  const controller = new AbortController();
  const pause = (reason: string): void => {
    controller.abort(reason);
    for (const lane of lanes) lane.window.open();
  };
  setMaxListeners(0, controller.signal, ...(signal ? [signal] : []));
  if (signal?.aborted) pause(INTERRUPTED);
  signal?.addEventListener("abort", () => pause(INTERRUPTED), { signal: controller.signal });
  return { ...settings, paused: controller.signal, pause };
}
