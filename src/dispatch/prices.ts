import type { Backend } from "../backends/contract.ts";
import type { Price } from "../spec/config.ts";

const SAMPLE = 10_000;

/** A model's list price, or nothing: an unknown price is never taken for zero. */
export async function listPrice({ billing, provider, name, model }: Omit<Backend, "call">): Promise<Price | undefined> {
  if (billing === "free") return { input: 0, output: 0 };
  if (!model) return undefined;
  const { calcPrice } = await import("@pydantic/genai-prices");
  const perMillion = (usage: Parameters<typeof calcPrice>[0]): number | undefined => {
    const priced = calcPrice(usage, model, { providerId: provider ?? name });
    return priced ? (priced.total_price * 1e6) / SAMPLE : undefined;
  };
  const [input, output] = [perMillion({ input_tokens: SAMPLE }), perMillion({ output_tokens: SAMPLE })];
  if (input === undefined || output === undefined) return undefined;
  const cacheRead = perMillion({ input_tokens: SAMPLE, cache_read_tokens: SAMPLE });
  return { input, output, cacheRead, cacheWrite: perMillion({ input_tokens: SAMPLE, cache_write_tokens: SAMPLE }) };
}
