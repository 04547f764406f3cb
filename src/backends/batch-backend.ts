import type { Call, Fault, Outcome } from "../engine/call.ts";
import type { Backend } from "./contract.ts";

/** Calls that are sent together. It is journaled before it is sent, and again once its remote id is known. */
export interface Batch {
  /** Unique across runs, in letters and digits. */
  id: string;
  size: number;
  /** When sending began. */
  at: string;
  /** The id that the provider or the queue gave it. Absent if the process died before it was known. */
  ticket?: string;
}

/** `unsure` says that the batch may have arrived in spite of the fault. */
type Receipt = { ticket: string } | { fault: Fault; unsure: boolean };

export type Tracking =
  /** More may come. */
  | { state: "open" }
  /** Nothing more will come. A call without an outcome was not made. */
  | { state: "ended" }
  /** Nothing more will come, and the rest should not simply be sent again. */
  | { state: "rejected"; fault: Fault }
  /** The backend has no trace of it. */
  | { state: "missing" }
  /** The backend could not be asked. */
  | { state: "unknown"; fault: Fault };

/** Takes the outcome of the call at `index`. It may be given the same one again after a crash. */
export type Receive = (index: number, outcome: Outcome) => void;

/** Sends calls to a place where they outlive this process: a provider's batch API, or a queue. */
export interface BatchBackend extends Omit<Backend, "call" | "expect" | "concurrency"> {
  /** The most that one batch holds, and the most calls that should be under way at once. */
  limits: { calls: number; bytes: number; underWay: number };
  /** How often to look for outcomes. Absent where they take hours, so that the process exits and is resumed later. */
  pollMs?: number;
  bytesOf(call: Call): number;
  submit(batch: Batch, calls: Call[], signal: AbortSignal): Promise<Receipt>;
  /** Passes each outcome so far to `receive`. A batch without a remote id is looked up by its own id. */
  collect(batch: Batch, receive: Receive, signal: AbortSignal): Promise<Tracking>;
}

/** Wraps it as a backend, so that it is priced and forecast like one. */
export const asBackend = (batchBackend: BatchBackend): Backend & { batchBackend: BatchBackend } => ({
  ...batchBackend,
  batchBackend,
  call: () => Promise.reject(new Error(`${batchBackend.name} takes calls only in batches.`)),
});

export const batchBackendOf = (backend: Backend): BatchBackend | undefined =>
  (backend as { batchBackend?: BatchBackend }).batchBackend;

/** The id under which one call of a batch is sent. */
export const labelOf = (batch: Pick<Batch, "id">, index: number): string => `${batch.id}-${index}`;

/** The index in this batch of the call with that label, or nothing for another batch's. */
export function indexOf(batch: Batch, label: unknown): number | undefined {
  const index = Number(String(label).slice(batch.id.length + 1));
  return label === labelOf(batch, index) && index >= 0 && index < batch.size ? index : undefined;
}
