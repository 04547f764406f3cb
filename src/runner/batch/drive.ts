import { setTimeout as sleep } from "node:timers/promises";
import type { BatchBackend } from "../../backends/batch-backend.ts";
import type { Job } from "../../engine/jobs.ts";
import { owedJobs } from "../../engine/procedure.ts";
import type { OpenRun } from "../../store/answer-files.ts";
import { count } from "../../text/words.ts";
import type { ModelClient } from "../client.ts";
import { drive } from "../live.ts";
import type { RunSession } from "../session.ts";
import { collectAll } from "./collect.ts";
import { sendOwed } from "./send.ts";
import { loadPendingBatches, type PendingBatch } from "./sent.ts";
import { type BatchSession, underWay } from "./session.ts";

const BATCH_POLL_MS = { first: 1000, longest: 60_000 };

/**
 * The jobs to send. One that was given up waits for a `resume` that finds nothing out: were it sent with
 * every further batch, a run with jobs that always fail would never end.
 */
function unsent({ procedure, state }: OpenRun, out: PendingBatch[]): Iterator<Job> {
  const held = new Set(out.flatMap(({ waiting }) => [...waiting.values()].map(({ id }) => id)));
  for (const [id, { fault }] of out.length ? state.jobs : []) if (fault) held.add(id);
  return [...owedJobs(procedure, state)].filter(({ id }) => !held.has(id)).values();
}

async function driveStage(batches: BatchSession): Promise<void> {
  const { session, batchBackend, out, wait } = batches;
  const { paused } = session;
  for (let polls = 0; ; polls++) {
    await collectAll(batches);
    await sendOwed(batches);
    if (paused.aborted || out.size === 0) return;
    if (!batchBackend.pollMs && !wait) {
      return session.pause(
        `Waiting for ${count(underWay(batches), "call")} in ${count(out.size, "batch", "batches")}, which can take up to a day. Resume later to collect them, or with --wait to stay.`,
      );
    }
    const pollMs = batchBackend.pollMs ?? Math.min(BATCH_POLL_MS.longest, BATCH_POLL_MS.first * 2 ** polls);
    await sleep(pollMs, undefined, { signal: paused }).catch(() => {});
  }
}

/** Drives a run whose calls outlive the process: what is out is collected, and what is owed is sent. */
export async function driveInBatches(
  session: RunSession,
  client: ModelClient,
  batchBackend: BatchBackend,
  settings: Pick<BatchSession, "consent" | "notify" | "wait">,
): Promise<void> {
  const { run, signal = new AbortController().signal } = session;
  await drive(session, () => {
    const out = loadPendingBatches(run);
    const batches = {
      ...settings,
      session,
      client,
      batchBackend,
      signal,
      out: new Set(out),
      fresh: unsent(run, out),
      again: [],
    };
    return driveStage(batches);
  });
}
