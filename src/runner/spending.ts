import type { Backend, Target } from "../backends/contract.ts";
import { isVendor } from "../backends/http/vendors.ts";
import type { Price, UserConfig } from "../spec/config.ts";
import { DEFAULT_BUDGET } from "../spec/config.ts";
import { backendEnv } from "./context.ts";
import { listPrice } from "./prices.ts";
import type { PoolRequest } from "./run-options.ts";
import { choicesOf, defaultModelOf } from "./targets.ts";

// A project's files may choose a backend, a model and a budget. What that may cost needs the user's consent.

export interface UnaskedSpending {
  /** Backends that are paid for with the user's key. */
  backends: Set<string>;
  /** Models that may cost more than the user's own. */
  models: Set<string>;
  /** How many calls the user lets a run make unasked. There is no limit on calls that cost neither money nor quota. */
  budget: number;
}

/** How a backend came to be opened. */
interface Opened {
  name: string;
  target: Target;
  /** Absent where a default applies. */
  chosenModel?: string;
}

/** Claude Code's names for its models have no list price. From the cheapest up: */
const CLAUDE_FAMILIES = ["haiku", "sonnet", "opus"];

export const noSpending = (): UnaskedSpending => ({ backends: new Set(), models: new Set(), budget: Infinity });

function claudeRank(model: string): number {
  const rank = CLAUDE_FAMILIES.findIndex((family) => model.includes(family));
  return rank < 0 ? Infinity : rank;
}

/** The model that a backend has where neither a flag nor the project names one. */
function usualModel({ name, target }: Opened, { address }: Backend, user: UserConfig): string | undefined {
  const [own] = choicesOf({ backend: [user.backend ?? name], model: user.model ? [user.model] : [] });
  const configured = (own?.name === name ? own.model : undefined) ?? user.endpoints?.[name]?.model;
  return configured ?? (address ? undefined : defaultModelOf(target.backend));
}

async function mayCostMore(model: string, opened: Opened, backend: Backend, user: UserConfig): Promise<boolean> {
  const usual = usualModel(opened, backend, user);
  if (model === usual) return false;
  if (opened.target.backend === "claude") return claudeRank(model) > claudeRank(usual ?? "sonnet");
  const priceOf = async (name?: string): Promise<Price | undefined> =>
    user.prices?.[name ?? ""] ?? listPrice({ ...backend, model: name });
  const price = await priceOf(model);
  const usualPrice = await priceOf(usual);
  if (price && usualPrice) return price.input > usualPrice.input || price.output > usualPrice.output;
  // With no price and no known billing, it is the user's own server or program.
  return Boolean(price ?? usualPrice ?? backend.billing);
}

/** Adds what one backend may spend unasked. `opened` is absent for a caller's own backend. */
export async function noteSpending(
  unasked: UnaskedSpending,
  backend: Backend,
  { options, user }: PoolRequest,
  opened?: Opened,
): Promise<void> {
  const isMetered = backend.billing ? backend.billing !== "free" : opened && opened.target.backend !== "command";
  if (isMetered) unasked.budget = user.budget ?? DEFAULT_BUDGET;
  if (!isMetered || !opened) return;
  const { name, target, chosenModel } = opened;
  const isRemote = isVendor(target.backend) || target.backend === "queue";
  const isPaid = backend.billing ? backend.billing === "tokens" : isRemote;
  if (isPaid && !options.trusted.includes(name)) unasked.backends.add(name);
  if (!chosenModel || options.trustedModels.includes(chosenModel)) return;
  if (await mayCostMore(chosenModel, opened, backend, user)) unasked.models.add(chosenModel);
}

/** Asks about all of it in one question, and notes the consent in the options. */
export async function askAboutSpending(
  unasked: UnaskedSpending,
  { run, options, context }: PoolRequest,
): Promise<void> {
  const { calls, approval } = run.study.manifest;
  const { backends, models, budget } = unasked;
  const wishes = [
    ...[...backends].map((name) => `${name}, which is paid for with your key`),
    ...[...models].map((model) => `the model ${model}, which may cost more than yours`),
  ];
  const isSizeAgreed = approval === "user" || options.approved || options.sizeAgreed;
  if (calls > budget && !isSizeAgreed) wishes.push(`${calls} calls, where your budget is ${budget}`);
  const { consent } = backendEnv(context, options.yes);
  if (wishes.length) await consent(`Only this project's files ask for ${wishes.join("; and ")}. Go ahead?`);
  options.trusted = [...options.trusted, ...backends];
  options.trustedModels = [...options.trustedModels, ...models];
  options.sizeAgreed ||= calls > budget;
}
