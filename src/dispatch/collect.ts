import type { Tracking } from "../backends/courier.ts";
import type { Fault, Outcome } from "../plan/call.ts";
import { isOwed } from "../plan/state.ts";
import { count } from "../text/words.ts";
import { record } from "./drive.ts";
import { attemptFor, questionOf } from "./exchange.ts";
import { countReply, faultIn, mayBeBilled, runStopper, triesAgain, worthRetry } from "./faults.ts";
import { dropParcel, type Out } from "./parcels.ts";
import { ROOM, type Shipping, underWay } from "./shipping.ts";

const LAPSED: Outcome = { fault: { kind: "passing", message: "The call expired or was lost before a model took it." } };

/** Journals the outcome of one call, once, and lines its job up again if it needs a repair or a retry. */
function receive(shipping: Shipping, { sent, waiting }: Out, index: number, outcome: Outcome): void {
  const { dispatch, lane, again } = shipping;
  const { run, purse } = dispatch;
  const job = waiting.get(index);
  if (!job) return;
  const fault = faultIn(outcome);
  const tries = fault ? (Object.hasOwn(sent.tries, job.id) ? Number(sent.tries[job.id]) : 0) + 1 : 0;
  const retry = fault !== undefined && (fault.kind === "fatal" || triesAgain(fault, tries));
  const billed = mayBeBilled(outcome);
  // A host's answer files can close a stage while its calls are out. Their replies are then only a cost.
  const late = sent.stage < run.state.stage;
  const attempt = attemptFor(run, job, lane, outcome, {
    parcel: sent.id,
    question: questionOf(run, job, lane),
    retried: retry || late || undefined,
  });
  if (late) run.append(attempt);
  else if (billed || !retry) record(dispatch, job, attempt);
  waiting.delete(index);
  if (purse && billed) purse.spentUsd += attempt.costUsd ?? sent.mostUsd / sent.size;
  if (!fault) countReply(lane);
  const stopper = fault && (fault.kind === "fatal" || !retry) && runStopper(lane, fault);
  if (stopper) dispatch.pause(stopper);
  if (late) return;
  if (retry || (!fault && isOwed(run.state.jobs.get(job.id)))) again.push({ job, tries });
  else dispatch.onSettled(job);
}

/** A courier answers for its own faults only, so an error in journaling an outcome is carried around it. */
async function track(shipping: Shipping, out: Out): Promise<Tracking> {
  const errors: unknown[] = [];
  const take = (index: number, outcome: Outcome): void => {
    try {
      receive(shipping, out, index, outcome);
    } catch (error) {
      errors.push(error);
      throw error;
    }
  };
  const tracking = await shipping.courier.collect(out.sent, take, shipping.signal);
  if (errors.length) throw errors[0];
  return tracking;
}

/** A provider that caps what may wait refuses a whole batch. Half as much is then kept under way. */
function makeRoom(shipping: Shipping, fault: Fault): void {
  const { dispatch, notify } = shipping;
  dispatch.run.append({ type: "record", key: ROOM, value: Math.ceil(underWay(shipping) / 2) });
  notify(`${fault.message} Sending fewer calls at once.`);
}

async function collectParcel(shipping: Shipping, out: Out): Promise<void> {
  const { dispatch, consent, again } = shipping;
  const { sent, waiting } = out;
  const tracking = await track(shipping, out);
  if (tracking.state === "unknown") {
    const { fault } = tracking;
    return shipping.wait && worthRetry(fault) ? shipping.notify(fault.message) : dispatch.pause(fault.message);
  }
  if (tracking.state === "open" && waiting.size > 0) return;
  if (tracking.state === "ended") for (const index of waiting.keys()) receive(shipping, out, index, LAPSED);
  if (tracking.state === "rejected") {
    if (tracking.fault.kind === "throttled" && underWay(shipping) > 1) makeRoom(shipping, tracking.fault);
    else dispatch.pause(tracking.fault.message);
  }
  if (tracking.state === "missing" && waiting.size > 0) {
    await consent(
      `${sent.backend} has no trace of the batch of ${count(sent.size, "call")} begun at ${sent.at}. If it did arrive, or belongs to another key, sending it again pays twice. Send it again?`,
    );
  }
  if (sent.stage === dispatch.run.state.stage) for (const job of waiting.values()) again.push({ job, tries: 0 });
  dropParcel(dispatch.run, sent);
  shipping.out.delete(out);
}

/** Takes in whatever has come. A pause does not stop it, since these calls are already paid for. */
export async function collectAll(shipping: Shipping): Promise<void> {
  for (const out of shipping.out) if (!shipping.signal.aborted) await collectParcel(shipping, out);
}
