import type { Call } from "../../engine/call.ts";
import type { Batch, BatchBackend } from "../batch-backend.ts";
import type { Endpoint } from "./endpoint.ts";
import type { Transport } from "./transport.ts";

/** What differs between the providers' batch APIs. Its methods throw what the SDK throws. */
interface BatchApi {
  limits: { calls: number; bytes: number };
  entryOf(label: string, call: Call): object;
  /** Resolves to the batch's id. */
  create(batch: Batch, calls: Call[], signal: AbortSignal): Promise<string>;
  collect: BatchBackend["collect"];
}

export type OpenBatchApi = (endpoint: Endpoint, transport: Transport) => BatchApi;

const CLOCK_SLACK_MS = 3_600_000;

/** Whether a provider's batch made at that time is too old to be ours, even if this machine's clock is off. */
export const predates = (createdMs: number, batch: Batch): boolean => createdMs < Date.parse(batch.at) - CLOCK_SLACK_MS;

/** A results file, one object at a time. */
export async function* readResults<T>(response: Response): AsyncGenerator<T> {
  let rest = "";
  for await (const text of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
    const lines = (rest + text).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) if (line.trim()) yield JSON.parse(line);
  }
  if (rest.trim()) yield JSON.parse(rest);
}
