import type { ModelPrice } from "@pydantic/genai-prices";
import type { Backend } from "../backends/contract.ts";
import type { TieredPrice } from "../engine/tokens.ts";
import type { Price } from "../spec/config.ts";

/** A fee for each request is spread over this many input tokens. */
const TYPICAL_INPUT = 10_000;

function priceAbove(listed: ModelPrice, tokens: number): Price {
  const read = (key: string): number | undefined => {
    const value = listed[key];
    if (typeof value !== "object") return value;
    return value.tiers.findLast(({ start }) => start <= tokens)?.price ?? value.base;
  };
  const fee = ((read("requests_kcount") ?? 0) * 1000) / TYPICAL_INPUT;
  return {
    input: (read("input_mtok") ?? 0) + fee,
    output: read("output_mtok") ?? 0,
    cacheRead: read("cache_read_mtok"),
    cacheWrite: read("cache_write_mtok"),
  };
}

/** A model's list price, or nothing: an unknown price is never taken for zero. */
export async function listPrice(backend: Omit<Backend, "call">): Promise<TieredPrice | undefined> {
  const { billing, provider, name, model } = backend;
  if (billing === "free") return { input: 0, output: 0 };
  if (!model) return undefined;
  const { calcPrice } = await import("@pydantic/genai-prices");
  const listed = calcPrice({ input_tokens: 1 }, model, { providerId: provider ?? name })?.model_price;
  if (!listed) return undefined;
  const listedTiers = Object.values(listed).flatMap((value) => (typeof value === "object" ? value.tiers : []));
  const starts = new Set(listedTiers.map(({ start }) => start));
  const tiers = [...starts].sort((a, b) => a - b).map((above) => ({ above, price: priceAbove(listed, above) }));
  return { ...priceAbove(listed, 0), tiers };
}

/** What a batch costs, given the list price. */
export function halved({ input, output, cacheRead, cacheWrite, tiers }: TieredPrice): TieredPrice {
  return {
    input: input / 2,
    output: output / 2,
    cacheRead: cacheRead && cacheRead / 2,
    cacheWrite: cacheWrite && cacheWrite / 2,
    tiers: tiers?.map(({ above, price }) => ({ above, price: halved(price) })),
  };
}
