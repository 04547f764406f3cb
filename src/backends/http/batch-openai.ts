import OpenAI, { toStreamingFile } from "openai";
import type { Call, Fault, Outcome } from "../../engine/call.ts";
import { type Batch, indexOf, labelOf } from "../batch-backend.ts";
import { type OpenBatchApi, predates, readResults } from "./batch-api.ts";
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

/** Why a batch failed its validation. Too many queued tokens counts as throttling. */
function validationFault({ errors }: OpenAI.Batch, endpoint: Endpoint): Fault {
  const error = errors?.data?.[0];
  return embeddedFault({ ...error, code: error?.code === "token_limit_exceeded" ? 429 : 400 }, endpoint);
}

export const openOpenaiBatches: OpenBatchApi = (endpoint, transport) => {
  const client = new OpenAI(clientOptions(endpoint, transport));
  const entryOf = (label: string, call: Call) => ({
    custom_id: label,
    method: "POST",
    url: ROUTE,
    body: chatRequest(call, endpoint),
  });

  async function* fileOf(batch: Batch, calls: Call[]): AsyncGenerator<string> {
    for (const [index, call] of calls.entries()) yield `${JSON.stringify(entryOf(labelOf(batch, index), call))}\n`;
  }

  async function find(batch: Batch, signal: AbortSignal): Promise<OpenAI.Batch | undefined> {
    for await (const remote of client.batches.list({ limit: 100 }, { signal })) {
      if (remote.metadata?.moot === batch.id) return remote;
      if (predates(remote.created_at * 1000, batch)) break;
    }
    return undefined;
  }

  async function* resultsOf(remote: OpenAI.Batch, signal: AbortSignal): AsyncGenerator<OpenaiResult> {
    for (const file of [remote.output_file_id, remote.error_file_id]) {
      if (file) yield* readResults<OpenaiResult>(await client.files.content(file, { signal }));
    }
  }

  return {
    limits: { calls: 50_000, bytes: 200e6 },
    entryOf,
    async create(batch, calls, signal) {
      const file = toStreamingFile(fileOf(batch, calls), `moot-${batch.id}.jsonl`);
      const { id } = await client.files.create({ purpose: "batch", file }, { signal });
      const request = { input_file_id: id, endpoint: ROUTE, completion_window: "24h" } as const;
      const remote = await client.batches.create({ ...request, metadata: { moot: batch.id } }, { signal });
      return remote.id;
    },
    async collect(batch, receive, signal) {
      const remote = await (batch.ticket ? client.batches.retrieve(batch.ticket, { signal }) : find(batch, signal));
      if (!remote) return { state: "missing" };
      if (remote.status === "failed") return { state: "rejected", fault: validationFault(remote, endpoint) };
      if (!["completed", "expired", "cancelled"].includes(remote.status)) return { state: "open" };
      for await (const result of resultsOf(remote, signal)) {
        const index = indexOf(batch, result.custom_id);
        const neverMade = /^batch_(expired|cancelled)$/.test(result.error?.code ?? "");
        if (index !== undefined && !neverMade) receive(index, outcomeOf(result, endpoint));
      }
      if (remote.status !== "cancelled") return { state: "ended" };
      return { state: "rejected", fault: { kind: "fatal", message: `Batch ${remote.id} was cancelled.` } };
    },
  };
};
