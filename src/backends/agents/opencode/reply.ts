import type { Fault, Metered, Outcome, Reply } from "../../../engine/call.ts";

/** The totals of a conversation, over all its steps. */
export interface Totals {
  cost?: number;
  tokens?: { input: number; output: number; reasoning: number; cache: { read: number; write: number } };
}

/** OpenCode writes zero for a count or a price that it does not know. */
function meteredOf({ tokens, cost }: Totals): Metered {
  if (!tokens) return {};
  const { read: cacheRead, write: cacheWrite } = tokens.cache;
  const input = tokens.input + cacheRead + cacheWrite;
  if (!input) return {};
  const usage = { input, output: tokens.output + tokens.reasoning, cacheRead, cacheWrite };
  return cost ? { usage, costUsd: cost } : { usage };
}

export interface MessagePart {
  type: string;
  text?: string;
}

export const textOf = (parts: MessagePart[]): string =>
  parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n\n");

const STOPS: Record<string, Reply["stop"]> = { length: "truncated", "content-filter": "refused" };

type LastStep = { model?: string; text: string; finish?: string };

/** A reply that was cut off or refused counts as a reply, even if OpenCode also reports a fault. */
export function outcomeOf({ model, text, finish = "" }: LastStep, totals: Totals, fault?: Fault): Outcome {
  const metered = { model, ...meteredOf(totals) };
  const stop = STOPS[finish];
  if (stop) return { ...metered, text, stop };
  return fault ? { ...metered, fault } : { ...metered, text };
}
