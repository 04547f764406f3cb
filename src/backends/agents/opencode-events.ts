import type { Metered, Outcome } from "../../plan/call.ts";
import type { Env } from "../../process/find.ts";
import { type Advice, diagnose, quote } from "./faults.ts";

/** The totals of a conversation, over all its steps. */
export interface Conversation {
  id: string;
  cost?: number;
  tokens?: { input: number; output: number; reasoning: number; cache: { read: number; write: number } };
}

export interface Message {
  info: {
    providerID: string;
    modelID: string;
    finish?: string;
    structured?: unknown;
    error?: { name: string; data?: { message?: string; statusCode?: number } };
  };
  parts: { type: string; text?: string }[];
}

/** OpenCode writes zero for a count or a price that it does not know. */
function meter({ tokens, cost }: Conversation): Metered {
  const input = tokens ? tokens.input + tokens.cache.read + tokens.cache.write : 0;
  if (!tokens || !input) return {};
  const usage = {
    input,
    output: tokens.output + tokens.reasoning,
    cacheRead: tokens.cache.read,
    cacheWrite: tokens.cache.write,
  };
  return cost ? { usage, costUsd: cost } : { usage };
}

export function readOpencode({ info, parts }: Message, totals: Conversation, advice: Advice, env: Env): Outcome {
  const metered = { model: `${info.providerID}/${info.modelID}`, ...meter(totals) };
  if (info.structured !== undefined) return { ...metered, text: JSON.stringify(info.structured) };
  const reply = { ...metered, text: parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n\n") };
  if (info.finish === "length") return { ...reply, stop: "truncated" };
  if (info.finish === "content-filter") return { ...reply, stop: "refused" };
  if (!info.error || info.error.name === "StructuredOutputError") return reply;
  const { name, data } = info.error;
  return {
    ...metered,
    fault: diagnose(advice, quote(data?.message ?? name, env), `${name} status ${data?.statusCode}`),
  };
}
