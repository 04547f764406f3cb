import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { owedJobs, type RunView } from "../engine/procedure.ts";
import { MootError } from "../error.ts";
import { type Config, lowerOf, type UserConfig } from "../spec/config.ts";
import { argumentsOf, flagName, pick } from "../spec/option.ts";
import { parseInput } from "../spec/problems.ts";
import type { OpenRun, Run } from "../store/open-run.ts";
import { loadUserNote } from "../store/user-notes.ts";
import { dollars } from "../text/words.ts";
import type { Context } from "./context.ts";
import { type DriveFlags, driveFlags } from "./flags.ts";

/** How a run is driven: flags over what it recorded, over the config. */
export interface RunOptions extends DriveFlags {
  /** What answers where nothing names a backend. It is chosen once. */
  fallback?: string;
  /** The backends that the user named, or agreed to pay for. A project's files may have named the others. */
  trusted: string[];
  /** The same for models. */
  trustedModels: string[];
  /** By backend: the model that answered where none was named, so that a new default does not change it in mid-run. */
  defaultModels?: Record<string, string | undefined>;
  /** The cost cap as a person last set it. Null if nobody has. */
  userCap: number | null;
  /** A person has agreed to this run's size on a backend that costs money or quota. */
  sizeAgreed?: boolean;
  /** A person has just typed a new fan-out's checks, or agreed to them. It is never stored. */
  checksAgreed?: boolean;
}

/** What is safe to keep in a run's journal. */
const recordSchema = z
  .object(driveFlags)
  .pick({
    backend: true,
    model: true,
    concurrency: true,
    timeoutMs: true,
    maxCost: true,
    reuse: true,
    batch: true,
    themes: true,
  })
  .extend({ fallback: z.string().optional(), needs: z.array(z.string()) });

type Recorded = z.output<typeof recordSchema>;
type UserNote = Partial<Pick<RunOptions, keyof typeof NOTED>>;
type Caller = Pick<Context, "byModel" | "onProgress">;

/** What a cloned repository must not be able to set, and so is kept in the user's home folder. */
const NOTED = {
  baseUrl: 1,
  apiKeyEnv: 1,
  command: 1,
  price: 1,
  readRepo: 1,
  backend: 1,
  trusted: 1,
  trustedModels: 1,
  defaultModels: 1,
  userCap: 1,
  sizeAgreed: 1,
};

/** A model, an address and a price belong to the backend that they were given for. These go with any. */
const FOR_ANY_BACKEND = { concurrency: 1, timeoutMs: 1, reuse: 1, readRepo: 1, sizeAgreed: 1, themes: 1 };

/** The placeholders for these in the command that reproduces a run, so that it cannot go to another address unnoticed. */
const ADDRESS = { baseUrl: "YOUR_URL", apiKeyEnv: "YOUR_VARIABLE", command: "YOUR_COMMAND" };

const FIRST_FORMAT_WITH_THEMES = 4;

export const backendName = (entry: string): string => entry.split(":")[0] ?? entry;

const namesIn = ({ backend = [] }: Pick<RunOptions, "backend">): string[] => backend.map(backendName);

function modelsIn({ backend = [], model = [] }: Pick<RunOptions, "backend" | "model">): string[] {
  const paired = backend.filter((entry) => entry.includes(":")).map((entry) => entry.slice(entry.indexOf(":") + 1));
  return [...model, ...paired];
}

function capOf(base: RunOptions, { maxCost }: DriveFlags, caller: Caller): Pick<RunOptions, "maxCost" | "userCap"> {
  const { userCap } = base;
  if (maxCost === undefined) return { maxCost: base.maxCost, userCap };
  if (!caller.byModel) return { maxCost, userCap: maxCost };
  if (userCap === null || maxCost <= userCap) return { maxCost, userCap };
  const text = `The cost cap stays at ${dollars(userCap)}. Only the user can raise it, with --max-cost in a terminal.`;
  caller.onProgress?.({ type: "note", text });
  return { maxCost: userCap, userCap };
}

function impliedBackend({ command, baseUrl }: DriveFlags): string[] | undefined {
  if (command) return ["command"];
  return baseUrl ? ["openai"] : undefined;
}

const haveSameBackends = (a: Pick<RunOptions, "backend">, b: Pick<RunOptions, "backend">): boolean =>
  isDeepStrictEqual(namesIn(a), namesIn(b));

