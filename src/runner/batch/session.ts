import type { BatchBackend } from "../../backends/batch-backend.ts";
import type { Job } from "../../engine/jobs.ts";
import type { ModelClient } from "../client.ts";
import type { RunSession } from "../session.ts";
import type { PendingBatch } from "./sent.ts";

/** One stage's traffic with a batchBackend. */
export interface BatchSession {
  session: RunSession;
  client: ModelClient;
  batchBackend: BatchBackend;
  signal: AbortSignal;
  consent(question: string): Promise<void>;
  notify(text: string): void;
  /** Stay until the batches have ended. */
  wait?: boolean;
  out: Set<PendingBatch>;
  /** The stage's owed jobs that were not out when it began. */
  fresh: Iterator<Job>;
  /** Jobs that go before the fresh ones: repairs and retries, each with its tries so far. */
  again: { job: Job; tries: number }[];
}

/** The record that holds how many calls a provider lets wait at once, after it has refused more. */
export const ROOM = "parcel-room";

export const underWay = ({ out }: BatchSession): number => [...out].reduce((sum, { waiting }) => sum + waiting.size, 0);
