import type { Parcel } from "../backends/courier.ts";
import type { Job } from "../plan/jobs.ts";
import type { Entry, Respondent, State } from "../plan/state.ts";
import { readJournal } from "../store/journal.ts";
import { journalPath, type OpenRun } from "../store/run.ts";

/** A parcel as the journal holds it, from before it is sent until all of it is collected. */
export interface Sent extends Parcel, Respondent {
  stage: number;
  /** The job of each call, in order. */
  jobs: string[];
  /** By job: how often its call was sent before and came to nothing. */
  tries: Record<string, number>;
  /** The most that the whole parcel can cost. */
  mostUsd: number;
}

/** A parcel that is out, and by place in it the jobs whose outcome is not yet journaled. */
export interface Out {
  sent: Sent;
  waiting: Map<number, Job>;
}

const KEY = "parcel:";

export const sentParcels = ({ records }: State): Sent[] =>
  [...records].filter(([key]) => key.startsWith(KEY)).map(([, sent]) => sent as Sent);

export const keepParcel = (run: OpenRun, sent: Sent): void =>
  run.append({ type: "record", key: KEY + sent.id, value: sent });

export const dropParcel = (run: OpenRun, { id }: Sent): void =>
  run.append({ type: "record", key: KEY + id, value: null });

/** The parcels that an earlier process left out, less what it had collected of them. */
export function loadParcels({ state, procedure, folder }: OpenRun): Out[] {
  const parcels = sentParcels(state);
  if (parcels.length === 0) return [];
  const collected = new Map(parcels.map(({ id }) => [id, new Set<string>()]));
  readJournal<Entry>(journalPath(folder), (entry) => {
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
