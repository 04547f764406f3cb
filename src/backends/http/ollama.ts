import type { Call, Outcome } from "../../engine/call.ts";
import type { Backend } from "../contract.ts";
import { parseJson } from "../json.ts";
import type { Endpoint } from "./endpoint.ts";
import { briefBytes } from "./server-support.ts";
import type { Transport } from "./transport.ts";

const SMALLEST_CUT = 250;
const MOST_BYTES_PER_TOKEN = 6;

/** Ollama cuts a long prompt to its context, or to half of it, and contexts are mostly powers of two. */
function looksCut(call: Call, tokens: number): boolean {
  const nearPower = Math.abs(tokens - 2 ** Math.round(Math.log2(tokens))) <= 4;
  return tokens >= SMALLEST_CUT && (nearPower || briefBytes(call) / tokens > MOST_BYTES_PER_TOKEN);
}

/** Ollama answers a prompt that it has cut as if it were whole. The proof is that a longer one counts no more tokens. */
async function callUnlessCut(backend: Backend, call: Call, signal: AbortSignal): Promise<Outcome> {
  const outcome = await backend.call(call, signal);
  const { model, usage } = outcome;
  if ("fault" in outcome || !usage || !looksCut(call, usage.input)) return outcome;
  const brief = { ...call.brief, own: `${call.brief.own}\n1 2 3` };
  const longer = await backend.call({ ...call, brief, maxOutputTokens: 1 }, signal);
  if ("fault" in longer) return { model, usage, fault: longer.fault };
  if (longer.usage?.input !== usage.input) return outcome;
  const message = `Ollama read only ${usage.input} tokens of the brief. Restart it with a larger OLLAMA_CONTEXT_LENGTH, or shorten the context.`;
  return { model, usage, fault: { kind: "failed", message } };
}

/** Whether Ollama lists what the model can do, and seeing is not among it. */
async function isBlind({ baseUrl, model }: Endpoint, transport: Transport, signal: AbortSignal): Promise<boolean> {
  // A proxy may pass on /v1 alone, and any other fault shows in the call itself.
  const text = await transport.request(`${baseUrl.replace(/\/v1$/, "")}/api/show`, signal, { model }).catch(() => "");
  const { capabilities } = Object(parseJson(text));
  return Array.isArray(capabilities) && !capabilities.includes("vision");
}

export const guardOllama = (backend: Backend, endpoint: Endpoint, transport: Transport): Backend => ({
  ...backend,
  // It queues what it cannot serve and never throttles, so more calls at once would only time out.
  concurrency: 4,
  timeoutMs: 600_000,
  async call(call, signal) {
    // Some versions answer without a picture that the model cannot see.
    if (call.brief.pictures && (await isBlind(endpoint, transport, signal))) {
      const fix = 'Resume with a model for which "ollama show MODEL" lists vision.';
      return { fault: { kind: "fatal", message: `${endpoint.model} takes no pictures. ${fix}` } };
    }
    return callUnlessCut(backend, call, signal);
  },
});
