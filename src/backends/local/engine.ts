import { addAbortListener } from "node:events";
import type { Call, Outcome } from "../../engine/call.ts";
import { MootError, messageOf } from "../../error.ts";
import type { Backend } from "../contract.ts";
import { answerer } from "./answer.ts";
import { Batcher } from "./batcher.ts";
import { interviewBrief } from "./interview.ts";
import type { LoadedModel } from "./llama.ts";
import { MAX_SLOTS } from "./slots.ts";

/** A call's time includes waiting for a slot, and a large model on a laptop's CPU is slow. */
const TIMEOUT_MS = 60 * 60_000;

const ABORTED: Outcome = { fault: { kind: "failed", message: "The call was stopped." } };

function faultOf(name: string, error: unknown): Outcome {
  if (error instanceof MootError) return { fault: { kind: "failed", message: error.message } };
  const fix = "If memory is short, use a smaller model or shorter contexts.";
  return { fault: { kind: "fatal", message: `${name} could not run: ${messageOf(error)}. ${fix}` } };
}

/** A loaded model as a backend. Closing it unloads the model. */
export function localBackend(loaded: LoadedModel, name: string): Backend {
  const batcher = new Batcher(loaded.model);
  const answer = answerer(loaded, name, batcher);
  const stops = new Set<AbortController>();

  /** Settles as soon as it is stopped, while the model may still be in the middle of a batch. */
  async function call(request: Call, signal: AbortSignal): Promise<Outcome> {
    if (signal.aborted) return ABORTED;
    const stop = new AbortController();
    const listener = addAbortListener(signal, () => stop.abort());
    stops.add(stop);
    const outcome = await new Promise<Outcome>((resolve) => {
      stop.signal.onabort = () => resolve(ABORTED);
      answer(request, stop.signal).then(resolve, (error) => resolve(faultOf(name, error)));
    });
    stops.delete(stop);
    listener[Symbol.dispose]();
    return outcome;
  }

  async function close(): Promise<void> {
    for (const stop of stops) stop.abort();
    await batcher.close();
    await loaded.llama.dispose();
  }

  return {
    name: "local",
    model: name,
    billing: "free",
    // It reads a shared part once, however many calls come together.
    cacheMinTokens: Number.POSITIVE_INFINITY,
    // More calls than slots, so that a slot that comes free is never left out of a batch.
    concurrency: MAX_SLOTS + 4,
    timeoutMs: TIMEOUT_MS,
    briefOf: ({ brief, interview }) => (interview ? interviewBrief(interview) : brief),
    call,
    close,
  };
}
