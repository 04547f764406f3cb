import type { Call } from "../../engine/call.ts";

/** The parts of a request that a call can do without, or send in another way. */
export type Feature = "limitName" | "thinking" | "cache" | "seed" | "system" | "bounds" | "schema" | "jsonMode";

/** What a server has shown that it takes. */
export interface Allowance {
  refused: readonly Feature[];
  /** The highest output limit, whatever the prompt. */
  mostOutput: number;
  /** The most that the output limit and `promptTokens` may add up to. */
  mostTotal: number;
}

export const EVERYTHING: Allowance = { refused: [], mostOutput: Infinity, mostTotal: Infinity };

/** Hardly any answer fits in fewer tokens. */
export const LEAST_OUTPUT = 128;

/** A rough count, since the server's tokenizer is unknown. */
export const promptTokens = ({ brief }: Call): number =>
  Math.ceil((Buffer.byteLength(brief.shared) + Buffer.byteLength(brief.own)) / 4);

export function outputLimit(call: Call, { mostOutput, mostTotal }: Allowance): number {
  const limit = Math.min(call.maxOutputTokens, mostOutput);
  if (mostTotal === Infinity) return limit;
  return Math.min(limit, Math.max(LEAST_OUTPUT, mostTotal - promptTokens(call)));
}

/** Calls in flight together may each have learned something else. */
export const combine = (a: Allowance, b: Allowance): Allowance => ({
  refused: [...new Set([...a.refused, ...b.refused])],
  mostOutput: Math.min(a.mostOutput, b.mostOutput),
  mostTotal: Math.min(a.mostTotal, b.mostTotal),
});
