import { randomBytes } from "node:crypto";
import { sum } from "../../analysis/describe.ts";
import type { Call } from "../../engine/call.ts";
import type { Job } from "../../engine/jobs.ts";
import { isOwed } from "../../engine/state.ts";
import { count, dollars } from "../../text/words.ts";
import { cacheKeyFor, callFor, mostCost } from "../calls.ts";
import { type CostCap, PAY_FREELY, type Pay } from "../cost-cap.ts";
import { reuseAnswer } from "../live.ts";
import type { RunSession } from "../session.ts";
import type { BatchSession, QueuedJob, SentBatch } from "./session.ts";
import { callsUnderWay, forgetBatch, pauseOnFault, ROOM_RECORD, recordBatch } from "./session.ts";

/** Providers take more, but a batch is held in memory until it is sent. */
export const MOST_CALLS_IN_BATCH = 20_000;

type PackedCall = QueuedJob & { call: Call; mostUsd: number; pay: Pay };

/** The next job that needs a call. One that an earlier run has answered is reused on the way. */
function nextOwed({ again, unsent, session, client }: BatchSession): QueuedJob | undefined {
  const { run, reuse, onSettled } = session;
  for (;;) {
    const { job, tries } = again.pop() ?? { job: unsent.next().value as Job | undefined, tries: 0 };
    if (!job) return undefined;
    if (reuse) reuseAnswer(session, job, cacheKeyFor(run, job, client));
    if (isOwed(run.state.jobs.get(job.id))) return { job, tries };
    onSettled(job);
  }
}

function pauseOnCap({ pause }: RunSession, { leftUsd }: CostCap, mostUsd: number): void {
  const cause = `${dollars(Math.max(0, leftUsd))} of it is left, and the next call may cost ${dollars(mostUsd)}`;
  pause({
    code: "cost-cap",
    message: `The cost cap could be passed: ${cause}. Resume with a higher cap (--max-cost).`,
  });
}

/** Fills one batch, up to the backend's limits and the cost cap. */
function pack(batches: BatchSession, room: number): PackedCall[] {
  const { session, client, backend, pending } = batches;
  const { run, costCap } = session;
  const reserve = (mostUsd: number): Pay | undefined => (costCap ? costCap.tryReserve(mostUsd) : PAY_FREELY);
  const packed: PackedCall[] = [];
  // Each call is rendered with its own copy of the shared part, and a batch holds thousands.
  const sharedParts = new Map<string, string>();
  let bytes = 0;
  while (packed.length < Math.min(room, backend.limits.calls, MOST_CALLS_IN_BATCH)) {
    const next = nextOwed(batches);
    if (!next) break;
    const call = callFor(run, next.job, client.timeoutMs);
    const mostUsd = mostCost(client, call);
    bytes += backend.bytesOf(call);
    const isFull = bytes > backend.limits.bytes && packed.length > 0;
    const pay = isFull ? undefined : reserve(mostUsd);
    if (!pay) {
      batches.again.push(next);
      if (costCap && packed.length + pending.size === 0) pauseOnCap(session, costCap, mostUsd);
      break;
    }
    call.brief.shared = sharedParts.get(call.brief.shared) ?? call.brief.shared;
    sharedParts.set(call.brief.shared, call.brief.shared);
    run.keepSent(next.job, call);
    packed.push({ ...next, call, mostUsd, pay });
  }
  return packed;
}

/** The batch is journaled first. Whatever then happens to this process, a later one looks before it sends again. */
async function submit(batches: BatchSession, packed: PackedCall[]): Promise<void> {
  const { session, client, backend, signal } = batches;
  const { run } = session;
  const sent: SentBatch = {
    id: `m${randomBytes(12).toString("hex")}`,
    size: packed.length,
    at: new Date().toISOString(),
    backend: client.backend.name,
    model: client.backend.model,
    stage: run.state.stage,
    jobs: packed.map(({ job }) => job.id),
    tries: Object.fromEntries(packed.filter(({ tries }) => tries).map(({ job, tries }) => [job.id, tries])),
    mostUsd: sum(packed.map(({ mostUsd }) => mostUsd)),
  };
  recordBatch(run, sent);
  const calls = packed.map(({ call }) => call);
  const receipt = await backend.submit(sent, calls, signal);
  if ("fault" in receipt) {
    if (!receipt.unsure) forgetBatch(run, sent);
    return pauseOnFault(batches, receipt.fault);
  }
  sent.ticket = receipt.ticket;
  recordBatch(run, sent);
  batches.pending.add({ sent, waiting: new Map(packed.map(({ job, pay }, index) => [index, { job, pay }])) });
  if (!backend.pollMs) batches.notify(`Sent ${count(sent.size, "call")} as batch ${sent.ticket}.`);
}

/** Sends what is owed, once at least half of the backend's room is free, so that batches stay few. */
export async function sendOwed(batches: BatchSession): Promise<void> {
  const { session, backend } = batches;
  const room = (session.run.state.records.get(ROOM_RECORD) as number | undefined) ?? backend.limits.underWay;
  if (callsUnderWay(batches) > room / 2) return;
  while (!session.paused.aborted) {
    const packed = pack(batches, room - callsUnderWay(batches));
    if (packed.length === 0) return;
    await submit(batches, packed);
  }
}
