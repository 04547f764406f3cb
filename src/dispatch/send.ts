import { randomBytes } from "node:crypto";
import type { Call } from "../plan/call.ts";
import type { Job } from "../plan/jobs.ts";
import { isOwed } from "../plan/state.ts";
import { count, dollars } from "../text/words.ts";
import { takeOver } from "./drive.ts";
import { callFor, mostCost, questionOf } from "./exchange.ts";
import { dropParcel, keepParcel, type Sent } from "./parcels.ts";
import { ROOM, type Shipping, underWay } from "./shipping.ts";

interface Load {
  jobs: Job[];
  calls: Call[];
  tries: Sent["tries"];
  bytes: number;
  mostUsd: number;
}

/** The next job that needs a call. One that an earlier run has answered is taken over on the way. */
function nextOwed({ again, fresh, dispatch, lane }: Shipping): Shipping["again"][number] | undefined {
  const { run, reuse, onSettled } = dispatch;
  for (;;) {
    const next = again.pop() ?? { job: fresh.next().value as Job | undefined, tries: 0 };
    const { job, tries } = next;
    if (!job) return undefined;
    if (reuse) takeOver(dispatch, job, questionOf(run, job, lane));
    if (isOwed(run.state.jobs.get(job.id))) return { job, tries };
    onSettled(job);
  }
}

/** What the cost cap leaves, once the most that the calls under way can cost is set aside. */
function moneyLeft({ dispatch: { purse }, out }: Shipping): number {
  const reserved = [...out].reduce((sum, { sent, waiting }) => sum + (sent.mostUsd * waiting.size) / sent.size, 0);
  return purse ? purse.capUsd - purse.spentUsd - reserved : Number.POSITIVE_INFINITY;
}

/** Fills one parcel, up to the courier's limits and the cost cap. */
function pack(shipping: Shipping, room: number): Load {
  const { dispatch, lane, courier, out } = shipping;
  const load: Load = { jobs: [], calls: [], tries: {}, bytes: 0, mostUsd: 0 };
  // Each call is rendered with its own copy of the shared part, and a parcel holds thousands.
  const copies = new Map<string, string>();
  const oneCopy = (text: string): string => copies.get(text) ?? (copies.set(text, text) && text);
  const leftUsd = moneyLeft(shipping);
  while (load.jobs.length < Math.min(room, courier.limits.calls)) {
    const next = nextOwed(shipping);
    if (!next) break;
    const call = callFor(dispatch.run, next.job, lane.timeoutMs);
    const [bytes, usd] = [load.bytes + courier.bytesOf(call), mostCost(lane, call)];
    if (load.mostUsd + usd > leftUsd || (bytes > courier.limits.bytes && load.jobs.length > 0)) {
      shipping.again.push(next);
      if (load.jobs.length + out.size === 0)
        dispatch.pause(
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
async function post(shipping: Shipping, { jobs, calls, tries, mostUsd }: Load): Promise<void> {
  const { dispatch, lane, courier, signal } = shipping;
  const { run } = dispatch;
  const sent: Sent = {
    id: `m${randomBytes(12).toString("hex")}`,
    size: jobs.length,
    at: new Date().toISOString(),
    backend: lane.backend.name,
    model: lane.backend.model,
    stage: run.state.stage,
    jobs: jobs.map(({ id }) => id),
    tries,
    mostUsd,
  };
  keepParcel(run, sent);
  const receipt = await courier.submit(sent, calls, signal);
  if ("fault" in receipt) {
    if (!receipt.unsure) dropParcel(run, sent);
    return dispatch.pause(receipt.fault.message);
  }
  sent.ticket = receipt.ticket;
  keepParcel(run, sent);
  shipping.out.add({ sent, waiting: new Map(jobs.entries()) });
  if (!courier.pollMs) shipping.notify(`Sent ${count(sent.size, "call")} as batch ${sent.ticket}.`);
}

/** Sends what is owed, once at least half of the courier's room is free, so that parcels stay few. */
export async function sendOwed(shipping: Shipping): Promise<void> {
  const { dispatch, courier } = shipping;
  const room = (dispatch.run.state.records.get(ROOM) as number | undefined) ?? courier.limits.underWay;
  if (underWay(shipping) > room / 2) return;
  while (!dispatch.paused.aborted) {
    const load = pack(shipping, room - underWay(shipping));
    if (load.jobs.length === 0) return;
    await post(shipping, load);
  }
}
