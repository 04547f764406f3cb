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

type Tokens = number | null | undefined;

/** Counts as a server reported them. Some send zeros for "not counted", so an input of zero means unknown. */
export function usageOf(input: Tokens, output: Tokens, cacheRead: Tokens, cacheWrite: Tokens): Usage | undefined {
  if (!input || !Number.isFinite(input) || typeof output !== "number" || !(output >= 0)) return undefined;
  return { input, output, cacheRead: cacheRead ?? undefined, cacheWrite: cacheWrite ?? undefined };
}
