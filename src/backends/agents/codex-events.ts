import type { Outcome } from "../../engine/call.ts";
import type { Env } from "../../process/find.ts";
import { jsonLines } from "../json.ts";
import { type Advice, diagnose, quote } from "./faults.ts";

interface CodexEvent {
  type: string;
  item?: { type: string; text?: string };
  error?: { message: string };
  usage?: Partial<Record<`${"input" | "output" | "cached_input" | "cache_write_input"}_tokens`, number>>;
}

export function readCodex(stdout: string, advice: Advice, env: Env): Outcome | undefined {
  const events = jsonLines<CodexEvent>(stdout);
  const end = events.findLast((event) => event.type === "turn.completed" || event.type === "turn.failed");
  if (!end) return undefined;
  const text = events.findLast((event) => event.item?.type === "agent_message")?.item?.text ?? "";
  if (end.error) {
    const { message } = end.error;
    if (/reason: max_output_tokens/.test(message)) return { text, stop: "truncated" };
    if (/reason: content_filter/.test(message)) return { text, stop: "refused" };
    // A rejected request comes as the server's JSON.
    return { fault: diagnose(advice, quote(jsonLines<CodexEvent>(message)[0]?.error?.message ?? message, env)) };
  }
  const { input_tokens: input, output_tokens: output = 0, ...cache } = end.usage ?? {};
  if (!input) return { text };
  const usage = { input, output, cacheRead: cache.cached_input_tokens, cacheWrite: cache.cache_write_input_tokens };
  return { text, usage };
}
