import type { Batch } from "../../backends/batch-backend.ts";
import type { Job } from "../../engine/jobs.ts";
import type { Respondent, RunEvent, State } from "../../engine/state.ts";
import type { OpenRun } from "../../store/answer-files.ts";
import { readJournal } from "../../store/journal.ts";
import { journalPath } from "../../store/run.ts";

/** A parcel as the journal holds it, from before it is sent until all of it is collected. */
export interface SentBatch extends Batch, Respondent {
  stage: number;
  /** The job of each call, in order. */
  jobs: string[];
  /** By job: how often its call was sent before and came to nothing. */
  tries: Record<string, number>;
  /** The most that the whole parcel can cost. */
  mostUsd: number;
}

/** A parcel that is out, and by place in it the jobs whose outcome is not yet journaled. */
export interface PendingBatch {
  sent: SentBatch;
  waiting: Map<number, Job>;
}

const KEY = "parcel:";

export const sentBatches = ({ records }: State): SentBatch[] =>
  [...records].filter(([key]) => key.startsWith(KEY)).map(([, sent]) => sent as SentBatch);

export const recordBatch = (run: OpenRun, sent: SentBatch): void =>
  run.append({ type: "record", key: KEY + sent.id, value: sent });

export const forgetBatch = (run: OpenRun, { id }: SentBatch): void =>
  run.append({ type: "record", key: KEY + id, value: null });

/** The parcels that an earlier process left out, less what it had collected of them. */
export function loadPendingBatches({ state, procedure, folder }: OpenRun): PendingBatch[] {
  const parcels = sentBatches(state);
  if (parcels.length === 0) return [];
  const collected = new Map(parcels.map(({ id }) => [id, new Set<string>()]));
  readJournal<RunEvent>(journalPath(folder), (entry) => {
    if (entry.type === "attempt" && entry.parcel) collected.get(entry.parcel)?.add(entry.job);
  });
  const jobs = new Map<string, Job>();
  for (const stage of new Set(parcels.map(({ stage }) => stage))) {
    for (const job of procedure.jobs(stage)) jobs.set(job.id, job);
  }
  return parcels.map((sent) => {
    const waiting = new Map<number, Job>();
    for (const [index, id] of sent.jobs.entries()) {
      const job = jobs.get(id);
      if (job && !collected.get(sent.id)?.has(id)) waiting.set(index, job);
    }
    return { sent, waiting };
  });
}