function overlay(base: RunOptions, flags: DriveFlags, caller: Caller): RunOptions {
  const implied = impliedBackend(flags);
  const backend = flags.backend ?? (flags.command ? implied : (base.backend ?? implied));
  const moved = base.backend && !haveSameBackends({ backend }, base);
  const kept = moved ? pick(base, FOR_ANY_BACKEND) : base;
  const named = flags.backend || implied ? namesIn({ backend }) : [];
  return {
    ...kept,
    ...(flags.model && { price: undefined }),
    ...(flags.backend?.some((entry) => entry.includes(":")) && { model: undefined }),
    ...pick(flags, flags),
    ...capOf(base, flags, caller),
    backend: flags.model && !flags.backend ? backend?.map(backendName) : backend,
    trusted: [...new Set([...base.trusted, ...named])],
    trustedModels: [...new Set([...base.trustedModels, ...modelsIn(flags)])],
  };
}

const listed = (name?: string): string[] | undefined => (name ? [name] : undefined);

function configuredOptions({ backend, model, concurrency, timeoutMs, maxCost, user }: Config): RunOptions {
  const own = { backend: listed(user.backend), model: listed(user.model) };
  const consent = { trusted: namesIn(own), trustedModels: modelsIn(own), userCap: maxCost ?? null };
  return { backend: listed(backend), model: listed(model), concurrency, timeoutMs, maxCost, ...consent };
}

export const newRunOptions = (flags: DriveFlags, config: Config, caller: Caller = {}): RunOptions =>
  overlay(configuredOptions(config), flags, caller);

/** A journal lies in the project, so without the user's own note of the run it counts as one of the project's files. */
function recordedOptions(recorded: Omit<Recorded, "needs">, note: UserNote | undefined, config: Config): RunOptions {
  const { trusted, trustedModels } = configuredOptions(config);
  if (!note) {
    const maxCost = lowerOf(recorded.maxCost, config.user.maxCost);
    return { ...recorded, trusted, trustedModels, maxCost, userCap: maxCost ?? null };
  }
  const maxCost = recorded.maxCost ?? config.maxCost;
  const userCap = note.userCap === undefined ? maxCost : (note.userCap ?? config.maxCost);
  return { trusted, trustedModels: modelsIn(recorded), ...note, ...recorded, maxCost, userCap: userCap ?? null };
}

/** The options that a run recorded, with the flags laid over them. */
export function resumedRunOptions(context: Context, run: Run, flags: DriveFlags, config: Config): RunOptions {
  const record = run.state.records.get("route");
  if (!record) return newRunOptions(flags, config, context);
  const { needs, ...recorded } = parseInput(recordSchema, record);
  const note = loadUserNote<UserNote>(context, run.folder);
  const own = note && haveSameBackends(note, recorded) ? note : undefined;
  const options = overlay(recordedOptions(recorded, own, config), flags, context);
  const lost = needs.filter((key) => options[key as keyof RunOptions] === undefined);
  if (lost.length && haveSameBackends(options, recorded)) {
    const message = `This run was started with ${lost.map(flagName).join(" and ")}, which is never kept in a project. Pass it again, or name another --backend.`;
    throw new MootError("invalid-input", message, { run: run.study.manifest.id });
  }
  return options;
}

/** Journals the options for `resume`. */
export function recordRunOptions(context: Context, run: OpenRun, options: RunOptions): void {
  const address = pick(options, ADDRESS);
  const recorded: Recorded = { ...pick(options, recordSchema.shape), needs: Object.keys(address) };
  const flags = { backend: options.backend ?? options.fallback, model: options.model, ...pick(ADDRESS, address) };
  run.append({ type: "record", key: "route", value: recorded });
  run.append({ type: "record", key: "flags", value: argumentsOf(flags) });
  try {
    run.keepUserNote(pick(options, NOTED));
  } catch {
    const text = `${context.home} cannot be written, so "moot resume" will need this command's backend flags again.`;
    context.onProgress?.({ type: "note", text });
  }
}

/** All that is needed to open a run's backends. */
export interface PoolRequest {
  run: RunView;
  options: RunOptions;
  user: UserConfig;
  context: Context;
  /** Only these of the run's added jobs are asked, and the backends that it recorded stay as they are. */
  only?: "added" | "sorting";
}

/**
 * Whether the run sorts its open answers once they are in. One of an older format was not begun on those terms,
 * and the local model sorts too badly.
 */
export function sortsByItself({ procedure, study }: RunView, options: Partial<RunOptions>): boolean {
  const { format, firstFormat = format } = study.manifest;
  const isLocal = (namesIn(options)[0] ?? options.fallback) === "local";
  return (
    options.themes ?? (procedure.sorting?.isDefault === true && firstFormat >= FIRST_FORMAT_WITH_THEMES && !isLocal)
  );
}

/** The owed jobs that a request leaves alone. */
export function heldJobs({ run, only }: PoolRequest): Set<string> {
  const held = new Set<string>();
  if (!only) return held;
  for (const { id, added } of owedJobs(run)) {
    const isAsked = only === "sorting" ? added?.isOptional : added;
    if (!isAsked) held.add(id);
  }
  return held;
}
