import type OpenAI from "openai";
import { parseJson } from "../json.ts";

export interface ChatMessage {
  content?: string | { type?: string; text?: string }[] | null;
  refusal?: string | null;
  reasoning_content?: string | null;
  reasoning?: string | null;
}

export interface ChatChoice {
  error?: unknown;
  finish_reason?: string | null;
  message?: ChatMessage;
  delta?: ChatMessage;
  /** Azure's verdict for each category. */
  content_filter_results?: Record<string, { filtered?: boolean } | null>;
}

/** What OpenRouter adds to the usage. */
export interface Charges {
  cost?: number;
  is_byok?: boolean;
  cost_details?: { upstream_inference_cost?: number | null };
}

/** A completion as compatible servers send it: any part may be missing, and an error may sit at two depths. */
export interface Completion {
  model?: string;
  error?: unknown;
  choices?: ChatChoice[];
  usage?: Partial<OpenAI.CompletionUsage> & Charges;
}

/** The completion that a stream of events adds up to, for gateways that stream whatever they are asked. */
export function joinStream(text: string): Completion | undefined {
  const chunks = text
    .split("\n")
    .filter((line) => line.startsWith("data:"))
    .map((line) => parseJson(line.slice("data:".length)) as Completion | undefined)
    .filter((chunk) => chunk instanceof Object);
  if (chunks.length === 0) return undefined;
  const choices = chunks.flatMap((chunk) => chunk.choices?.[0] ?? []);
  const joined = (field: "content" | "refusal" | "reasoning_content"): string =>
    choices.map(({ delta }) => delta?.[field] ?? "").join("");
  const ending = choices.findLast((choice) => choice.finish_reason);
  const finished = ending || /^data: ?\[DONE\]/m.test(text);
  const message = {
    content: joined("content"),
    refusal: joined("refusal"),
    reasoning_content: joined("reasoning_content"),
  };
  return {
    model: chunks.find((chunk) => chunk.model)?.model,
    usage: chunks.findLast((chunk) => chunk.usage)?.usage,
    error: chunks.find((chunk) => chunk.error)?.error ?? (finished ? undefined : "the stream broke off"),
    choices: [{ ...ending, message }],
  };
}
