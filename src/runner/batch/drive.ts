import type { Job } from "../../engine/jobs.ts";
import { owedJobs } from "../../engine/procedure.ts";
import { count } from "../../text/words.ts";
import { driveStages } from "../live.ts";
import { type RunSession, wait } from "../session.ts";
import { collectAll } from "./collect.ts";
import { sendOwed } from "./send.ts";
import type { BatchSession, BatchSettings, PendingBatch } from "./session.ts";
import { callsUnderWay, loadPendingBatches } from "./session.ts";

const FIRST_POLL_MS = 1000;
const LONGEST_POLL_MS = 60_000;

/**
 * The jobs to send. One that was given up waits for a `resume` that finds no batch pending: were it sent with
 * every further batch, a run with jobs that always fail would never end.
 */
function unsentJobs({ run, held }: RunSession, pending: PendingBatch[]): Iterator<Job> {
  const underWay = new Set(pending.flatMap(({ waiting }) => [...waiting.values()].map(({ job }) => job.id)));
  const mustWait = ({ id }: Job): boolean => pending.length > 0 && Boolean(run.state.jobs.get(id)?.fault);
  return [...owedJobs(run, held)].filter((job) => !underWay.has(job.id) && !mustWait(job)).values();
}

async function driveStage(batches: BatchSession): Promise<void> {
  const { session, backend, pending, shouldWait } = batches;
  for (let polls = 0; ; polls++) {
    await collectAll(batches);
    await sendOwed(batches);
    if (session.paused.aborted || pending.size === 0) return;
    if (!backend.pollMs && !shouldWait) {
      const what = `${count(callsUnderWay(batches), "call")} in ${count(pending.size, "batch", "batches")}`;
      const message = `Waiting for ${what}, which can take up to a day. Resume later to collect them, or with --wait to stay.`;
      return session.pause({ code: "batch-waiting", message });
    }
    await wait(backend.pollMs ?? Math.min(LONGEST_POLL_MS, FIRST_POLL_MS * 2 ** polls), session.paused);
  }
}

/** Drives a run whose calls outlive the process: what is pending is collected, and what is owed is sent. */
export function driveInBatches(session: RunSession, settings: BatchSettings): Promise<undefined> {
  const { signal = new AbortController().signal } = session;
  return driveStages(session, () => {
    const pending = loadPendingBatches(session);
    const unsent = unsentJobs(session, pending);
    return driveStage({ ...settings, session, signal, pending: new Set(pending), unsent, again: [] });
  });
}
