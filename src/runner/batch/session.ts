import { sum } from "../../analysis/describe.ts";
import type { Batch, BatchBackend } from "../../backends/batch-backend.ts";
import type { BackendEnv } from "../../backends/contract.ts";
import type { Fault } from "../../engine/call.ts";
import type { Respondent } from "../../engine/events.ts";
import type { Job } from "../../engine/jobs.ts";
import { addedJobs, plannedJobs } from "../../engine/procedure.ts";
import { recordsOf, type State } from "../../engine/state.ts";
import { readEvents } from "../../store/lines.ts";
import type { OpenRun } from "../../store/open-run.ts";
import type { ModelClient } from "../client.ts";
import { PAY_FREELY, type Pay } from "../cost-cap.ts";
import type { RunSession } from "../session.ts";

/** A batch as the journal holds it, from before it is sent until all of it is collected. */
export interface SentBatch extends Batch, Respondent {
  stage: number;
  /** The job of each call, in order. */
  jobs: string[];
  /** By job: how often its call was sent before and came to nothing. */
  tries: Record<string, number>;
  /** The most that the whole batch can cost. */
  mostUsd: number;
}

interface PendingCall {
  job: Job;
  pay: Pay;
}

export interface PendingBatch {
  sent: SentBatch;
  /** By place in the batch: the calls whose outcome is not yet journaled. */
  waiting: Map<number, PendingCall>;
}

export interface BatchSettings extends Pick<BackendEnv, "consent" | "notify"> {
  client: ModelClient;
  backend: BatchBackend;
  /** Stay until the batches have ended. */
  shouldWait?: boolean;
}

/** A job to send, and how often its call has come to nothing. */
export interface QueuedJob {
  job: Job;
  tries: number;
}

/** One stage of a run, while its calls are sent in batches and collected. */
export interface BatchSession extends BatchSettings {
  session: RunSession;
  signal: AbortSignal;
  pending: Set<PendingBatch>;
  /** The stage's owed jobs that were in no batch when it began. */
  unsent: Iterator<Job>;
  /** Repairs and retries, which go before the unsent jobs. */
  again: QueuedJob[];
}

export const callsUnderWay = ({ pending }: BatchSession): number =>
  sum([...pending].map(({ waiting }) => waiting.size));

export const pauseOnFault = ({ session }: BatchSession, { message }: Fault): void =>
  session.pause({ code: "backend", message });

const BATCH_RECORD = "parcel:";
/** The record that holds how many calls a provider lets wait at once, after it has refused more. */
export const ROOM_RECORD = "parcel-room";

export const sentBatches = (state: State): SentBatch[] => recordsOf(state, BATCH_RECORD);

export const recordBatch = (run: OpenRun, sent: SentBatch): void =>
  run.append({ type: "record", key: BATCH_RECORD + sent.id, value: sent });

export const forgetBatch = (run: OpenRun, { id }: SentBatch): void =>
  run.append({ type: "record", key: BATCH_RECORD + id, value: null });

/** The batches that an earlier process sent, less what it collected of them. Their cost is set aside again. */
export function loadPendingBatches({ run, costCap }: RunSession): PendingBatch[] {
  const batches = sentBatches(run.state);
  if (batches.length === 0) return [];
  const collected = new Map(batches.map(({ id }) => [id, new Set<string>()]));
  readEvents(run.folder, (event) => {
    if (event.type === "call" && event.batch) collected.get(event.batch)?.add(event.job.id);
  });
  const sentIds = new Set(batches.flatMap((sent) => sent.jobs));
  const jobs = new Map<string, Job>();
  // A call that was sent is collected even if an answer has since made it needless.
  for (const listed of [plannedJobs(run.procedure), addedJobs(run)]) {
    for (const job of listed) if (sentIds.has(job.id)) jobs.set(job.id, job);
  }
  return batches.map((sent) => {
    const waiting = new Map<number, PendingCall>();
    for (const [index, id] of sent.jobs.entries()) {
      const job = jobs.get(id);
      if (!job || collected.get(sent.id)?.has(id)) continue;
      waiting.set(index, { job, pay: costCap?.hold(sent.mostUsd / sent.size) ?? PAY_FREELY });
    }
    return { sent, waiting };
  });
}
