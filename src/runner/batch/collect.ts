import type { Tracking } from "../../backends/batch-backend.ts";
import type { Fault, Outcome } from "../../engine/call.ts";
import { isOwed } from "../../engine/state.ts";
import { count } from "../../text/words.ts";
import { cacheKeyFor, callEvent } from "../calls.ts";
import { recordCall } from "../live.ts";
import { mayBeBilled, takeStep } from "../next-step.ts";
import type { BatchSession, PendingBatch } from "./session.ts";
import { callsUnderWay, forgetBatch, pauseOnFault, ROOM_RECORD } from "./session.ts";

const EXPIRED: Outcome = {
  fault: { kind: "passing", message: "The call expired or was lost before a model took it." },
};

/** Journals the outcome of one call, once, and queues its job again if it needs a repair or a retry. */
function receive(batches: BatchSession, { sent, waiting }: PendingBatch, index: number, outcome: Outcome): void {
  const { session, client, again } = batches;
  const { run } = session;
  const call = waiting.get(index);
  if (!call) return;
  const { job, pay } = call;
  const earlierTries = Object.hasOwn(sent.tries, job.id) ? Number(sent.tries[job.id]) : 0;
  const isFinal = takeStep(session, job, outcome, earlierTries + 1).action === "record";
  // A host's answer files can close a stage while its calls are out. Their replies are then only a cost.
  const isLate = sent.stage < run.state.stage;
  const cacheKey = cacheKeyFor(run, job, client);
  const event = { ...callEvent(run, job, client, outcome), batch: sent.id, cacheKey, costOnly: isLate || !isFinal };
  if (isLate) run.append(event);
  else if (isFinal || mayBeBilled(outcome)) recordCall(session, job, event);
  waiting.delete(index);
  pay(mayBeBilled(outcome) ? event.costUsd : 0);
  if (isLate) return;
  const needsRepair = event.result.status === "invalid" && isOwed(run.state.jobs.get(job.id));
  if (needsRepair) again.push({ job, tries: 0 });
  else if (isFinal) session.onSettled(job);
  else again.push({ job, tries: earlierTries + 1 });
}

/** A backend turns errors into its own faults, so an error in journaling an outcome is thrown again here. */
async function track(batches: BatchSession, batch: PendingBatch): Promise<Tracking> {
  const errors: unknown[] = [];
  const take = (index: number, outcome: Outcome): void => {
    try {
      receive(batches, batch, index, outcome);
    } catch (error) {
      errors.push(error);
      throw error;
    }
  };
  const tracking = await batches.backend.collect(batch.sent, take, batches.signal);
  if (errors.length) throw errors[0];
  return tracking;
}

/** A provider that caps what may wait refuses a whole batch. Half as much is then kept under way. */
function handleRejection(batches: BatchSession, fault: Fault): void {
  const underWay = callsUnderWay(batches);
  if (fault.kind === "throttled" && underWay > 1) {
    batches.session.run.append({ type: "record", key: ROOM_RECORD, value: Math.ceil(underWay / 2) });
    batches.notify(`${fault.message} Sending fewer calls at once.`);
  } else pauseOnFault(batches, fault);
}

async function collectBatch(batches: BatchSession, batch: PendingBatch): Promise<void> {
  const { run } = batches.session;
  const { sent, waiting } = batch;
  const tracking = await track(batches, batch);
  if (tracking.state === "unknown") {
    const { fault } = tracking;
    const isTransient = fault.kind === "passing" || fault.kind === "throttled";
    return batches.shouldWait && isTransient ? batches.notify(fault.message) : pauseOnFault(batches, fault);
  }
  if (tracking.state === "open" && waiting.size > 0) return;
  if (tracking.state === "ended") for (const index of waiting.keys()) receive(batches, batch, index, EXPIRED);
  if (tracking.state === "rejected") handleRejection(batches, tracking.fault);
  if (tracking.state === "missing" && waiting.size > 0) {
    const problem = `${sent.backend} has no trace of the batch of ${count(sent.size, "call")} begun at ${sent.at}.`;
    const risk = "If it did arrive, or belongs to another key, sending it again pays twice.";
    await batches.consent(`${problem} ${risk} Send it again?`);
  }
  for (const { job, pay } of waiting.values()) {
    pay(0);
    if (sent.stage === run.state.stage) batches.again.push({ job, tries: 0 });
  }
  forgetBatch(run, sent);
  batches.pending.delete(batch);
}

/** Collects the outcomes that have arrived. A pause does not stop it, since these calls are already paid for. */
export async function collectAll(batches: BatchSession): Promise<void> {
  for (const batch of batches.pending) if (!batches.signal.aborted) await collectBatch(batches, batch);
}
