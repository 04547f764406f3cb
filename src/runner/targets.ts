import { parseArgsStringToArgv } from "string-argv";
import { randomStream, shuffled } from "../analysis/random.ts";
import type { Readiness, Target } from "../backends/contract.ts";
import { isVendor, VENDORS } from "../backends/http/vendors.ts";
import { DEFAULT_MODEL } from "../backends/local/name.ts";
import { BACKENDS } from "../backends/open.ts";
import { HOST } from "../engine/events.ts";
import { type ModelWish, plannedJobs, type RunView } from "../engine/procedure.ts";
import type { UserConfig } from "../spec/config.ts";
import { invalidInput } from "../spec/source.ts";
import { quoted, suggestion } from "../text/words.ts";
import type { DriveFlags } from "./flags.ts";
import { backendName, type RunOptions } from "./run-options.ts";

/** A backend or a named endpoint, and a model. With no name, it is the fallback. */
export interface ModelChoice {
  name?: string;
  model?: string;
}

/** Fills in the address: from flags if `flags` are meant for this backend, else from the user's own config. */
export function targetOf(name: string, model: string | undefined, flags: DriveFlags, user: UserConfig): Target {
  const endpoint = user.endpoints && Object.hasOwn(user.endpoints, name) ? user.endpoints[name] : undefined;
  const backend = endpoint?.backend ?? name;
  if (backend === HOST.backend)
    throw invalidInput(
      'A host is no backend. To let your assistant answer, use "moot init" (for an audit, "moot init --audit").',
    );
  if (!BACKENDS.includes(backend)) {
    const known = [...BACKENDS, ...Object.keys(user.endpoints ?? {})];
    const advice = `${suggestion(backend, known)} Known: ${known.join(", ")}.`;
    throw invalidInput(`There is no backend ${quoted(backend)}.${advice}`);
  }
  const own = endpoint ?? (name === backendName(user.backend ?? "openai") ? user : {});
  const command = flags.command ?? own.command ?? (name === "command" ? user.command : undefined);
  // An endpoint's headers may hold secrets, so they stay with its address.
  const moved = flags.baseUrl !== undefined && flags.baseUrl !== endpoint?.baseUrl;
  return {
    backend,
    model: model ?? endpoint?.model,
    baseUrl: flags.baseUrl ?? own.baseUrl,
    // A named endpoint with its own address gets no vendor's key unless the user says which.
    apiKeyEnv: flags.apiKeyEnv ?? own.apiKeyEnv ?? (endpoint?.baseUrl && backend !== name ? "" : undefined),
    headers: moved && endpoint?.baseUrl ? undefined : endpoint?.headers,
    command: typeof command === "string" ? parseArgsStringToArgv(command) : command,
  };
}

/** Claude Code if its login would be used, and otherwise the local model. A key is never spent by default. */
export const fallbackFor = (claude?: Readiness): "claude" | "local" =>
  claude?.billing === "plan" ? "claude" : "local";

/** Pairs the backends with the models: one of either goes with all of the other. */
export function choicesOf({ backend = [], model = [], baseUrl, apiKeyEnv }: DriveFlags): ModelChoice[] {
  if (backend.length > 1 && model.length > 1 && backend.length !== model.length) {
    const problem = `${backend.length} backends cannot be paired with ${model.length} models`;
    throw invalidInput(`${problem}. Write each as NAME:MODEL.`);
  }
  if ((baseUrl || apiKeyEnv) && new Set(backend.map(backendName)).size > 1) {
    const advice = "For several, name endpoints in ~/.moot/config.yml.";
    throw invalidInput(`--base-url and --api-key-env go with one backend. ${advice}`);
  }
  return Array.from({ length: Math.max(1, backend.length, model.length) }, (_, i) => {
    const [name, ...rest] = (backend[i] ?? backend[0])?.split(":") ?? [];
    return { name, model: rest.join(":") || (model[i] ?? model[0]) };
  });
}

export function defaultModelOf(backend: string): string | undefined {
  if (backend === "local") return DEFAULT_MODEL;
  return isVendor(backend) ? VENDORS[backend].defaultModel : undefined;
}

/** The run's choice, with what a card asks for itself laid over it. */
function withWish(wish: ModelWish, shared: ModelChoice, fallback?: string): ModelChoice {
  const { harness, backend, model, modelFor } = wish;
  const name = harness ?? shared.name ?? backend;
  const ownModel = !modelFor || modelFor === (name ?? fallback) ? model : undefined;
  return { name, model: ownModel ?? (name === shared.name ? shared.model : undefined) };
}

/** By card: who answers it, in every variant, repeat and round alike. Several choices share the cards evenly, by seed. */
export function assignModels({ study, procedure }: RunView, options: RunOptions): Map<string, ModelChoice> {
  const choices = choicesOf(options);
  if (procedure.hasOneModel && choices.length > 1)
    throw invalidInput(`This ${study.manifest.kind} is about one model. Name one, and run it again for the next.`);
  const even = study.cards.map((_, i) => choices[i % choices.length] as ModelChoice);
  const dealt = choices.length > 1 ? shuffled(even, randomStream(`${study.manifest.seed}:models`)) : even;
  if (!procedure.modelWish) return new Map(study.cards.map(({ id }, i) => [id, dealt[i] as ModelChoice]));
  const assigned = new Map<string, ModelChoice>();
  for (const job of plannedJobs(procedure)) {
    if (assigned.has(job.card.id)) continue;
    const wish = procedure.modelWish(job);
    const shared = dealt[job.index] ?? (choices[0] as ModelChoice);
    const choice = withWish(wish, shared, options.fallback);
    // A card that joins later goes where the first one went, never to a backend that nobody chose.
    const [first] = job.stage > 0 && !choice.name ? assigned.values() : [];
    const beside = first && withWish(wish, { ...first, model: shared.model ?? first.model }, options.fallback);
    assigned.set(job.card.id, beside ?? choice);
  }
  return assigned;
}
