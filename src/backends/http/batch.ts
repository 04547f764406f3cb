import type { BatchBackend } from "../batch-backend.ts";
import { type BackendEnv, backendError, type Target } from "../contract.ts";
import type { OpenBatchApi } from "./batch-api.ts";
import { resolveEndpoint, traitsOf } from "./endpoint.ts";
import { faultOf, rejectionOf } from "./faults.ts";
import { openTransport } from "./transport.ts";

const BATCH_APIS: Record<string, () => Promise<OpenBatchApi>> = {
  anthropic: async () => (await import("./batch-anthropic.ts")).openAnthropicBatches,
  openai: async () => (await import("./batch-openai.ts")).openOpenaiBatches,
};

/** Faults that come before a request has left this machine. */
const NEVER_SENT = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|certificate/i;
/** Room for a label, a separator and the list around them. */
const ENVELOPE_BYTES = 100;

/** OpenAI's SDK never removes its listeners, so it does not get the run's own signal. */
const copyOf = (signal: AbortSignal): AbortSignal => AbortSignal.any([signal]);

/** A provider's batch API: half the price, and answers within a day. */
export async function openBatchBackend(target: Target, { env }: BackendEnv): Promise<BatchBackend> {
  const load = BATCH_APIS[target.backend];
  if (!load) throw backendError(`--batch works with --backend anthropic or openai, not ${target.backend}.`);
  const endpoint = resolveEndpoint(target, env);
  const transport = await openTransport(endpoint);
  const api = (await load())(endpoint, transport);
  return {
    ...traitsOf(endpoint),
    limits: { ...api.limits, underWay: Number.POSITIVE_INFINITY },
    bytesOf: (call) => Buffer.byteLength(JSON.stringify(api.entryOf("", call))) + ENVELOPE_BYTES,
    async submit(batch, calls, signal) {
      try {
        return { ticket: await api.create(batch, calls, copyOf(signal)) };
      } catch (error) {
        const rejection = rejectionOf(error);
        if (rejection.status === 404 && !endpoint.official) {
          const message = `${endpoint.baseUrl} has no batch API. Start the run again without --batch.`;
          return { fault: { kind: "fatal", message }, unsure: false };
        }
        const unsure = rejection.status ? rejection.status >= 500 : !NEVER_SENT.test(rejection.body);
        return { fault: faultOf(rejection, endpoint), unsure };
      }
    },
    async collect(batch, receive, signal) {
      try {
        return await api.collect(batch, receive, copyOf(signal));
      } catch (error) {
        const rejection = rejectionOf(error);
        if (rejection.status === 404) return { state: "missing" };
        return { state: "unknown", fault: faultOf(rejection, endpoint) };
      }
    },
    close: async () => transport.close(),
  };
}
