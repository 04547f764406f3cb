import type { Call, Fault, Outcome } from "../engine/call.ts";
import type { Backend } from "./contract.ts";

/** Calls that travel together. It is journaled before it is sent, and again with its ticket. */
export interface Batch {
  /** Unique across runs, in letters and digits. */
  id: string;
  size: number;
  /** When sending began. */
  at: string;
  /** The batchBackend's own name for it. Absent if the process died before it was known. */
  ticket?: string;
}

/** `unsure` says that the batch may have arrived in spite of the fault. */
export type Receipt = { ticket: string } | { fault: Fault; unsure: boolean };

export type Tracking =
  /** More may come. */
  | { state: "open" }
  /** Nothing more will come. A call without an outcome was not made. */
  | { state: "ended" }
  /** Nothing more will come, and the rest should not simply be sent again. */
  | { state: "rejected"; fault: Fault }
  /** The batchBackend has no trace of it. */
  | { state: "missing" }
  /** The batchBackend could not be asked. */
  | { state: "unknown"; fault: Fault };

/** Takes the outcome of the call at `index`. It may be given the same one again after a crash. */
export type Receive = (index: number, outcome: Outcome) => void;

/** Carries calls to a place where they outlive this process: a provider's batch API, or a queue. */
export interface BatchBackend extends Omit<Backend, "call" | "expect" | "concurrency"> {
  /** The most that one batch holds, and the most calls that should be under way at once. */
  limits: { calls: number; bytes: number; underWay: number };
  /** How often to look for outcomes. Absent where they take hours, so that the process leaves and comes back. */
  pollMs?: number;
  bytesOf(call: Call): number;
  submit(batch: Batch, calls: Call[], signal: AbortSignal): Promise<Receipt>;
  /** Hands over what has come so far. It finds a batch that has no ticket by its id. */
  collect(batch: Batch, receive: Receive, signal: AbortSignal): Promise<Tracking>;
}

/** A batchBackend in a backend's place, so that it is priced and forecast like one. */
export const asBackend = (batchBackend: BatchBackend): Backend & { batchBackend: BatchBackend } => ({
  ...batchBackend,
  batchBackend,
  call: () => Promise.reject(new Error(`${batchBackend.name} takes calls only in parcels.`)),
});

export const batchBackendOf = (backend: Backend): BatchBackend | undefined =>
  (backend as { batchBackend?: BatchBackend }).batchBackend;

/** What a call is called on its way. */
export const labelOf = (batch: Pick<Batch, "id">, index: number): string => `${batch.id}-${index}`;

/** The place in this batch of the call with that label, or nothing for another batch's. */
export function indexOf(batch: Batch, label: unknown): number | undefined {
  const index = Number(String(label).slice(batch.id.length + 1));
  return label === labelOf(batch, index) && index >= 0 && index < batch.size ? index : undefined;
}
