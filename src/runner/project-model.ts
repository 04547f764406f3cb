import type { Backend, Target } from "../backends/contract.ts";
import type { Price, UserConfig } from "../spec/config.ts";
import { listPrice } from "./prices.ts";

/** Claude Code's names for its models have no list price. From the cheapest up: */
const CLAUDE_FAMILIES = ["haiku", "sonnet", "opus"];

function claudeRank(model: string): number {
  const rank = CLAUDE_FAMILIES.findIndex((family) => model.includes(family));
  return rank < 0 ? Number.POSITIVE_INFINITY : rank;
}

/** Whether a backend's model may cost more than `usual`, which the user would have had without the project's files. */
export async function mayCostMore(
  backend: Backend,
  target: Target,
  usual: string | undefined,
  user: UserConfig,
): Promise<boolean> {
  const { model = "" } = target;
  if (model === usual) return false;
  if (target.backend === "claude") return claudeRank(model) > claudeRank(usual ?? "sonnet");
  const priceOf = async (name?: string): Promise<Price | undefined> =>
    user.prices?.[name ?? ""] ?? listPrice({ ...backend, model: name });
  const [price, usualPrice] = [await priceOf(model), await priceOf(usual)];
  if (price && usualPrice) return price.input > usualPrice.input || price.output > usualPrice.output;
  // With no price and no known billing, it is the user's own server or program.
  return Boolean(price ?? usualPrice ?? backend.billing);
}
