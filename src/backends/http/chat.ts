import type OpenAI from "openai";
import type { Metered, Outcome, Reply } from "../../engine/call.ts";
import { parseJson } from "../json.ts";
import { chatRequest } from "./chat-request.ts";
import type { Endpoint } from "./endpoint.ts";
import { embeddedFault, finishFault, notAReplyFault } from "./faults.ts";
import { firstMatch, type OpenProtocol, usageOf } from "./protocol.ts";

interface ChatMessage {
  content?: string | { type?: string; text?: string }[] | null;
  refusal?: string | null;
  reasoning_content?: string | null;
  reasoning?: string | null;
}

interface ChatChoice {
  error?: unknown;
  finish_reason?: string | null;
  message?: ChatMessage;
  delta?: ChatMessage;
  /** Azure's verdict for each category. */
  content_filter_results?: Record<string, { filtered?: boolean } | null>;
}

/** What OpenRouter adds to the usage. */
interface Charges {
  cost?: number;
  is_byok?: boolean;
  cost_details?: { upstream_inference_cost?: number | null };
}

/** A completion as compatible servers send it: any part may be missing, and an error may sit at two depths. */
interface Completion {
  model?: string;
  error?: unknown;
  choices?: ChatChoice[];
  usage?: Partial<OpenAI.CompletionUsage> & Charges;
}

const STOPS: [RegExp, Reply["stop"]][] = [
  [/length|max_tokens|context_window/i, "truncated"],
  [/content_filter|safety|sensitive|recitation|prohibited|refusal/i, "refused"],
];

/** With the user's own provider key, `cost` is only OpenRouter's fee. Otherwise it includes the upstream's cost. */
function chargedUsd({ cost, is_byok, cost_details }: Charges): number | undefined {
  const charged = typeof cost === "number" ? cost : undefined;
  if (!is_byok) return charged;
  const upstream = cost_details?.upstream_inference_cost;
  return typeof upstream === "number" ? upstream + (charged ?? 0) : undefined;
}

function meteredOf({ model, usage }: Completion, { name }: Endpoint): Metered {
  const { prompt_tokens: input, completion_tokens: visible, total_tokens: total } = usage ?? {};
  const cache = usage?.prompt_tokens_details;
  // Some servers count reasoning in the total alone.
  const output = total && input ? Math.max(visible ?? 0, total - input) : visible;
  return {
    model,
    usage: usageOf(input, output, cache?.cached_tokens, cache?.cache_write_tokens),
    costUsd: name === "openrouter" && usage ? chargedUsd(usage) : undefined,
  };
}

function textOf({ content }: ChatMessage): string {
  if (!Array.isArray(content)) return String(content ?? "");
  const visible = content.filter((part) => !/think|reason/.test(part.type ?? ""));
  return visible.map((part) => part.text ?? "").join("");
}

/** Under a schema a thinking model cannot end its reasoning, so LM Studio returns the JSON answer as reasoning. */
function answerInReasoning({ reasoning_content, reasoning }: ChatMessage): string {
  const text = String(reasoning_content || reasoning || "");
  return text.trimStart().startsWith("{") && parseJson(text) ? text : "";
}

function filteredFor({ content_filter_results }: ChatChoice): string | undefined {
  const verdicts = Object.entries(content_filter_results ?? {});
  return verdicts.find(([, verdict]) => verdict?.filtered)?.[0];
}

export function chatOutcome(body: unknown, endpoint: Endpoint): Outcome {
  const completion: Completion = [body].flat()[0] ?? {};
  const choice = completion.choices?.[0];
  const metered = meteredOf(completion, endpoint);
  const error = completion.error || choice?.error;
  if (error) return { ...metered, fault: embeddedFault(error, endpoint) };
  if (!choice) return { ...metered, fault: notAReplyFault(body, endpoint) };
  const message = choice.message ?? {};
  if (message.refusal) return { ...metered, text: message.refusal, stop: "refused" };
  const text = textOf(message);
  const finish = String(choice.finish_reason ?? "");
  const stop = firstMatch(STOPS, finish);
  if (stop) return { ...metered, text, stop, category: filteredFor(choice) };
  const fault = finishFault(finish, text, endpoint);
  if (fault) return { ...metered, fault };
  return { ...metered, text: text.trim() ? text : answerInReasoning(message) };
}

/** The completion that a stream of events adds up to, for gateways that stream whatever they are asked. */
function joinStream(text: string): Completion | undefined {
  const chunks = text
    .split("\n")
    .filter((line) => line.startsWith("data:"))
    .map((line) => parseJson(line.slice("data:".length)) as Completion | undefined)
    .filter((chunk) => chunk instanceof Object);
  if (chunks.length === 0) return undefined;
  const choices = chunks.flatMap((chunk) => chunk.choices?.[0] ?? []);
  const join = (field: keyof ChatMessage): string => choices.map(({ delta }) => delta?.[field] ?? "").join("");
  const ending = choices.findLast((choice) => choice.finish_reason);
  const finished = ending || /^data: ?\[DONE\]/m.test(text);
  const message = { content: join("content"), refusal: join("refusal"), reasoning_content: join("reasoning_content") };
  return {
    model: chunks.find((chunk) => chunk.model)?.model,
    usage: chunks.findLast((chunk) => chunk.usage)?.usage,
    error: chunks.find((chunk) => chunk.error)?.error ?? (finished ? undefined : "the stream broke off"),
    choices: [{ ...ending, message }],
  };
}

export const openProtocol: OpenProtocol = (endpoint, transport) => ({
  requestOf: (call, support) => chatRequest(call, endpoint, support),
  // Some gateways stream unless they are told not to.
  send: (request, signal) =>
    transport.request(`${endpoint.baseUrl}/chat/completions`, signal, { ...request, stream: false }),
  parse: (text) => parseJson(text) ?? joinStream(text),
  outcomeOf: (body) => chatOutcome(body, endpoint),
});
