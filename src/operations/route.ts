import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { MootError } from "../error.ts";
import type { Config } from "../spec/config.ts";
import { parseInput } from "../spec/problems.ts";
import type { Project } from "../store/project.ts";
import type { OpenRun, Run } from "../store/run.ts";
import { loadUserNote, saveUserNote } from "../store/user-notes.ts";
import { type DriveInput, pick, privateInput, routeInput } from "./drive-input.ts";
import { argumentsOf, flagOf } from "./study-input.ts";

/** How a run is driven: flags over what it recorded, over the config. */
export interface Route extends DriveInput {
  /** What answers where nothing names a backend. It is chosen once. */
  fallback?: string;
  /** The backends that the user named, or agreed to pay for. A project's files may have named the others. */
  trusted: string[];
}

const recordSchema = z.object({ ...routeInput, fallback: z.string().optional(), needs: z.array(z.string()) });

type Recorded = z.output<typeof recordSchema>;
type UserNote = Pick<Route, keyof typeof privateInput | "backend" | "trusted">;

/** Each with what stands for it in the command that reproduces a run, so that it cannot go to another address unnoticed. */
const ADDRESS = { baseUrl: "YOUR_URL", apiKeyEnv: "YOUR_VARIABLE", command: "YOUR_COMMAND" };

export const backendName = (entry: string): string => entry.split(":")[0] ?? entry;

const namesIn = ({ backend = [] }: Pick<Route, "backend">): string[] => backend.map(backendName);

function overlay(base: Route, flags: DriveInput): Route {
  const implied = flags.command ? ["command"] : flags.baseUrl ? ["openai"] : undefined;
  const backend = flags.backend ?? (flags.command ? implied : (base.backend ?? implied));
  const moved = base.backend && !isDeepStrictEqual(namesIn({ backend }), namesIn(base));
  // A model, an address and a price belong to the backend that they were given for.
  const kept = moved
    ? { ...pick(base, { concurrency: 1, timeoutMs: 1, maxCost: 1, reuse: 1, readRepo: 1 }), trusted: base.trusted }
    : base;
  const named = flags.backend || implied ? namesIn({ backend }) : [];
  return {
    ...kept,
    ...(flags.model && { price: undefined }),
    ...(flags.backend?.some((entry) => entry.includes(":")) && { model: undefined }),
    ...pick(flags, flags),
    backend: flags.model && !flags.backend ? backend?.map(backendName) : backend,
    trusted: [...new Set([...kept.trusted, ...named])],
  };
}

export function newRoute(flags: DriveInput, config: Config): Route {
  const { backend, model, concurrency, timeoutMs, maxCost, user } = config;
  const configured = {
    backend: backend ? [backend] : undefined,
    model: model ? [model] : undefined,
    concurrency,
    timeoutMs,
    maxCost,
  };
  return overlay({ ...configured, trusted: user.backend ? [backendName(user.backend)] : [] }, flags);
}

/** The route that a run recorded, with the flags laid over it. */
export function resumedRoute(project: Project, run: Run, flags: DriveInput, config: Config): Route {
  const record = run.state.records.get("route");
  if (!record) return newRoute(flags, config);
  const { needs, ...recorded } = parseInput(recordSchema, record);
  const note = loadUserNote<UserNote>(project, run.folder);
  const own = note && isDeepStrictEqual(namesIn(note), namesIn(recorded)) ? note : undefined;
  const route = overlay({ ...own, ...recorded, trusted: own?.trusted ?? newRoute({}, config).trusted }, flags);
  const lost = needs.filter((key) => route[key as keyof Route] === undefined);
  if (lost.length && isDeepStrictEqual(namesIn(route), namesIn(recorded))) {
    const message = `This run was started with ${lost.map(flagOf).join(" and ")}, which is never kept in a project. Pass it again, or name another --backend.`;
    throw new MootError("invalid-input", message, { run: run.study.manifest.id });
  }
  return route;
}

/** Journals the route for `resume`. What a cloned repository must not be able to set goes to the user's home folder. */
export function recordRoute(project: Project, run: OpenRun, route: Route, notify: (text: string) => void): void {
  const recorded: Recorded = { ...pick(route, recordSchema.shape), needs: Object.keys(pick(route, ADDRESS)) };
  run.append({ type: "record", key: "route", value: recorded });
  run.append({
    type: "record",
    key: "flags",
    value: argumentsOf({
      backend: route.backend ?? route.fallback,
      model: route.model,
      ...pick(ADDRESS, pick(route, ADDRESS)),
    }),
  });
  try {
    saveUserNote(project, run.folder, pick(route, { ...privateInput, backend: 1, trusted: 1 }));
  } catch {
    notify(`${project.home} cannot be written, so "moot resume" will need this command's backend flags again.`);
  }
}
