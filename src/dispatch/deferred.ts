import { setTimeout as sleep } from "node:timers/promises";
import type { Courier } from "../backends/courier.ts";
import type { Job } from "../plan/jobs.ts";
import { owedJobs } from "../plan/procedure.ts";
import type { OpenRun } from "../store/run.ts";
import { count } from "../text/words.ts";
import { collectAll } from "./collect.ts";
import type { Dispatch } from "./dispatch.ts";
import { drive } from "./drive.ts";
import type { Lane } from "./lane.ts";
import { loadParcels, type Out } from "./parcels.ts";
import { sendOwed } from "./send.ts";
import { type Shipping, underWay } from "./shipping.ts";

const BATCH_POLL_MS = { first: 1000, longest: 60_000 };

/**
 * The jobs to send. One that was given up waits for a `resume` that finds nothing out: were it sent with
 * every further batch, a run with jobs that always fail would never end.
 */
function unsent({ procedure, state }: OpenRun, out: Out[]): Iterator<Job> {
  const held = new Set(out.flatMap(({ waiting }) => [...waiting.values()].map(({ id }) => id)));
  for (const [id, { fault }] of out.length ? state.jobs : []) if (fault) held.add(id);
  return [...owedJobs(procedure, state)].filter(({ id }) => !held.has(id)).values();
}

async function shipStage(shipping: Shipping): Promise<void> {
  const { dispatch, courier, out, wait } = shipping;
  const { paused } = dispatch;
  for (let polls = 0; ; polls++) {
    await collectAll(shipping);
    await sendOwed(shipping);
    if (paused.aborted || out.size === 0) return;
    if (!courier.pollMs && !wait) {
      return dispatch.pause(
        `Waiting for ${count(underWay(shipping), "call")} in ${count(out.size, "batch", "batches")}, which can take up to a day. Resume later to collect them, or with --wait to stay.`,
      );
    }
    const pollMs = courier.pollMs ?? Math.min(BATCH_POLL_MS.longest, BATCH_POLL_MS.first * 2 ** polls);
    await sleep(pollMs, undefined, { signal: paused }).catch(() => {});
  }
}

/** Drives a run whose calls outlive the process: what is out is collected, and what is owed is sent. */
export async function driveDeferred(
  dispatch: Dispatch,
  lane: Lane,
  courier: Courier,
  settings: Pick<Shipping, "consent" | "notify" | "wait">,
): Promise<void> {
  const { run, signal = new AbortController().signal } = dispatch;
  await drive(dispatch, () => {
    const out = loadParcels(run);
    const shipping = {
      ...settings,
      dispatch,
      lane,
      courier,
      signal,
      out: new Set(out),
      fresh: unsent(run, out),
      again: [],
    };
    return shipStage(shipping);
  });
}
