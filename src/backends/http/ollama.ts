import type { Call, Outcome } from "../../engine/call.ts";
import type { Backend } from "../contract.ts";
import { briefBytes } from "./server-support.ts";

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

export const guardOllama = (backend: Backend): Backend => ({
  ...backend,
  // It queues what it cannot serve and never throttles, so more calls at once would only time out.
  concurrency: 4,
  timeoutMs: 600_000,
  call: (call, signal) => callUnlessCut(backend, call, signal),
});
