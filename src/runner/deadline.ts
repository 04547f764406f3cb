import type { Backend } from "../backends/contract.ts";
import type { Call, Fault, Outcome } from "../engine/call.ts";
import { messageOf } from "../error.ts";

/** How long a backend gets to stop its work. */
const GRACE_MS = 1000;

const faulted = (kind: Fault["kind"], message: string): Outcome => ({ fault: { kind, message } });

/** One call, bounded firmly by its time limit, whatever the backend does. */
export async function callWithin(backend: Backend, call: Call, signal?: AbortSignal): Promise<Outcome> {
  const controller = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  let stop = (): void => {};
  const overdue = new Promise<undefined>((resolve) => {
    stop = () => {
      clearTimeout(timer);
      controller.abort();
      timer = setTimeout(() => resolve(undefined), GRACE_MS);
    };
  });
  timer = setTimeout(stop, call.timeoutMs);
  signal?.addEventListener("abort", stop);
  const work = async (): Promise<Outcome> => backend.call(call, controller.signal);
  const outcome = await Promise.race([work().catch((error) => faulted("failed", messageOf(error))), overdue]);
  clearTimeout(timer);
  signal?.removeEventListener("abort", stop);
  // A reply counts even if it comes late. A late fault is only the effect of stopping the call.
  if (outcome && !(controller.signal.aborted && "fault" in outcome)) return outcome;
  return faulted("timeout", signal?.aborted ? "interrupted" : `timed out after ${call.timeoutMs} ms`);
}
