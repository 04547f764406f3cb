import type { BatchBackend } from "../../backends/batch-backend.ts";
import type { BackendEnv } from "../../backends/contract.ts";
import type { Fault } from "../../engine/call.ts";
import type { Job } from "../../engine/jobs.ts";
import type { ModelClient } from "../client.ts";
import type { RunSession } from "../session.ts";
import type { PendingBatch } from "./sent.ts";

export interface BatchSettings extends Pick<BackendEnv, "consent" | "notify"> {
  client: ModelClient;
  backend: BatchBackend;
  /** Stay until the batches have ended. */
  stays?: boolean;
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
  [...pending].reduce((sum, { waiting }) => sum + waiting.size, 0);

export const pauseOnFault = ({ session }: BatchSession, { message }: Fault): void =>
  session.pause({ code: "backend", message });
