import type { Backend, Target } from "../backends/contract.ts";
import { isVendor, VENDORS, type Vendor } from "../backends/http/vendors.ts";
import { DEFAULT_MODEL } from "../backends/local/name.ts";
import { openBackend, openBatches, probeBackend } from "../backends/open.ts";
import { checked } from "../backends/outcome.ts";
import type { Sitting } from "../brief/render.ts";
import type { Dispatch } from "../dispatch/dispatch.ts";
import { drive } from "../dispatch/drive.ts";
import { type Lane, laneFor } from "../dispatch/lane.ts";
import { halved, listPrice } from "../dispatch/prices.ts";
import { MootError } from "../error.ts";
import type { Job } from "../plan/jobs.ts";
import { DEFAULT_BUDGET, type UserConfig } from "../spec/config.ts";
import { type Context, surroundings } from "./context.ts";
import { chooseWork, parcelNotes } from "./parcel-work.ts";
import { mayCostMore } from "./project-model.ts";
import { backendName, type Route } from "./route.ts";
import { type Choice, choicesOf, fallbackFor, seating, targetOf } from "./targets.ts";

/** The backends of a run, open, and which job goes to which. */
export interface Crew {
  lanes: Lane[];
  laneOf(job: Job): Lane;
  /** Backends that would spend a key which only the project's files asked for. */
  unasked: string[];
  /** Models that only the project's files ask for, and that may cost more than the user's own. */
  dearer: string[];
  /** How many calls the user lets a run make unasked. There is no limit on calls that cost neither money nor quota. */
  budget: number;
  /** How the choice came about, where nobody made it. */
  notes: string[];
  /** Asks what is owed. */
  work(dispatch: Dispatch): Promise<void>;
  close(): Promise<void>;
}

const PANEL_MODEL_ON_CLAUDE = "sonnet";

async function chooseFallback({ study }: Sitting, context: Context): Promise<string> {
  const fallback = fallbackFor(await probeBackend({ backend: "claude" }, surroundings(context)));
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

async function open(target: Target, route: Route, context: Context, preview: boolean): Promise<Backend> {
  if (preview && target.backend === "local") return sketch(target);
  const opening = (route.batch ? openBatches : openBackend)(target, surroundings(context, route.yes));
  return preview ? opening.catch(() => sketch(target)) : opening;
}

/**
 * Opens every backend that the run needs. With `preview` it is only to say what the run would take.
 * It fills in `route.fallback`, so that the choice is made once and recorded.
 */
export async function hireCrew(
  sitting: Sitting,
  route: Route,
  user: UserConfig,
  context: Context,
  preview = false,
): Promise<Crew> {
  const { study, procedure } = sitting;
  const unnamed = !context.backend && [...seating(study, procedure, route).values()].some(({ name }) => !name);
  if (unnamed) route.fallback ??= await chooseFallback(sitting, context);
  // An agent's model may depend on the fallback.
  const seats = seating(study, procedure, route);
  const choices = new Set(seats.values());
  const lanes = new Map<string, Lane>();
  const placed = new Map<Choice, Lane>();
  const unasked = new Set<string>();
  const dearer = new Set<string>();
  let budget = Number.POSITIVE_INFINITY;
  const close = async (): Promise<void> => {
    if (!context.backend) await Promise.all([...lanes.values()].map(({ backend }) => backend.close?.()));
  };

  async function openLane(name: string, model: string | undefined, isChosen: boolean): Promise<Lane> {
    const flags = route.backend?.map(backendName).includes(name) ? route : {};
    const target = context.backend ? undefined : targetOf(name, model, flags, user);
    const backend = context.backend ? checked(context.backend) : await open(target as Target, route, context, preview);
    const remote = isVendor(target?.backend ?? "") || target?.backend === "queue";
    const paid = backend.billing === "tokens" || (!backend.billing && remote);
    if (paid && target && !route.trusted.includes(name)) unasked.add(name);
    const isMetered = backend.billing ? backend.billing !== "free" : target && target.backend !== "command";
    if (isMetered) budget = user.budget ?? DEFAULT_BUDGET;
    if (isMetered && target && model && isChosen && !route.trustedModels.includes(model)) {
      if (await mayCostMore(backend, target, usualModel(name, target, backend, user), user)) dearer.add(model);
    }
    const listed = route.price ?? user.prices?.[backend.model ?? ""] ?? (await listPrice(backend));
    const place = (target?.command?.join(" ") ?? backend.address ?? "") + (route.readRepo ? " --read-repo" : "");
    const price = route.batch && listed ? halved(listed) : listed;
    return laneFor(target ? Object.assign(backend, { name }) : backend, {
      ...route,
      place,
      price,
      wave: study.manifest.wave,
    });
  }

  const earlierDefaults = route.defaultModels ?? {};
  let work: Crew["work"];
  try {
    for (const choice of choices) {
      const name = choice.name ?? route.fallback ?? "";
      const usual = name === "claude" && study.definition.kind === "panel" ? PANEL_MODEL_ON_CLAUDE : undefined;
      const place = `${name} ${route.baseUrl ?? ""}`.trim();
      const model = choice.model ?? earlierDefaults[place] ?? usual;
      const key = context.backend ? "" : `${name}:${model}`;
      if (!lanes.has(key)) lanes.set(key, await openLane(name, model, choice.model !== undefined));
      const lane = lanes.get(key) as Lane;
      placed.set(choice, lane);
      if (!choice.model && !context.backend)
        route.defaultModels = { ...route.defaultModels, [place]: lane.backend.model };
    }
    work = preview ? drive : await chooseWork(sitting, [...lanes.values()], route, context);
  } catch (error) {
    await close();
    throw error;
  }
  const why = route.fallback === "claude" ? "Claude Code is logged in" : "Claude Code has no subscription login here";
  return {
    lanes: [...lanes.values()],
    laneOf: ({ card }) => placed.get(seats.get(card.id) as Choice) as Lane,
    unasked: [...unasked],
    dearer: [...dearer],
    budget,
    notes: unnamed
      ? [`No backend was named and ${why}, so ${route.fallback} answers. Choose another with --backend.`]
      : parcelNotes(sitting),
    work,
    close,
  };
}
