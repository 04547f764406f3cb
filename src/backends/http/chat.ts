import OpenAI from "openai";
import type { Metered, Outcome, Reply } from "../../plan/call.ts";
import { chatRequest } from "./chat-request.ts";
import type { Endpoint } from "./endpoint.ts";
import { innerFault, strayFault } from "./faults.ts";
import { type OpenProtocol, usageOf } from "./protocol.ts";
import { clientOptions } from "./transport.ts";

/** A completion as compatible servers send it: any part may be missing, and an error may sit at two depths. */
interface Completion {
  model?: string;
  error?: unknown;
  choices?: {
    error?: unknown;
    finish_reason?: string | null;
    message?: { content?: string | { text?: string }[] | null; refusal?: string | null };
  }[];
  usage?: Partial<OpenAI.CompletionUsage> & { cost?: number };
}

const STOPS: [RegExp, Reply["stop"]][] = [
  [/length|max_tokens/i, "truncated"],
  [/content_filter|safety|recitation|prohibited|refusal/i, "refused"],
];

function meteredOf({ model, usage }: Completion, { name }: Endpoint): Metered {
  const {
    prompt_tokens: input,
    completion_tokens: visible,
    total_tokens: total,
    prompt_tokens_details: cache,
  } = usage ?? {};
  // Some servers count reasoning in the total alone.
  const output = total && input ? Math.max(visible ?? 0, total - input) : visible;
  return {
    model,
    usage: usageOf(input, output, cache?.cached_tokens, cache?.cache_write_tokens),
    costUsd: name === "openrouter" && typeof usage?.cost === "number" ? usage.cost : undefined,
  };
}

export function chatOutcome(body: unknown, endpoint: Endpoint): Outcome {
  const completion: Completion = [body].flat()[0] ?? {};
  const choice = completion.choices?.[0];
  const metered = meteredOf(completion, endpoint);
  const error = completion.error || choice?.error || (choice?.finish_reason === "error" && "the model failed midway");
  if (error) return { ...metered, fault: innerFault(error, endpoint) };
  if (!choice) return { ...metered, fault: strayFault(body, endpoint) };
  const { content, refusal } = choice.message ?? {};
  if (refusal) return { ...metered, text: refusal, stop: "refused" };
  const text = Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : String(content ?? "");
  return { ...metered, text, stop: STOPS.find(([pattern]) => pattern.test(choice.finish_reason ?? ""))?.[1] };
}

export const openChat: OpenProtocol = (endpoint, transport) => {
  const client = new OpenAI(clientOptions(endpoint, transport.fetch));
  return {
    send: (call, signal) => client.chat.completions.create(chatRequest(call, endpoint), { signal }),
    outcomeOf: (body) => chatOutcome(body, endpoint),
  };
};
