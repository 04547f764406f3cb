import type { Price } from "../spec/config.ts";
import type { Call, JsonSchema, Usage } from "./call.ts";
import { pictureTokens } from "./picture-tokens.ts";

/** Room for a model that thinks before it answers. */
const REASONING_TOKENS = 4096;
const VISIBLE_TOKENS_MAX = 4096;

/** English runs near four bytes a token; code and other scripts come down to two. */
function tokenRange(text: string): [low: number, high: number] {
  const bytes = Buffer.byteLength(text);
  return [Math.ceil(bytes / 5), Math.ceil(bytes / 2)];
}

function longestJson({ properties, items, maxItems = 0, maxLength = 20 }: JsonSchema): number {
  if (properties)
    return Object.entries(properties).reduce((sum, [name, inner]) => sum + name.length + 6 + longestJson(inner), 2);
  return items ? maxItems * (longestJson(items) + 3) : maxLength;
}

export const outputLimit = (schema: JsonSchema): number =>
  REASONING_TOKENS + Math.min(VISIBLE_TOKENS_MAX, Math.ceil(longestJson(schema) / 2));

/** The least and the most that a call can use: a terse reply on a warm cache, and the whole output limit on a cold one. */
export function usageRange({ brief, schema, maxOutputTokens }: Call, model?: string): [low: Usage, high: Usage] {
  const text = tokenRange(brief.shared + JSON.stringify(schema));
  const pictures = pictureTokens(brief.pictures, model);
  const shared = [text[0] + pictures[0], text[1] + pictures[1]] as const;
  const own = tokenRange(brief.own);
  return [
    { input: shared[0] + own[0], cacheRead: shared[0], output: 8 * Object.keys(schema.properties ?? {}).length },
    { input: shared[1] + own[1], cacheWrite: shared[1], output: maxOutputTokens },
  ];
}

/** A price, and the prices that replace it for a whole call whose input is above so many tokens. They rise. */
export interface TieredPrice extends Price {
  tiers?: { above: number; price: Price }[];
}

export function costOf({ input, output, cacheRead = 0, cacheWrite = 0 }: Usage, prices: TieredPrice): number {
  const price = prices.tiers?.findLast(({ above }) => input > above)?.price ?? prices;
  const fresh = (input - cacheRead - cacheWrite) * price.input;
  const cached = cacheRead * (price.cacheRead ?? price.input) + cacheWrite * (price.cacheWrite ?? price.input);
  return (fresh + cached + output * price.output) / 1e6;
}
