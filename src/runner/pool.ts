import type { Backend, Target } from "../backends/contract.ts";
import { openBackend, openBatches, probeBackend } from "../backends/open.ts";
import { checked } from "../backends/outcome.ts";
import type { Job } from "../engine/jobs.ts";
import { MootError } from "../error.ts";
import { batchNotes } from "./batch/choose.ts";
import type { ModelClient } from "./client.ts";
import { createClient } from "./client.ts";
import { backendEnv } from "./context.ts";
import { halved, listPrice } from "./prices.ts";
import type { PoolRequest, RunOptions } from "./run-options.ts";
import { backendName } from "./run-options.ts";
import type { UnaskedSpending } from "./spending.ts";
import { noSpending, noteSpending } from "./spending.ts";
import type { ModelChoice } from "./targets.ts";
import { assignModels, defaultModelOf, fallbackFor, targetOf } from "./targets.ts";

/** The backends of a run, open, and which job goes to which. */
export interface BackendPool {
  clients: ModelClient[];
  clientOf(job: Job): ModelClient;
  /** What the user should hear about who answers. */
  notes: string[];
  /** What may be spent, although only the project's files asked for it. */
  unasked: UnaskedSpending;
  close(): Promise<void>;
}

async function chooseFallback({ run, context }: PoolRequest): Promise<string> {
  const fallback = fallbackFor(await probeBackend({ backend: "claude" }, backendEnv(context)));
  if (fallback === "claude" || !run.procedure.isGate) return fallback;
  throw new MootError(
    "backend",
    'A --fail-on gate never falls back to the local model. Name a --backend, or log in with "claude auth login".',
  );
}

function fallbackNote({ fallback }: RunOptions): string {
  const why = fallback === "claude" ? "Claude Code is logged in" : "Claude Code has no subscription login here";
  return `No backend was named and ${why}, so ${fallback} answers. Choose another with --backend.`;
}

/** Enough of a backend to price a run that will not start, so that a preview needs no key and downloads nothing. */
const closedBackend = ({ backend, model, baseUrl }: Target): Backend => ({
  name: backend,
  address: baseUrl,
  model: model ?? (baseUrl ? undefined : defaultModelOf(backend)),
  billing: backend === "local" ? "free" : undefined,
  tools: true,
  call: () => Promise.reject(new MootError("backend", `${backend} is not open.`)),
});

async function openTarget(target: Target, { options, context }: PoolRequest, isPreview: boolean): Promise<Backend> {
  if (isPreview && target.backend === "local") return closedBackend(target);
  const open = options.batch ? openBatches : openBackend;
  const opening = open(target, backendEnv(context, options.yes));
  return isPreview ? opening.catch(() => closedBackend(target)) : opening;
}

async function clientOn(backend: Backend, { run, options, user }: PoolRequest, target?: Target): Promise<ModelClient> {
  const listed = options.price ?? user.prices?.[backend.model ?? ""] ?? (await listPrice(backend));
  const price = options.batch && listed ? halved(listed) : listed;
  const place = (target?.command?.join(" ") ?? backend.address ?? "") + (options.readRepo ? " --read-repo" : "");
  return createClient(backend, { ...options, place, price, wave: run.study.manifest.wave });
}

/** A caller's own backend answers every job, and stays open. */
async function poolOn(backend: Backend, request: PoolRequest): Promise<BackendPool> {
  const client = await clientOn(checked(backend), request);
  const unasked = noSpending();
  await noteSpending(unasked, client.backend, request);
  return { clients: [client], clientOf: () => client, notes: batchNotes(request.run), unasked, close: async () => {} };
}

/**
 * Opens every backend that the run needs. With `isPreview` it is only to say what the run would take.
 * It fills in `options.fallback` and `options.defaultModels`, so that each choice is made once and recorded.
 */
export async function openPool(request: PoolRequest, isPreview = false): Promise<BackendPool> {
  const { run, options, user, context } = request;
  if (context.backend) return poolOn(context.backend, request);
  const needsFallback = [...assignModels(run, options).values()].some(({ name }) => !name);
  if (needsFallback) options.fallback ??= await chooseFallback(request);
  // An agent's model may depend on the fallback.
  const choices = assignModels(run, options);
  const clients = new Map<string, ModelClient>();
  const clientByChoice = new Map<ModelChoice | undefined, ModelClient>();
  const earlierDefaults = options.defaultModels ?? {};
  const unasked = noSpending();
  const close = async (): Promise<void> => {
    await Promise.all([...clients.values()].map(({ backend }) => backend.close?.()));
  };

  async function openClient(choice: ModelChoice): Promise<ModelClient> {
    const name = choice.name ?? options.fallback ?? "";
    const place = `${name} ${options.baseUrl ?? ""}`.trim();
    const model = choice.model ?? earlierDefaults[place] ?? run.procedure.defaultModels?.[name];
    const known = clients.get(`${name}:${model}`);
    if (known) return known;
    const flags = options.backend?.map(backendName).includes(name) ? options : {};
    const target = targetOf(name, model, flags, user);
    const backend = await openTarget(target, request, isPreview);
    await noteSpending(unasked, backend, request, { name, target, chosenModel: choice.model });
    const client = await clientOn(backend, request, target);
    backend.name = name;
    clients.set(`${name}:${model}`, client);
    if (!choice.model) options.defaultModels = { ...options.defaultModels, [place]: backend.model };
    return client;
  }

  try {
    for (const choice of new Set(choices.values())) clientByChoice.set(choice, await openClient(choice));
  } catch (error) {
    await close();
    throw error;
  }
  return {
    clients: [...clients.values()],
    clientOf: ({ card }) => clientByChoice.get(choices.get(card.id)) as ModelClient,
    notes: needsFallback ? [fallbackNote(options)] : batchNotes(run),
    unasked,
    close,
  };
}
