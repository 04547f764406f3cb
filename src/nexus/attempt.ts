import fs from "node:fs";
import path from "node:path";
import { MootError } from "../error.ts";
import type { Env } from "../process/find.ts";
import { inScope, type Task } from "../spec/nexus-plan.ts";
import type { Answered } from "./by-hand.ts";
import { runCommand, setupEnvironment } from "./commands.ts";
import { type Finding, naming } from "./finding.ts";
import { waysOut } from "./links.ts";
import type { Capture, Mirror, Snapshot } from "./mirror.ts";
import { alteredScripts, examine, runChecks } from "./review.ts";
import { applyStaged, stage } from "./staging.ts";
import type { Change, Step, TaskState } from "./state.ts";
import type { OpenNexus } from "./store.ts";
import { resetWorktree, type Worktree } from "./worktree.ts";

/** One request for a task's work. */
export interface Assignment {
  task: Task;
  /** What was wrong with the attempt before. */
  findings: readonly Finding[];
  /** Gives a clean folder to work in. It is to be called before each call to the agent. */
  prepare(): Promise<string>;
}

/** Puts an agent to work. A `fault` means that no reply came. */
export type Ask = (assignment: Assignment) => Promise<Answered | { fault: string }>;

export interface Shop {
  nexus: OpenNexus;
  mirror: Mirror;
  ask: Ask;
  env: Env;
  signal?: AbortSignal;
}

/** The user's files when an attempt began, and the worktree's once `setup` had run. */
interface Outset {
  snapshot: Snapshot;
  base: Capture;
}

const stagingOf = ({ folder }: OpenNexus, task: Task): string => path.join(folder, `staged.${task.id}`);

async function prepare({ nexus, mirror, env, signal }: Shop, worktree: Worktree, task: Task): Promise<Outset> {
  const snapshot = await mirror.snapshot();
  const { prefix } = mirror.repository;
  const files = snapshot.files.filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length));
  const [obstacle] = [...alteredScripts(nexus.dir, nexus.scripts), ...waysOut(nexus.dir, task, files)];
  if (obstacle) throw new MootError("refused", obstacle.message);
  await resetWorktree(mirror, worktree, snapshot);
  const setup = task.setup ?? nexus.plan.setup;
  if (!setup) return { snapshot, base: snapshot };
  const failure = await runCommand("The setup", setup, { dir: worktree.dir, env: setupEnvironment(env), signal });
  if (failure) throw new MootError("refused", `${failure.message}\n${failure.output}`.trim());
  return { snapshot, base: await mirror.capture(worktree) };
}

/** Keeps the work in a file that `git apply` takes. Gives its path in the project. */
async function keepPatch(
  { nexus, mirror }: Shop,
  one: TaskState,
  from: string,
  to: string,
): Promise<string | undefined> {
  if (from === to) return undefined;
  const file = path.join(nexus.folder, `${one.task.id}.${one.attempts}.patch`);
  await mirror.git(["diff-tree", "-r", "--patch", "--binary", `--output=${file}`, from, to]);
  return path.relative(nexus.dir, file).replaceAll(path.sep, "/");
}

/** The task's changes as the checks left them, each against the user's own file. The rest of what ran is dropped. */
async function deliverable({ mirror }: Shop, task: Task, { snapshot, base }: Outset, tree: string): Promise<Change[]> {
  const own = new Set((await mirror.changes(base.tree, tree)).map(({ path: name }) => name));
  return (await mirror.changes(snapshot.tree, tree)).filter(({ path: name }) => own.has(name) && inScope(task, name));
}

function ignoredWork({ mirror }: Shop, task: Task, { snapshot, base }: Outset, work: Capture): string[] {
  const installed = new Set(base === snapshot ? [] : base.ignored);
  const written = work.ignored.filter((name) => !installed.has(name)).map((name) => mirror.fromProject(name));
  return written.filter((name) => inScope(task, name));
}

async function judge(
  shop: Shop,
  worktree: Worktree,
  one: TaskState,
  outset: Outset,
  answered: Answered,
): Promise<Step> {
  const { nexus, mirror, env, signal } = shop;
  const { task } = one;
  const { dir } = worktree;
  const work = await mirror.capture(worktree);
  const patch = await keepPatch(shop, one, outset.base.tree, work.tree);
  const changes = await mirror.changes(outset.base.tree, work.tree);
  const strays = changes.map(({ path: name }) => name).filter((name) => !inScope(task, name));
  const inspect = (list: Change[]): Finding[] =>
    examine(dir, { task, changed: list.map(({ path: name }) => name), strays }, nexus.scripts);
  const faults = inspect(changes);
  const findings = [
    ...(faults.length > 0 ? faults : await runChecks({ dir, env, signal }, task)),
    ...answered.findings,
  ];
  if (signal?.aborted && findings.length > 0)
    return { type: "interrupted", task: task.id, reason: "interrupted", patch };
  if (findings.length > 0) return { type: "rejected", task: task.id, findings, patch };
  const tree = task.checks.length > 0 ? await mirror.refresh(worktree) : work.tree;
  const staged =
    tree === work.tree && outset.base === outset.snapshot ? changes : await deliverable(shop, task, outset, tree);
  const late = inspect(staged);
  if (late.length > 0) return { type: "rejected", task: task.id, findings: late, patch };
  stage(stagingOf(nexus, task), dir, staged);
  const ignored = ignoredWork(shop, task, outset, work);
  return { type: "verified", task: task.id, reply: answered.reply, by: answered.by, staged, ignored, patch };
}

/** One attempt in a worktree, up to its verdict. The user's files are not touched. */
export async function attempt(shop: Shop, worktree: Worktree, one: TaskState): Promise<void> {
  const { nexus, mirror, ask } = shop;
  const { task, findings } = one;
  let outset: Outset | undefined;
  nexus.append({ type: "started", task: task.id, unattended: true });
  const answered = await ask({
    task,
    findings,
    async prepare() {
      outset = await prepare(shop, worktree, task);
      return worktree.dir;
    },
  });
  if (outset && !("fault" in answered)) return nexus.append(await judge(shop, worktree, one, outset, answered));
  const patch = outset && (await keepPatch(shop, one, outset.base.tree, (await mirror.capture(worktree)).tree));
  nexus.append({ type: "interrupted", task: task.id, reason: "fault" in answered ? answered.fault : "", patch });
}

/** Moves verified work into the project. After a kill it does only what is left. */
export function deliver(nexus: OpenNexus, { task, staged = [] }: TaskState): void {
  const staging = stagingOf(nexus, task);
  if (!fs.existsSync(staging)) {
    nexus.append({ type: "interrupted", task: task.id, reason: "Its staged work is gone." });
    return;
  }
  const conflicts = applyStaged(staging, nexus.dir, staged);
  const findings = naming(conflicts, (list) => `Not applied, since you changed these files meanwhile: ${list}.`);
  nexus.append(
    findings.length > 0
      ? { type: "rejected", task: task.id, findings, final: true }
      : { type: "accepted", task: task.id },
  );
  fs.rmSync(staging, { recursive: true });
}
