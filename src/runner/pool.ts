import type { Backend, Target } from "../backends/contract.ts";
import { isVendor, VENDORS, type Vendor } from "../backends/http/vendors.ts";
import { DEFAULT_MODEL } from "../backends/local/name.ts";
import { openBackend, openBatches, probeBackend } from "../backends/open.ts";
import { checked } from "../backends/outcome.ts";
import type { RunView } from "../engine/briefs.ts";
import type { Job } from "../engine/jobs.ts";
import { MootError } from "../error.ts";
import { DEFAULT_BUDGET, type UserConfig } from "../spec/config.ts";
import { batchNotes, chooseWork } from "./batch/choose.ts";
import { createClient, type ModelClient } from "./client.ts";
import { backendEnv, type Context } from "./context.ts";
import { drive } from "./live.ts";
import { halved, listPrice } from "./prices.ts";
import { mayCostMore } from "./project-model.ts";
import { backendName, type RunOptions } from "./run-options.ts";
import type { RunSession } from "./session.ts";
import { assignModels, choicesOf, fallbackFor, type ModelChoice, targetOf } from "./targets.ts";

/** The backends of a run, open, and which job goes to which. */
export interface BackendPool {
  clients: ModelClient[];
  clientOf(job: Job): ModelClient;
  /** Backends that would spend a key which only the project's files asked for. */
  unasked: string[];
  /** Models that only the project's files ask for, and that may cost more than the user's own. */
  dearer: string[];
  /** How many calls the user lets a run make unasked. There is no limit on calls that cost neither money nor quota. */
  budget: number;
  /** How the choice came about, where nobody made it. */
  notes: string[];
  /** Asks what is owed. */
  work(session: RunSession): Promise<void>;
  close(): Promise<void>;
}

const PANEL_MODEL_ON_CLAUDE = "sonnet";

async function chooseFallback({ study }: RunView, context: Context): Promise<string> {
  const fallback = fallbackFor(await probeBackend({ backend: "claude" }, backendEnv(context)));
  const { failOn } = study.definition as { failOn?: string[] };
  if (fallback === "claude" || !failOn?.length) return fallback;
  throw new MootError(
    "backend",
    'A --fail-on gate never falls back to the local model. Name a --backend, or log in with "claude auth login".',
  );
}

function defaultModelOf(backend: string): string | undefined {
  if (backend === "local") return DEFAULT_MODEL;
  return isVendor(backend) ? (VENDORS[backend] as Vendor).defaultModel : undefined;
}

/** The model that a backend has where neither a flag nor the project names one. */
function usualModel(name: string, { backend }: Target, { address }: Backend, user: UserConfig): string | undefined {
  const [own] = choicesOf({ backend: [user.backend ?? name], model: user.model ? [user.model] : [] });
  const configured = (own?.name === name ? own.model : undefined) ?? user.endpoints?.[name]?.model;
  return configured ?? (address ? undefined : defaultModelOf(backend));
}

/** Enough of a backend to price a run that will not start, so that a preview needs no key and downloads nothing. */
const sketch = ({ backend, model, baseUrl }: Target): Backend => ({
  name: backend,
  address: baseUrl,
  model: model ?? (baseUrl ? undefined : defaultModelOf(backend)),
  billing: backend === "local" ? "free" : undefined,
  tools: true,
  call: () => Promise.reject(new MootError("backend", `${backend} is not open.`)),
});

async function open(target: Target, options: RunOptions, context: Context, preview: boolean): Promise<Backend> {
  if (preview && target.backend === "local") return sketch(target);
  const opening = (options.batch ? openBatches : openBackend)(target, backendEnv(context, options.yes));
  return preview ? opening.catch(() => sketch(target)) : opening;
}

/**
 * Opens every backend that the run needs. With `preview` it is only to say what the run would take.
 * It fills in `options.fallback`, so that the choice is made once and recorded.
 */
export async function openPool(
  runView: RunView,
  options: RunOptions,
  user: UserConfig,
  context: Context,
  preview = false,
): Promise<BackendPool> {
  const { study, procedure } = runView;
  const unnamed = !context.backend && [...assignModels(study, procedure, options).values()].some(({ name }) => !name);
  if (unnamed) options.fallback ??= await chooseFallback(runView, context);
  // An agent's model may depend on the fallback.
  const seats = assignModels(study, procedure, options);
  const choices = new Set(seats.values());
  const clients = new Map<string, ModelClient>();
  const placed = new Map<ModelChoice, ModelClient>();
  const unasked = new Set<string>();
  const dearer = new Set<string>();
  let budget = Number.POSITIVE_INFINITY;
  const close = async (): Promise<void> => {
    if (!context.backend) await Promise.all([...clients.values()].map(({ backend }) => backend.close?.()));
  };

  async function openClient(name: string, model: string | undefined, isChosen: boolean): Promise<ModelClient> {
    const flags = options.backend?.map(backendName).includes(name) ? options : {};
    const target = context.backend ? undefined : targetOf(name, model, flags, user);
    const backend = context.backend
      ? checked(context.backend)
      : await open(target as Target, options, context, preview);
    const remote = isVendor(target?.backend ?? "") || target?.backend === "queue";
    const paid = backend.billing === "tokens" || (!backend.billing && remote);
    if (paid && target && !options.trusted.includes(name)) unasked.add(name);
    const isMetered = backend.billing ? backend.billing !== "free" : target && target.backend !== "command";
    if (isMetered) budget = user.budget ?? DEFAULT_BUDGET;
    if (isMetered && target && model && isChosen && !options.trustedModels.includes(model)) {
      if (await mayCostMore(backend, target, usualModel(name, target, backend, user), user)) dearer.add(model);
    }
    const listed = options.price ?? user.prices?.[backend.model ?? ""] ?? (await listPrice(backend));
    const place = (target?.command?.join(" ") ?? backend.address ?? "") + (options.readRepo ? " --read-repo" : "");
    const price = options.batch && listed ? halved(listed) : listed;
    return createClient(target ? Object.assign(backend, { name }) : backend, {
      ...options,
      place,
      price,
      wave: study.manifest.wave,
    });
  }

  const earlierDefaults = options.defaultModels ?? {};
  let work: BackendPool["work"];
  try {
    for (const choice of choices) {
      const name = choice.name ?? options.fallback ?? "";
      const usual = name === "claude" && study.definition.kind === "panel" ? PANEL_MODEL_ON_CLAUDE : undefined;
      const place = `${name} ${options.baseUrl ?? ""}`.trim();
      const model = choice.model ?? earlierDefaults[place] ?? usual;
      const key = context.backend ? "" : `${name}:${model}`;
      if (!clients.has(key)) clients.set(key, await openClient(name, model, choice.model !== undefined));
      const client = clients.get(key) as ModelClient;
      placed.set(choice, client);
      if (!choice.model && !context.backend)
        options.defaultModels = { ...options.defaultModels, [place]: client.backend.model };
    }
    work = preview ? drive : await chooseWork(runView, [...clients.values()], options, context);
  } catch (error) {
    await close();
    throw error;
  }
  const why = options.fallback === "claude" ? "Claude Code is logged in" : "Claude Code has no subscription login here";
  return {
    clients: [...clients.values()],
    clientOf: ({ card }) => placed.get(seats.get(card.id) as ModelChoice) as ModelClient,
    unasked: [...unasked],
    dearer: [...dearer],
    budget,
    notes: unnamed
      ? [`No backend was named and ${why}, so ${options.fallback} answers. Choose another with --backend.`]
      : batchNotes(runView),
    work,
    close,
  };
}
