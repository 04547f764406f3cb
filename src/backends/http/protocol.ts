import type { Call, Outcome, Usage } from "../../engine/call.ts";
import type { Endpoint } from "./endpoint.ts";
import type { ServerSupport } from "./server-support.ts";
import type { Transport } from "./transport.ts";

/** One wire protocol, bound to an endpoint. */
export interface Protocol {
  requestOf(call: Call, support: ServerSupport): object;
  /** Resolves to the text of a successful response. */
  send(request: object, signal: AbortSignal): Promise<string>;
  /** The body that such a text holds, if any. */
  parse(text: string): unknown;
  outcomeOf(body: unknown): Outcome;
}

export type OpenProtocol = (endpoint: Endpoint, transport: Transport) => Protocol;

/** The value of the first row whose pattern matches. */
export const firstMatch = <T>(rows: [RegExp, T][], text = ""): T | undefined =>
  rows.find(([pattern]) => pattern.test(text))?.[1];

/** The shortest prefix that each family caches. */
export const CACHE_MIN_TOKENS: [RegExp, number][] = [
  [/claude-(haiku-4|opus-4[.-][56])/, 4096],
  [/claude-opus-4[.-]7/, 2048],
  [/claude-(sonnet-4|opus-4|sonnet-5(?![.-]\d\b))/, 1024],
  [/claude-/, 512],
  [/gemini-2/, 2048],
  [/gemini-/, 4096],
  [/(^|\/)(gpt-\d|o\d)/, 1024],
];

type Tokens = number | null | undefined;

/** Counts as a server reported them. Some send zeros for "not counted", so an input of zero means unknown. */
export function usageOf(input: Tokens, output: Tokens, cacheRead: Tokens, cacheWrite: Tokens): Usage | undefined {
  if (!input || !Number.isFinite(input) || typeof output !== "number" || !(output >= 0)) return undefined;
  return { input, output, cacheRead: cacheRead ?? undefined, cacheWrite: cacheWrite ?? undefined };
}
