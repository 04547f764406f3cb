import type { Tracking } from "../../backends/batch-backend.ts";
import type { Fault, Outcome } from "../../engine/call.ts";
import { isOwed } from "../../engine/state.ts";
import { count } from "../../text/words.ts";
import { attemptFor, cacheKeyOf } from "../calls.ts";
import { record } from "../live.ts";
import { countReply, faultIn, mayBeBilled, runStopper, triesAgain, worthRetry } from "../next-step.ts";
import { forgetBatch, type PendingBatch } from "./sent.ts";
import { type BatchSession, ROOM, underWay } from "./session.ts";

const LAPSED: Outcome = { fault: { kind: "passing", message: "The call expired or was lost before a model took it." } };

/** Journals the outcome of one call, once, and lines its job up again if it needs a repair or a retry. */
function receive(batches: BatchSession, { sent, waiting }: PendingBatch, index: number, outcome: Outcome): void {
  const { session, client, again } = batches;
  const { run, costCap } = session;
  const job = waiting.get(index);
  if (!job) return;
  const fault = faultIn(outcome);
  const tries = fault ? (Object.hasOwn(sent.tries, job.id) ? Number(sent.tries[job.id]) : 0) + 1 : 0;
  const retry = fault !== undefined && (fault.kind === "fatal" || triesAgain(fault, tries));
  const billed = mayBeBilled(outcome);
  // A host's answer files can close a stage while its calls are out. Their replies are then only a cost.
  const late = sent.stage < run.state.stage;
  const attempt = attemptFor(run, job, client, outcome, {
    parcel: sent.id,
    question: cacheKeyOf(run, job, client),
    retried: retry || late || undefined,
  });
  if (late) run.append(attempt);
  else if (billed || !retry) record(session, job, attempt);
  waiting.delete(index);
  if (costCap && billed) costCap.spentUsd += attempt.costUsd ?? sent.mostUsd / sent.size;
  if (!fault) countReply(client);
  const stopper = fault && (fault.kind === "fatal" || !retry) && runStopper(client, fault);
  if (stopper) session.pause(stopper);
  if (late) return;
  if (retry || (!fault && isOwed(run.state.jobs.get(job.id)))) again.push({ job, tries });
  else session.onSettled(job);
}

/** A batchBackend answers for its own faults only, so an error in journaling an outcome is carried around it. */
async function track(batches: BatchSession, out: PendingBatch): Promise<Tracking> {
  const errors: unknown[] = [];
  const take = (index: number, outcome: Outcome): void => {
    try {
      receive(batches, out, index, outcome);
    } catch (error) {
      errors.push(error);
      throw error;
    }
  };
  const tracking = await batches.batchBackend.collect(out.sent, take, batches.signal);
  if (errors.length) throw errors[0];
  return tracking;
}

/** A provider that caps what may wait refuses a whole batch. Half as much is then kept under way. */
function makeRoom(batches: BatchSession, fault: Fault): void {
  const { session, notify } = batches;
  session.run.append({ type: "record", key: ROOM, value: Math.ceil(underWay(batches) / 2) });
  notify(`${fault.message} Sending fewer calls at once.`);
}

async function collectBatch(batches: BatchSession, out: PendingBatch): Promise<void> {
  const { session, consent, again } = batches;
  const { sent, waiting } = out;
  const tracking = await track(batches, out);
  if (tracking.state === "unknown") {
    const { fault } = tracking;
    return batches.wait && worthRetry(fault) ? batches.notify(fault.message) : session.pause(fault.message);
  }
  if (tracking.state === "open" && waiting.size > 0) return;
  if (tracking.state === "ended") for (const index of waiting.keys()) receive(batches, out, index, LAPSED);
  if (tracking.state === "rejected") {
    if (tracking.fault.kind === "throttled" && underWay(batches) > 1) makeRoom(batches, tracking.fault);
    else session.pause(tracking.fault.message);
  }
  if (tracking.state === "missing" && waiting.size > 0) {
    await consent(
      `${sent.backend} has no trace of the batch of ${count(sent.size, "call")} begun at ${sent.at}. If it did arrive, or belongs to another key, sending it again pays twice. Send it again?`,
    );
  }
  if (sent.stage === session.run.state.stage) for (const job of waiting.values()) again.push({ job, tries: 0 });
  forgetBatch(session.run, sent);
  batches.out.delete(out);
}

/** Takes in whatever has come. A pause does not stop it, since these calls are already paid for. */
export async function collectAll(batches: BatchSession): Promise<void> {
  for (const out of batches.out) if (!batches.signal.aborted) await collectBatch(batches, out);
}
