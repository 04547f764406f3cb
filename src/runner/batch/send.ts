import { randomBytes } from "node:crypto";
import type { Call } from "../../engine/call.ts";
import type { Job } from "../../engine/jobs.ts";
import { isOwed } from "../../engine/state.ts";
import { count, dollars } from "../../text/words.ts";
import { cacheKeyOf, callFor, mostCost } from "../calls.ts";
import { reuseAnswer } from "../live.ts";
import { forgetBatch, recordBatch, type SentBatch } from "./sent.ts";
import { type BatchSession, ROOM, underWay } from "./session.ts";

interface Load {
  jobs: Job[];
  calls: Call[];
  tries: SentBatch["tries"];
  bytes: number;
  mostUsd: number;
}

/** The next job that needs a call. One that an earlier run has answered is taken over on the way. */
function nextOwed({ again, fresh, session, client }: BatchSession): BatchSession["again"][number] | undefined {
  const { run, reuse, onSettled } = session;
  for (;;) {
    const next = again.pop() ?? { job: fresh.next().value as Job | undefined, tries: 0 };
    const { job, tries } = next;
    if (!job) return undefined;
    if (reuse) reuseAnswer(session, job, cacheKeyOf(run, job, client));
    if (isOwed(run.state.jobs.get(job.id))) return { job, tries };
    onSettled(job);
  }
}

/** What the cost cap leaves, once the most that the calls under way can cost is set aside. */
function moneyLeft({ session: { costCap }, out }: BatchSession): number {
  const reserved = [...out].reduce((sum, { sent, waiting }) => sum + (sent.mostUsd * waiting.size) / sent.size, 0);
  return costCap ? costCap.capUsd - costCap.spentUsd - reserved : Number.POSITIVE_INFINITY;
}

/** Fills one parcel, up to the batchBackend's limits and the cost cap. */
function pack(batches: BatchSession, room: number): Load {
  const { session, client, batchBackend, out } = batches;
  const load: Load = { jobs: [], calls: [], tries: {}, bytes: 0, mostUsd: 0 };
  // Each call is rendered with its own copy of the shared part, and a parcel holds thousands.
  const copies = new Map<string, string>();
  const oneCopy = (text: string): string => copies.get(text) ?? (copies.set(text, text) && text);
  const leftUsd = moneyLeft(batches);
  while (load.jobs.length < Math.min(room, batchBackend.limits.calls)) {
    const next = nextOwed(batches);
    if (!next) break;
    const call = callFor(session.run, next.job, client.timeoutMs);
    const [bytes, usd] = [load.bytes + batchBackend.bytesOf(call), mostCost(client, call)];
    if (load.mostUsd + usd > leftUsd || (bytes > batchBackend.limits.bytes && load.jobs.length > 0)) {
      batches.again.push(next);
      if (load.jobs.length + out.size === 0)
        session.pause(
          `The cost cap could be passed: ${dollars(Math.max(0, leftUsd))} of it is left, and the next call may cost ${dollars(usd)}. Resume with a higher --max-cost.`,
        );
      break;
    }
    load.jobs.push(next.job);
    load.calls.push({ ...call, brief: { own: call.brief.own, shared: oneCopy(call.brief.shared) } });
    if (next.tries) load.tries[next.job.id] = next.tries;
    Object.assign(load, { bytes, mostUsd: load.mostUsd + usd });
  }
  return load;
}

/** The intent is journaled first. Whatever then happens to this process, a later one looks before it sends again. */
async function post(batches: BatchSession, { jobs, calls, tries, mostUsd }: Load): Promise<void> {
  const { session, client, batchBackend, signal } = batches;
  const { run } = session;
  const sent: SentBatch = {
    id: `m${randomBytes(12).toString("hex")}`,
    size: jobs.length,
    at: new Date().toISOString(),
    backend: client.backend.name,
    model: client.backend.model,
    stage: run.state.stage,
    jobs: jobs.map(({ id }) => id),
    tries,
    mostUsd,
  };
  recordBatch(run, sent);
  const receipt = await batchBackend.submit(sent, calls, signal);
  if ("fault" in receipt) {
    if (!receipt.unsure) forgetBatch(run, sent);
    return session.pause(receipt.fault.message);
  }
  sent.ticket = receipt.ticket;
  recordBatch(run, sent);
  batches.out.add({ sent, waiting: new Map(jobs.entries()) });
  if (!batchBackend.pollMs) batches.notify(`Sent ${count(sent.size, "call")} as batch ${sent.ticket}.`);
}

/** Sends what is owed, once at least half of the batchBackend's room is free, so that parcels stay few. */
export async function sendOwed(batches: BatchSession): Promise<void> {
  const { session, batchBackend } = batches;
  const room = (session.run.state.records.get(ROOM) as number | undefined) ?? batchBackend.limits.underWay;
  if (underWay(batches) > room / 2) return;
  while (!session.paused.aborted) {
    const load = pack(batches, room - underWay(batches));
    if (load.jobs.length === 0) return;
    await post(batches, load);
  }
}
