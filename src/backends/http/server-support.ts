import type { Call } from "../../engine/call.ts";

/** The parts of a request that a call can do without, or send in another way. */
export type Feature = "limitName" | "thinking" | "cache" | "seed" | "system" | "bounds" | "schema" | "jsonMode";

/** What a server has shown that it takes. */
export interface ServerSupport {
  refused: readonly Feature[];
  /** The highest output limit, whatever the prompt. */
  maxOutput: number;
  /** The most that the output limit and `promptTokens` may add up to. */
  maxTotal: number;
}

export const FULL_SUPPORT: ServerSupport = { refused: [], maxOutput: Infinity, maxTotal: Infinity };

/** Hardly any answer fits in fewer tokens. */
export const MIN_OUTPUT = 128;

export const briefBytes = ({ brief }: Call): number => Buffer.byteLength(brief.shared) + Buffer.byteLength(brief.own);

/** A rough count, since the server's tokenizer is unknown. */
export const promptTokens = (call: Call): number => Math.ceil(briefBytes(call) / 4);

export function outputLimit(call: Call, { maxOutput, maxTotal }: ServerSupport): number {
  const limit = Math.min(call.maxOutputTokens, maxOutput);
  if (maxTotal === Infinity) return limit;
  return Math.min(limit, Math.max(MIN_OUTPUT, maxTotal - promptTokens(call)));
}

/** Calls in flight together may each have learned something else. */
export const combine = (a: ServerSupport, b: ServerSupport): ServerSupport => ({
  refused: [...new Set([...a.refused, ...b.refused])],
  maxOutput: Math.min(a.maxOutput, b.maxOutput),
  maxTotal: Math.min(a.maxTotal, b.maxTotal),
});
