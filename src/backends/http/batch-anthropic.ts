import Anthropic from "@anthropic-ai/sdk";
import { sum } from "../../analysis/describe.ts";
import type { Call } from "../../engine/call.ts";
import { type Batch, indexOf, labelOf } from "../batch-backend.ts";
import { type OpenBatchApi, predates, readResults } from "./batch-api.ts";
import { embeddedFault } from "./faults.ts";
import { messagesOutcome, messagesRequest } from "./messages.ts";
import { clientOptions } from "./transport.ts";

type MessageBatch = Anthropic.Messages.MessageBatch;
type AnthropicResult = Anthropic.Messages.MessageBatchIndividualResponse;

const ROUTE = "/v1/messages/batches";

export const openAnthropicBatches: OpenBatchApi = (endpoint, transport) => {
  const client = new Anthropic({ ...clientOptions(endpoint, transport), openTelemetry: false });
  const entryOf = (label: string, call: Call) => ({ custom_id: label, params: messagesRequest(call, endpoint) });

  async function* bodyOf(batch: Batch, calls: Call[]): AsyncGenerator<Buffer> {
    for (const [index, call] of calls.entries()) {
      yield Buffer.from((index ? "," : '{"requests":[') + JSON.stringify(entryOf(labelOf(batch, index), call)));
    }
    yield Buffer.from("]}");
  }

  /** Read from our own base URL: the batch's `results_url` could lead the key elsewhere. */
  async function* resultsOf({ id }: MessageBatch, signal: AbortSignal): AsyncGenerator<AnthropicResult> {
    yield* readResults(await client.get(`${ROUTE}/${encodeURIComponent(id)}/results`, { signal }).asResponse());
  }

  async function holds(remote: MessageBatch, batch: Batch, signal: AbortSignal): Promise<boolean> {
    for await (const { custom_id } of resultsOf(remote, signal)) return indexOf(batch, custom_id) !== undefined;
    return false;
  }

  /** Anthropic takes no metadata, so only a batch's results identify it. Until then, any of the right size may be ours. */
  async function find(batch: Batch, signal: AbortSignal): Promise<MessageBatch | undefined> {
    let running: MessageBatch | undefined;
    for await (const remote of client.messages.batches.list({ limit: 100 }, { signal })) {
      if (predates(Date.parse(remote.created_at), batch)) break;
      if (sum(Object.values(remote.request_counts)) !== batch.size) continue;
      if (remote.processing_status !== "ended") running = remote;
      else if (await holds(remote, batch, signal)) return remote;
    }
    return running;
  }

  return {
    limits: { calls: 100_000, bytes: 256e6 },
    entryOf,
    async create(batch, calls, signal) {
      const headers = { "content-type": "application/json" };
      return (await client.post<MessageBatch>(ROUTE, { body: bodyOf(batch, calls), headers, signal })).id;
    },
    async collect(batch, receive, signal) {
      const { ticket } = batch;
      const remote = await (ticket ? client.messages.batches.retrieve(ticket, {}, { signal }) : find(batch, signal));
      if (!remote) return { state: "missing" };
      if (remote.processing_status !== "ended") return { state: "open" };
      for await (const { custom_id, result } of resultsOf(remote, signal)) {
        const index = indexOf(batch, custom_id);
        if (index === undefined || result.type === "expired") continue;
        if (result.type === "succeeded") receive(index, messagesOutcome(result.message, endpoint));
        else if (result.type === "errored") receive(index, { fault: embeddedFault(result.error.error, endpoint) });
        else receive(index, { fault: { kind: "fatal", message: `Batch ${remote.id} was cancelled.` } });
      }
      return { state: "ended" };
    },
  };
};
