import fs from "node:fs";
import path from "node:path";
import { refuseProblems } from "../../error.ts";
import { type Env, withoutVariables } from "../../process/find.ts";
import { type ProcessResult, runProcess } from "../../process/run.ts";
import type { CommandSpec } from "../../spec/check.ts";
import { executionCommand, inScope, type Plan, resourcesOf } from "../../spec/nexus-plan.ts";
import { shellWord } from "../../text/escape.ts";
import { contentId } from "../workspace/fingerprint.ts";
import { lstat, withoutGitState } from "../workspace/listing.ts";
import type { CheckFinding } from "./finding.ts";
import { linksAlong } from "./links.ts";

const TIMEOUT_MS = 600_000;
export const OUTPUT_BYTES = 4000;
const INTERPRETER = /^(node|tsx|bun|python[\d.]*|ruby|perl|php|(ba|z|da)?sh|pwsh)(\.exe)?$/;
/** Programs that take their commands from a file that no argument names. */
const COMMAND_FILES = new Map(
  Object.entries({ npm: "package.json", pnpm: "package.json", yarn: "package.json", make: "Makefile" }),
);
/** `setup` installs these afresh in each worktree. */
const INSTALLED = /(^|\/)(node_modules|\.?venv)\//;
/** A check runs code that an agent wrote, so it gets what finds the tools and no key. */
const CHECK_VARIABLES =
  /^(\w*PATH|PATHEXT|(\w+_)?HOME|\w+_ROOT|GOROOT|USER(NAME|PROFILE)?|LANG|LC_\w+|TZ|CI|TMPDIR|TE?MP|VIRTUAL_ENV|CONDA_PREFIX|SYSTEMROOT|COMSPEC|(LOCAL)?APPDATA)$/i;
const MODEL_VARIABLES = /^(ANTHROPIC|OPENAI|CLAUDE|CODEX)_|_API_KEY$/i;

export const checkEnvironment = (env: Env): Env =>
  Object.fromEntries(Object.entries(withoutGitState(env)).filter(([name]) => CHECK_VARIABLES.test(name)));

/** `setup` runs before any agent has written, and needs the user's registry and proxy settings. */
export const setupEnvironment = (env: Env): Env => withoutVariables(withoutGitState(env), MODEL_VARIABLES);

export const commandLine = ({ command, args, cwd = "." }: CommandSpec): string =>
  [command, ...args].map(shellWord).join(" ") + (cwd === "." ? "" : ` (in ${cwd})`);

export function commandsOf({ setup, tasks }: Plan): CommandSpec[] {
  return tasks.flatMap((task) => {
    const program = task.execution ? executionCommand(task.execution) : [];
    return [task.setup ?? setup ?? [], program, task.checks].flat();
  });
}

function projectPath(dir: string, { cwd = "." }: CommandSpec, word: string): string {
  return path.relative(dir, path.resolve(dir, cwd, word)).replaceAll(path.sep, "/");
}

/** The file that a command runs, where that can be told. */
function programOf(dir: string, spec: CommandSpec): string | undefined {
  const { command, args } = spec;
  const ownPath = command.includes("/") ? command : undefined;
  const word = INTERPRETER.test(path.basename(command)) ? args[0] : ownPath;
  return word && !word.startsWith("-") ? projectPath(dir, spec, word) : undefined;
}

/** The project's files, outside every scope, that a command names. */
function scriptsOf(dir: string, plan: Plan, spec: CommandSpec): string[] {
  const args = spec.args.map((word) => word.replace(/^--\S+?=/, ""));
  return [spec.command, COMMAND_FILES.get(spec.command) ?? "", ...args]
    .map((word) => projectPath(dir, spec, word))
    .filter((name) => !/^\.\.(\/|$)/.test(name) && !INSTALLED.test(name))
    .filter((name) => lstat(path.join(dir, name))?.isDirectory() === false)
    .filter((name) => !plan.tasks.some((task) => inScope(task, name)));
}

/** The hash of a script's content, through any link. Empty if there is no such file. */
export function scriptHash(dir: string, name: string): string {
  const file = path.join(dir, name);
  return fs.existsSync(file) ? (contentId(fs.realpathSync(file)) ?? "") : "";
}

/** No task may be able to rewrite what judges it. */
function scopeProblem({ tasks }: Plan, name: string | undefined, subject: string): string | undefined {
  const owner = tasks.find((task) => name && inScope(task, name));
  return owner && `${subject} lies in the scope of ${owner.id}, which could rewrite it. Move it out of every scope.`;
}

function scriptProblem(dir: string, plan: Plan, spec: CommandSpec): string | undefined {
  const program = programOf(dir, spec);
  return scopeProblem(plan, program, `The script ${program} of "${commandLine(spec)}"`);
}

function resourceProblem(dir: string, plan: Plan, name: string): string | undefined {
  const subject = `The resource ${name}`;
  const rewritable = scopeProblem(plan, name, subject);
  if (rewritable) return rewritable;
  if (linksAlong(dir, name).length > 0) return `${subject} is reached through a link. Use its real path.`;
  if (!lstat(path.join(dir, name))?.isFile()) return `${subject} is not a file. Create it, or remove it from the plan.`;
  return undefined;
}

/** By path, the hash of each resource, and of each script that the plan's commands use. */
export function pinScripts(dir: string, plan: Plan): Record<string, string> {
  const commands = [...new Map(commandsOf(plan).map((spec) => [commandLine(spec), spec])).values()];
  refuseProblems(commands.flatMap((spec) => scriptProblem(dir, plan, spec) ?? []));
  const resources = [...new Set(plan.tasks.flatMap(resourcesOf))];
  refuseProblems(resources.flatMap((name) => resourceProblem(dir, plan, name) ?? []));
  const scripts = new Set([...commands.flatMap((spec) => scriptsOf(dir, plan, spec)), ...resources]);
  return Object.fromEntries([...scripts].map((name) => [name, scriptHash(dir, name)]));
}

export interface CommandEnv {
  dir: string;
  env: Env;
  signal?: AbortSignal;
}

/** Runs a command in a project folder, without a shell. A finding if it fails. */
export async function runCommand(
  label: string,
  spec: CommandSpec,
  where: CommandEnv,
): Promise<CheckFinding | undefined> {
  const { dir, env, signal } = where;
  const { command, args, timeoutMs = TIMEOUT_MS } = spec;
  const limits = { timeoutMs, maxOutputBytes: OUTPUT_BYTES, overflow: "keep-end" } as const;
  const ran = await runProcess({ command, args, cwd: path.join(dir, spec.cwd ?? "."), env, signal, ...limits });
  return failureOf(label, { ...spec, timeoutMs }, ran);
}

export function failureOf(label: string, spec: CommandSpec, ran: ProcessResult): CheckFinding | undefined {
  if (ran.exitCode === 0) return undefined;
  const endings: Partial<Record<typeof ran.end, string>> = {
    exited: `exited with ${ran.exitCode}`,
    timeout: `was stopped after ${spec.timeoutMs} ms`,
    overflow: "printed more than outputLimitBytes allows",
    killed: "was killed",
    aborted: "was interrupted",
  };
  const tails = [ran.stdout, ran.stderr].map((text) => text.trim().slice(-OUTPUT_BYTES));
  const output = tails.filter(Boolean).join("\n");
  const ending = endings[ran.end];
  const message = `${label} failed: ${commandLine(spec)} ${ending ?? "could not start"}.`;
  return ending ? { message, output } : { message, output, notStarted: true };
}
