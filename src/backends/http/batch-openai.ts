import OpenAI, { toStreamingFile } from "openai";
import type { Call, Fault, Outcome } from "../../engine/call.ts";
import { type Batch, indexOf, labelOf } from "../batch-backend.ts";
import { jsonLines, type OpenBatchApi, predates } from "./batch-api.ts";
import { chatOutcome } from "./chat.ts";
import { chatRequest } from "./chat-request.ts";
import type { Endpoint } from "./endpoint.ts";
import { embeddedFault, faultOf } from "./faults.ts";
import { clientOptions } from "./transport.ts";

interface OpenaiResult {
  custom_id: string;
  response?: { status_code: number; body: object } | null;
  error?: { code?: string } | null;
}

const ROUTE = "/v1/chat/completions";

function outcomeOf({ response, error }: OpenaiResult, endpoint: Endpoint): Outcome {
  if (!response) return { fault: embeddedFault(error, endpoint) };
  if (response.status_code === 200) return chatOutcome(response.body, endpoint);
  return { fault: faultOf({ status: response.status_code, body: JSON.stringify(response.body) }, endpoint) };
}

/** Why a batch failed its validation. Too many queued tokens is a call to send less at once. */
function rejection({ errors }: OpenAI.Batch, endpoint: Endpoint): Fault {
  const error = errors?.data?.[0];
  return embeddedFault({ ...error, code: error?.code === "token_limit_exceeded" ? 429 : 400 }, endpoint);
}

export const openOpenaiBatches: OpenBatchApi = (endpoint, transport) => {
  const client = new OpenAI(clientOptions(endpoint, transport.stream));
  const entryOf = (label: string, call: Call) => ({
    custom_id: label,
    method: "POST",
    url: ROUTE,
    body: chatRequest(call, endpoint),
  });

  async function* fileOf(parcel: Batch, calls: Call[]): AsyncGenerator<string> {
    for (const [index, call] of calls.entries()) yield `${JSON.stringify(entryOf(labelOf(parcel, index), call))}\n`;
  }

  async function find(parcel: Batch, signal: AbortSignal): Promise<OpenAI.Batch | undefined> {
    for await (const batch of client.batches.list({ limit: 100 }, { signal })) {
      if (batch.metadata?.moot === parcel.id) return batch;
      if (predates(batch.created_at * 1000, parcel)) break;
    }
    return undefined;
  }

  async function* resultsOf(batch: OpenAI.Batch, signal: AbortSignal): AsyncGenerator<OpenaiResult> {
    for (const file of [batch.output_file_id, batch.error_file_id]) {
      if (file) yield* jsonLines<OpenaiResult>(await client.files.content(file, { signal }));
    }
  }

  return {
    limits: { calls: 50_000, bytes: 200e6 },
    entryOf,
    async create(parcel, calls, signal) {
      const file = toStreamingFile(fileOf(parcel, calls), `moot-${parcel.id}.jsonl`);
      const { id } = await client.files.create({ purpose: "batch", file }, { signal });
      const metadata = { moot: parcel.id };
      return (
        await client.batches.create(
          { input_file_id: id, endpoint: ROUTE, completion_window: "24h", metadata },
          { signal },
        )
      ).id;
    },
    async collect(parcel, receive, signal) {
      const batch = await (parcel.ticket ? client.batches.retrieve(parcel.ticket, { signal }) : find(parcel, signal));
      if (!batch) return { state: "missing" };
      if (batch.status === "failed") return { state: "rejected", fault: rejection(batch, endpoint) };
      if (!["completed", "expired", "cancelled"].includes(batch.status)) return { state: "open" };
      for await (const result of resultsOf(batch, signal)) {
        const index = indexOf(parcel, result.custom_id);
        const neverMade = /^batch_(expired|cancelled)$/.test(result.error?.code ?? "");
        if (index !== undefined && !neverMade) receive(index, outcomeOf(result, endpoint));
      }
      if (batch.status !== "cancelled") return { state: "ended" };
      return { state: "rejected", fault: { kind: "fatal", message: `Batch ${batch.id} was cancelled.` } };
    },
  };
};
