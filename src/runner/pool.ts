import type { Backend, Target } from "../backends/contract.ts";
import { openBackend, openBatches, probeBackend, takesPictures } from "../backends/open.ts";
import { checked } from "../backends/outcome.ts";
import type { Job } from "../engine/jobs.ts";
import type { RunView } from "../engine/procedure.ts";
import { MootError } from "../error.ts";
import { sentBatches } from "./batch/session.ts";
import { createClient, type ModelClient } from "./client.ts";
import { backendEnv } from "./context.ts";
import { backendName, type PoolRequest, type RunOptions } from "./run-options.ts";
import { assignModels, defaultModelOf, fallbackFor, type ModelChoice, targetOf } from "./targets.ts";

export interface OpenedBackend {
  /** The name of the backend, or of the user's endpoint. */
  name: string;
  target: Target;
  backend: Backend;
  /** Absent where a default applies. */
  chosenModel?: string;
}

/** The backends of a run, open, and which job goes to which. */
export interface BackendPool {
  clients: ModelClient[];
  clientOf(job: Job): ModelClient;
  /** What the user should hear about who answers. */
  notes: string[];
  /** The backends that Moot opened, which a caller's own is not among. */
  opened: OpenedBackend[];
  close(): Promise<void>;
}

async function chooseFallback({ run, context }: PoolRequest): Promise<string> {
  const fallback = fallbackFor(await probeBackend({ backend: "claude" }, backendEnv(context)));
  if (fallback === "claude" || !run.procedure.isGate) return fallback;
  const advice = 'Name a --backend, or log in with "claude auth login".';
  throw new MootError("backend", `A --fail-on gate never falls back to the local model. ${advice}`);
}

function batchNotes({ state }: RunView): string[] {
  const note = "Calls that are already out are counted below. They are collected, not sent again.";
  return sentBatches(state).length ? [note] : [];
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
  // It may well do both, so a preview refuses nothing on these grounds.
  tools: true,
  reportsCost: true,
  pictures: takesPictures(backend),
  call: () => Promise.reject(new MootError("backend", `${backend} is not open.`)),
});

const SEEING_BACKENDS =
  'Use an API, claude, codex or opencode with a model that sees, or let your assistant answer with "moot init".';

/** Refuses a run with pictures on a backend that would answer without them. */
function refuseBlind({ study }: RunView, { name, model, pictures }: Backend, advice = SEEING_BACKENDS): void {
  if (pictures || Object.keys(study.pictures ?? {}).length === 0) return;
  const who = model ? `${name} (${model})` : name;
  throw new MootError("refused", `The material holds a picture, and ${who} takes no pictures. ${advice}`);
}

async function openTarget(
  target: Target,
  { run, options, context }: PoolRequest,
  isPreview: boolean,
): Promise<Backend> {
  // Before it is opened, which may download a model.
  refuseBlind(run, closedBackend(target));
  if (isPreview && target.backend === "local") return closedBackend(target);
  const open = options.batch ? openBatches : openBackend;
  const opening = open(target, backendEnv(context, options.yes));
  return isPreview ? opening.catch(() => closedBackend(target)) : opening;
}

/** A caller's own backend answers every job, and stays open. */
async function callersPool(backend: Backend, request: PoolRequest): Promise<BackendPool> {
  const { run } = request;
  refuseBlind(run, backend, "If it sends call.brief.pictures to its model, give it pictures: true.");
  const client = await createClient(checked(backend), request);
  return { clients: [client], clientOf: () => client, notes: batchNotes(run), opened: [], close: async () => {} };
}

/**
 * Opens every backend that the run needs. With `isPreview` it is only to say what the run would take.
 * It fills in `options.fallback` and `options.defaultModels`, so that each choice is made once and recorded.
 */
export async function openPool(request: PoolRequest, isPreview = false): Promise<BackendPool> {
  const { run, options, user, context } = request;
  if (context.backend) return callersPool(context.backend, request);
  const needsFallback = [...assignModels(run, options).values()].some(({ name }) => !name);
  if (needsFallback) options.fallback ??= await chooseFallback(request);
  // An agent's model may depend on the fallback.
  const choices = assignModels(run, options);
  // A job that is no card's goes where the run's own choice sent a card, or else where the first card went.
  const unpinned = run.study.cards.find(({ model, harness }) => !model && !harness);
  const [first] = unpinned ? [choices.get(unpinned.id)] : choices.values();
  const clients = new Map<string, ModelClient>();
  const clientByChoice = new Map<ModelChoice | undefined, ModelClient>();
  const earlierDefaults = options.defaultModels ?? {};
  const opened: OpenedBackend[] = [];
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
    // Prices are listed under the backend's own name, so this keeps a copy from before it is renamed.
    opened.push({ name, target, backend: { ...backend }, chosenModel: choice.model });
    const client = await createClient(backend, request, target.command);
    backend.name = name;
    clients.set(`${name}:${model}`, client);
    if (!choice.model) options.defaultModels = { ...options.defaultModels, [place]: backend.model };
    return client;
  }

  try {
    for (const choice of new Set(choices.values())) clientByChoice.set(choice, await openClient(choice));
    for (const { backend } of clients.values()) refuseBlind(run, backend);
  } catch (error) {
    await close();
    throw error;
  }
  return {
    clients: [...clients.values()],
    clientOf: ({ card }) => clientByChoice.get(choices.get(card.id) ?? first) as ModelClient,
    notes: needsFallback ? [fallbackNote(options)] : batchNotes(run),
    opened,
    close,
  };
}
