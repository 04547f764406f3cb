import type Anthropic from "@anthropic-ai/sdk";
import type { Call, Outcome, Reply } from "../../engine/call.ts";
import { parseJson } from "../json.ts";
import { imageBlock, userContent } from "../pictures.ts";
import type { Endpoint } from "./endpoint.ts";
import { embeddedFault, finishFault, notAReplyFault } from "./faults.ts";
import { firstMatch, type OpenProtocol, usageOf } from "./protocol.ts";
import { countUnions, cutSchema, PLAINEST } from "./schema.ts";
import { FULL_SUPPORT, outputLimit } from "./server-support.ts";

type MessagesRequest = Anthropic.MessageCreateParamsNonStreaming;

/** Anthropic refuses a schema with more. The brief then describes the answer alone. */
const MAX_UNIONS = 16;

/** Thinking is billed as output. It is off where the model allows that, and low where it takes an effort. */
const THINKING: [RegExp, "off" | "low"][] = [
  [/^claude-haiku-5-5/, "off"],
  [/^claude-((opus|sonnet|fable|mythos)-5|opus-4-[5-8]|sonnet-4-6)/, "low"],
];

const STOPS: Record<string, Reply["stop"]> = {
  max_tokens: "truncated",
  model_context_window_exceeded: "truncated",
  refusal: "refused",
};

export function messagesRequest(call: Call, { model = "" }: Endpoint, support = FULL_SUPPORT): MessagesRequest {
  const { shared } = call.brief;
  const { refused } = support;
  const thinking = refused.includes("thinking") ? undefined : firstMatch(THINKING, model);
  const takesSchema = !refused.includes("schema") && countUnions(call.schema) <= MAX_UNIONS;
  const format = takesSchema ? { type: "json_schema" as const, schema: cutSchema(call.schema, PLAINEST) } : undefined;
  const effort = thinking === "low" ? "low" : undefined;
  const marker = refused.includes("cache") ? undefined : { type: "ephemeral" as const };
  return {
    model,
    max_tokens: outputLimit(call, support),
    system: shared.trim() ? [{ type: "text", text: shared, cache_control: marker }] : undefined,
    messages: [{ role: "user", content: userContent(call.brief, imageBlock, { cache_control: marker }) }],
    thinking: thinking === "off" ? { type: "disabled" } : undefined,
    output_config: format || effort ? { format, effort } : undefined,
  };
}

export function messagesOutcome(body: unknown, endpoint: Endpoint): Outcome {
  const message = body as Partial<Anthropic.Message> & { error?: unknown };
  if (message.error) return { fault: embeddedFault(message.error, endpoint) };
  if (!Array.isArray(message.content)) return { fault: notAReplyFault(body, endpoint) };
  const { usage } = message;
  const cacheRead = usage?.cache_read_input_tokens;
  const cacheWrite = usage?.cache_creation_input_tokens;
  const input = Number(usage?.input_tokens) + (cacheRead ?? 0) + (cacheWrite ?? 0);
  const metered = { model: message.model, usage: usageOf(input, usage?.output_tokens, cacheRead, cacheWrite) };
  if (message.stop_reason === "schema_enforcement_failed") {
    return { ...metered, fault: { kind: "passing", message: "Anthropic could not hold the reply to the schema." } };
  }
  const text = message.content.map((block) => (block.type === "text" ? block.text : "")).join("");
  const fault = finishFault(message.stop_reason ?? "", text, endpoint);
  if (fault) return { ...metered, fault };
  return {
    ...metered,
    text: text || (message.stop_details?.explanation ?? ""),
    stop: STOPS[message.stop_reason ?? ""],
    category: message.stop_details?.category ?? undefined,
  };
}

export const openProtocol: OpenProtocol = (endpoint, transport) => ({
  requestOf: (call, support) => messagesRequest(call, endpoint, support),
  send: (request, signal) =>
    transport.request(`${endpoint.baseUrl}/v1/messages`, signal, { ...request, stream: false }),
  parse: parseJson,
  outcomeOf: (body) => messagesOutcome(body, endpoint),
});
