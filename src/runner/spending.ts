import { isVendor } from "../backends/http/vendors.ts";
import { DEFAULT_BUDGET, type Price, type UserConfig } from "../spec/config.ts";
import { backendEnv } from "./context.ts";
import type { BackendPool, OpenedBackend } from "./pool.ts";
import { listPrice } from "./prices.ts";
import type { PoolRequest } from "./run-options.ts";
import { choicesOf, defaultModelOf } from "./targets.ts";

// A project's files may choose a backend, a model and a budget. What that may cost needs the user's consent.

/** Claude Code's names for its models have no list price. From the cheapest up: */
const CLAUDE_FAMILIES = ["haiku", "sonnet", "opus"];

function claudeRank(model: string): number {
  const rank = CLAUDE_FAMILIES.findIndex((family) => model.includes(family));
  return rank < 0 ? Infinity : rank;
}

/** The model that a backend has where neither a flag nor the project names one. */
function usualModel({ name, target, backend }: OpenedBackend, user: UserConfig): string | undefined {
  const [own] = choicesOf({ backend: [user.backend ?? name], model: user.model ? [user.model] : [] });
  const configured = (own?.name === name ? own.model : undefined) ?? user.endpoints?.[name]?.model;
  return configured ?? (backend.address ? undefined : defaultModelOf(target.backend));
}

async function mayCostMore(model: string, opened: OpenedBackend, user: UserConfig): Promise<boolean> {
  const usual = usualModel(opened, user);
  if (model === usual) return false;
  if (opened.target.backend === "claude") return claudeRank(model) > claudeRank(usual ?? "sonnet");
  const priceOf = async (name?: string): Promise<Price | undefined> =>
    user.prices?.[name ?? ""] ?? listPrice({ ...opened.backend, model: name });
  const price = await priceOf(model);
  const usualPrice = await priceOf(usual);
  if (price && usualPrice) return price.input > usualPrice.input || price.output > usualPrice.output;
  // With no price and no known billing, it is the user's own server or program.
  return Boolean(price ?? usualPrice ?? opened.backend.billing);
}

/** Whether its calls cost money or quota. */
const isMetered = ({ backend, target }: OpenedBackend): boolean =>
  backend.billing ? backend.billing !== "free" : target.backend !== "command";

const isPaidByKey = ({ backend, target }: OpenedBackend): boolean =>
  backend.billing ? backend.billing === "tokens" : isVendor(target.backend) || target.backend === "queue";

/** Asks in one question about all spending that the user did not choose, and notes the consent in the options. */
export async function askAboutSpending({ clients, opened }: BackendPool, request: PoolRequest): Promise<void> {
  const { run, options, user, context } = request;
  const { calls, approval } = run.study.manifest;
  options.trusted = [...options.trusted, ...(context.chosen?.backends ?? [])];
  options.trustedModels = [...options.trustedModels, ...(context.chosen?.models ?? [])];
  const backends = new Set<string>();
  const models = new Set<string>();
  for (const entry of opened.filter(isMetered)) {
    const { name, chosenModel: model } = entry;
    if (isPaidByKey(entry) && !options.trusted.includes(name)) backends.add(name);
    if (model && !options.trustedModels.includes(model) && (await mayCostMore(model, entry, user))) models.add(model);
  }
  // There is no limit on calls that cost neither money nor quota.
  const isLimited = opened.some(isMetered) || clients.some(({ backend }) => (backend.billing ?? "free") !== "free");
  const budget = isLimited ? (user.budget ?? DEFAULT_BUDGET) : Infinity;
  const requests = [
    ...[...backends].map((name) => `${name}, which is paid for with your key`),
    ...[...models].map((model) => `the model ${model}, which may cost more than yours`),
  ];
  const isSizeAgreed = approval === "user" || options.approved || options.sizeAgreed;
  if (calls > budget && !isSizeAgreed) requests.push(`${calls} calls, where your budget is ${budget}`);
  const { consent } = backendEnv(context, options.yes);
  if (requests.length) await consent(`Only this project's files ask for ${requests.join("; and ")}. Go ahead?`);
  options.trusted = [...options.trusted, ...backends];
  options.trustedModels = [...options.trustedModels, ...models];
  options.sizeAgreed ||= calls > budget;
}
