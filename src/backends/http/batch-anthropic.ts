import type Anthropic from "@anthropic-ai/sdk";
import type { Call } from "../../engine/call.ts";
import { type Batch, indexOf, labelOf } from "../batch-backend.ts";
import { jsonLines, type OpenBatchApi, predates } from "./batch-api.ts";
import { embeddedFault } from "./faults.ts";
import { anthropicClient, messagesOutcome, messagesRequest } from "./messages.ts";

type MessageBatch = Anthropic.Messages.MessageBatch;
type AnthropicResult = Anthropic.Messages.MessageBatchIndividualResponse;

const ROUTE = "/v1/messages/batches";

export const openAnthropicBatches: OpenBatchApi = (endpoint, transport) => {
  const client = anthropicClient(endpoint, transport.stream);
  const entryOf = (label: string, call: Call) => ({ custom_id: label, params: messagesRequest(call, endpoint) });

  async function* bodyOf(parcel: Batch, calls: Call[]): AsyncGenerator<Buffer> {
    for (const [index, call] of calls.entries()) {
      yield Buffer.from((index ? "," : '{"requests":[') + JSON.stringify(entryOf(labelOf(parcel, index), call)));
    }
    yield Buffer.from("]}");
  }

  /** Read from our own base URL: the batch's `results_url` could lead the key elsewhere. */
  const resultsOf = async ({ id }: MessageBatch, signal: AbortSignal) =>
    jsonLines<AnthropicResult>(await client.get(`${ROUTE}/${encodeURIComponent(id)}/results`, { signal }).asResponse());

  async function holds(batch: MessageBatch, parcel: Batch, signal: AbortSignal): Promise<boolean> {
    for await (const { custom_id } of await resultsOf(batch, signal)) return indexOf(parcel, custom_id) !== undefined;
    return false;
  }

  /** A batch has no name of ours, and only its results tell whose it is. One that still runs may be the one. */
  async function find(parcel: Batch, signal: AbortSignal): Promise<MessageBatch | undefined> {
    let running: MessageBatch | undefined;
    for await (const batch of client.messages.batches.list({ limit: 100 }, { signal })) {
      if (predates(Date.parse(batch.created_at), parcel)) break;
      if (Object.values(batch.request_counts).reduce((sum, n) => sum + n) !== parcel.size) continue;
      if (batch.processing_status !== "ended") running = batch;
      else if (await holds(batch, parcel, signal)) return batch;
    }
    return running;
  }

  return {
    limits: { calls: 100_000, bytes: 256e6 },
    entryOf,
    async create(parcel, calls, signal) {
      const headers = { "content-type": "application/json" };
      return (await client.post<MessageBatch>(ROUTE, { body: bodyOf(parcel, calls), headers, signal })).id;
    },
    async collect(parcel, receive, signal) {
      const { ticket } = parcel;
      const batch = await (ticket ? client.messages.batches.retrieve(ticket, {}, { signal }) : find(parcel, signal));
      if (!batch) return { state: "missing" };
      if (batch.processing_status !== "ended") return { state: "open" };
      for await (const { custom_id, result } of await resultsOf(batch, signal)) {
        const index = indexOf(parcel, custom_id);
        if (index === undefined || result.type === "expired") continue;
        if (result.type === "succeeded") receive(index, messagesOutcome(result.message, endpoint));
        else if (result.type === "errored") receive(index, { fault: embeddedFault(result.error.error, endpoint) });
        else receive(index, { fault: { kind: "fatal", message: `Batch ${batch.id} was cancelled.` } });
      }
      return { state: "ended" };
    },
  };
};
