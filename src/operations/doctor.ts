import * as z from "zod";
import type { Readiness } from "../backends/contract.ts";
import { BACKENDS, probeBackend } from "../backends/open.ts";
import { checkCatalog, checkConfig, configuredAgents, type DoctorCheck } from "../catalog/checks.ts";
import { loadConfig } from "../catalog/config.ts";
import { tryLoad } from "../catalog/search-paths.ts";
import { parseDefinition } from "../kinds/poll/definition.ts";
import { findProgram } from "../process/find.ts";
import { type Block, heading, list, paragraph, table } from "../render/doc.ts";
import { backendEnv, type Context, type Result } from "../runner/context.ts";
import { backendName, newRunOptions, type RunOptions } from "../runner/run-options.ts";
import { choicesOf, fallbackFor, targetOf } from "../runner/targets.ts";
import { type Config, mergeConfig } from "../spec/config.ts";
import { option, someText } from "../spec/option.ts";
import { shellWord } from "../text/escape.ts";
import { count } from "../text/words.ts";
import { operation } from "./operation.ts";

export interface DoctorResult extends Result {
  status: "ready" | "not-ready";
  /** What answers a run that names no backend. */
  defaultBackend: string;
  checks: DoctorCheck[];
}

type Probed = Readiness & { name: string };

/** The backends that the flags, the config or its council's agents name. */
function namedBackends(runOptions: RunOptions, config: Config, context: Context): string[] {
  const chosen = choicesOf(runOptions).flatMap(({ name }) => name ?? []);
  const agents = tryLoad(() => configuredAgents(context, config)).value ?? [];
  const pinned = agents.flatMap(({ harness, backend }) => harness ?? (chosen.length ? [] : (backend ?? [])));
  return [...chosen, ...pinned];
}

/** Every backend, but for those that need settings or a server of which there is no sign. */
function likelyBackends({ user }: Config, { env, dir }: Context): string[] {
  const signs: Record<string, unknown> = {
    queue: false,
    command: user.command,
    ollama: env.OLLAMA_BASE_URL || findProgram("ollama", env, dir),
  };
  return [...BACKENDS.filter((name) => !(name in signs) || signs[name]), ...Object.keys(user.endpoints ?? {})];
}

async function probe(name: string, runOptions: RunOptions, { user }: Config, context: Context): Promise<Probed> {
  const model = choicesOf(runOptions).find((choice) => choice.name === name)?.model;
  const { value: target, problem = "" } = tryLoad(() => targetOf(name, model, {}, user));
  return { name, ...(target ? await probeBackend(target, backendEnv(context)) : { ready: false, detail: problem }) };
}

/** With no backend needed, any that is ready will do. With none ready, the two defaults are what to fix. */
function checkBackends(probed: Probed[], named: string[]): DoctorCheck[] {
  const needed = named.length || probed.some(({ ready }) => ready) ? named : ["claude", "local"];
  return probed.map(({ name, ready, detail, fix }) => {
    const unusable = needed.includes(name) ? "fail" : "off";
    return { area: "backend", name, state: ready ? "ok" : unusable, detail, fix };
  });
}

function nextCommand(checks: DoctorCheck[], wanted: string, byDefault: boolean): string {
  const failed = checks.filter(({ state }) => state === "fail");
  if (failed.length) return failed.find(({ fix }) => fix)?.fix ?? "moot doctor";
  const ready = checks.filter(({ area, state }) => area === "backend" && state === "ok").map(({ name }) => name);
  const backend = ready.includes(wanted) ? wanted : (ready[0] ?? wanted);
  const flag = byDefault && backend === wanted ? "" : ` --backend ${shellWord(backend)}`;
  return `moot run 1 "Should we add a free tier?" --preset product-triad${flag}`;
}

function view({ status, checks, defaultBackend }: DoctorResult): Block[] {
  const label = ({ area, name }: DoctorCheck) => (area === name || area === "backend" ? name : `${area}/${name}`);
  const rows = checks.map((check) => [check.state, label(check), check.detail]);
  const fixes = (state: string, title: string): Block[] => {
    const items = checks.flatMap((check) => (check.state === state && check.fix ? `${check.name}: ${check.fix}` : []));
    return items.length ? [heading(2, title), list(items)] : [];
  };
  const failed = checks.filter(({ state }) => state === "fail").length;
  const verdict = status === "ready" ? "Ready." : `Not ready: ${count(failed, "check")} failed.`;
  return [
    table(["State", "Check", "Detail"], rows),
    ...fixes("off", "To add a backend"),
    ...fixes("fail", "To fix"),
    paragraph(`${verdict} A run that names no backend uses ${defaultBackend}.`),
  ];
}

export const doctor = operation({
  summary: "say which models are ready, and check your settings",
  example: "doctor --backend codex",
  section: "start",
  tool: "moot_look",
  isRepeatable: true,
  input: z.strictObject({
    backend: option(z.array(someText), "<names>", "fail unless these backends, as NAME or NAME:MODEL, are ready", {
      isList: true,
    }),
  }),
  async run(flags, context): Promise<DoctorResult> {
    const { value: config = mergeConfig([], {}), problem } = tryLoad(() => loadConfig(context));
    const runOptions = newRunOptions(flags, config);
    const named = namedBackends(runOptions, config, context);
    const names = new Set([...named, ...likelyBackends(config, context)]);
    const probed = await Promise.all([...names].map((name) => probe(name, runOptions, config, context)));
    const claude = probed.find(({ name }) => name === "claude");
    const defaultBackend = config.backend ?? fallbackFor(claude);
    const checks: DoctorCheck[] = problem
      ? [{ area: "config", name: "config", state: "fail", detail: problem }]
      : await checkConfig(context, config);
    checks.push(
      ...checkCatalog(context, "agents", parseDefinition),
      ...checkCatalog(context, "presets", parseDefinition),
      ...checkBackends(probed, named.length || defaultBackend !== "claude" ? named : ["claude"]),
    );
    const status = checks.some(({ state }) => state === "fail") ? "not-ready" : "ready";
    const wanted = backendName(flags.backend?.[0] ?? defaultBackend);
    return { status, defaultBackend, checks, next: nextCommand(checks, wanted, !flags.backend) };
  },
  view,
  exitCode: ({ status }) => (status === "ready" ? 0 : 1),
});
