import type { Metered, Outcome } from "../../engine/call.ts";
import type { Env } from "../../process/find.ts";
import { jsonLines } from "../json.ts";
import { type Advice, diagnose, quote } from "./faults.ts";

/** The lines of `--output-format stream-json` that matter: each `assistant` message, each `rate_limit_event`, and the `result`. */
interface ClaudeEvent {
  type: string;
  error?: string;
  /** On the echo of what Moot sent. */
  isReplay?: boolean;
  message?: { model?: string; content?: { type: string; text?: string; name?: string; input?: unknown }[] };
  rate_limit_info?: { isUsingOverage?: boolean; overageInUse?: boolean };
  subtype?: string;
  is_error?: boolean;
  result?: string;
  errors?: string[];
  structured_output?: unknown;
  stop_reason?: string;
  api_error?: string;
  api_error_status?: number | null;
  total_cost_usd?: number;
  usage?: Partial<Record<`${"input" | "output" | "cache_read_input" | "cache_creation_input"}_tokens`, number>>;
}

function meteredOf({ usage = {}, total_cost_usd: costUsd }: ClaudeEvent, model: string | undefined): Metered {
  const { cache_read_input_tokens: cacheRead = 0, cache_creation_input_tokens: cacheWrite = 0 } = usage;
  const input = (usage.input_tokens ?? 0) + cacheRead + cacheWrite;
  if (!input) return { model };
  return { model, costUsd, usage: { input, output: usage.output_tokens ?? 0, cacheRead, cacheWrite } };
}

/** Extra usage is billed: past the subscription's limit, or for a model that the subscription does not include. */
const isOverage = ({ rate_limit_info: info }: ClaudeEvent): boolean =>
  Boolean(info?.isUsingOverage || info?.overageInUse);

/** An answer that Claude Code rejected is still the reply: Moot validates and repairs it. */
function replyText(result: ClaudeEvent, messages: ClaudeEvent[]): string {
  const blocks = messages.flatMap((event) => event.message?.content ?? []);
  const structured = result.structured_output ?? blocks.findLast((block) => block.name === "StructuredOutput")?.input;
  if (structured !== undefined) return JSON.stringify(structured);
  // A model that answers in text is reminded of the tool, so its answer need not be its last message.
  return blocks.flatMap((block) => block.text ?? []).join("\n\n") || (result.result ?? "");
}

/**
 * Claude Code carries on without a picture that it cannot decode, or that the API refuses. The first shows in its echo
 * of the message, and the second in a note of its own.
 */
function lostPicture(events: ClaudeEvent[], sent: number): boolean {
  const echo = events.find((event) => event.isReplay)?.message?.content ?? [];
  const notes = events.flatMap(({ message }) => (message?.model === "<synthetic>" ? (message.content ?? []) : []));
  return (
    echo.filter(({ type }) => type === "image").length < sent || notes.some(({ text = "" }) => /\bimage/.test(text))
  );
}

const LOST_PICTURE =
  "claude dropped a picture that it or the API could not process. Scale it down or save it anew, and start a new run.";

export function readClaude(stdout: string, advice: Advice, env: Env, pictures = 0): Outcome | undefined {
  const events = jsonLines<ClaudeEvent>(stdout);
  const result = events.findLast((event) => event.type === "result");
  if (!result) return undefined;
  const messages = events.filter((event) => event.type === "assistant" && !event.error);
  const metered = meteredOf(result, messages.at(-1)?.message?.model);
  if (events.some(isOverage)) metered.overage = true;
  const hasReply = !result.is_error || result.subtype === "error_max_structured_output_retries";
  if (pictures && hasReply && lostPicture(events, pictures))
    return { ...metered, fault: { kind: "fatal", message: LOST_PICTURE } };
  const reply = { ...metered, text: replyText(result, messages) };
  if (result.stop_reason === "refusal") return { ...reply, stop: "refused" };
  if (result.api_error === "max_output_tokens") return { ...reply, stop: "truncated" };
  if (hasReply) return reply;
  const message = quote(result.result ?? result.errors?.join(" ") ?? String(result.subtype), env);
  const codes = `status ${result.api_error_status} ${result.api_error} ${events.findLast((event) => event.error)?.error}`;
  return { ...metered, fault: diagnose(advice, message, codes) };
}
