import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import type { Backend } from "../src/backends/contract.ts";
import { nexusCreate } from "../src/operations/nexus-create.ts";
import { nexusRun } from "../src/operations/nexus-run.ts";
import { nexusAccept, nexusRecord, nexusStart, nexusVerify } from "../src/operations/nexus-task.ts";
import { git } from "../src/process/git.ts";
import type { Context } from "../src/runner/context.ts";

export interface NexusOptions {
  tasks?: number;
  files?: number;
  /** How many worktrees are filled. */
  parallel?: number;
}

/** The agent answers at once and the check does nothing, so all of the time is Moot's. */
export interface NexusFigures extends Required<NexusOptions> {
  unattendedSecondsPerTask: number;
  /** The four steps together, without the start of a process for each. */
  byHandSecondsPerTask: number;
}

function write(dir: string, name: string, text: string): void {
  fs.mkdirSync(path.dirname(path.join(dir, name)), { recursive: true });
  fs.writeFileSync(path.join(dir, name), text);
}

const instantAgent: Backend = {
  name: "instant",
  tools: true,
  async call({ brief, workspace }) {
    write(workspace?.dir ?? "", /Edit (\S+)/.exec(brief.own)?.[1] ?? "", "edited unattended\n");
    return { text: '{"done":true,"summary":"Edited."}' };
  },
};

/** A committed repository of 2 kB files, 50 to a folder, with a plan that gives each task one file. */
async function seed({ dir, env }: Context, { tasks, files, parallel }: Required<NexusOptions>): Promise<string[]> {
  const names = Array.from({ length: files }, (_, i) => `src/m${i % Math.ceil(files / 50)}/f${i}.txt`);
  for (const name of names) write(dir, name, `${name}\n`.repeat(120));
  const checks = [{ id: "nothing", command: "git", args: ["--version"] }];
  const list = names.slice(0, tasks).map((scope, i) => ({ id: `t${i}`, objective: `Edit ${scope}`, scope, checks }));
  write(dir, "plan.json", JSON.stringify({ id: "bench", maxParallel: parallel, tasks: list }));
  const commit = ["-c", "user.name=bench", "-c", "user.email=bench@localhost", "commit", "-qm", "files"];
  for (const args of [["init", "-q"], ["add", "-A"], commit]) await git(args, { cwd: dir, env });
  return names.slice(0, tasks);
}

async function seconds(context: Context, work: (run: string) => Promise<void>): Promise<number> {
  const began = performance.now();
  await work((await nexusCreate({ plan: "plan.json", approved: true }, context)).run);
  return (performance.now() - began) / 1000;
}

export async function benchNexus({
  tasks = 50,
  files = 5000,
  parallel = 10,
}: NexusOptions = {}): Promise<NexusFigures> {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "moot-bench-")));
  const env = { PATH: process.env.PATH, HOME: home };
  const context = { dir: path.join(home, "project"), home, env, backend: instantAgent };
  try {
    const scopes = await seed(context, { tasks, files, parallel });
    const unattended = await seconds(context, async (run) => {
      const { status } = await nexusRun({ run, approved: true, concurrency: parallel }, context);
      if (status !== "complete") throw new Error(`The unattended run ended ${status}.`);
    });
    const byHand = await seconds(context, async (run) => {
      for (const [i, scope] of scopes.entries()) {
        await nexusStart({ run, task: `t${i}` }, context);
        write(context.dir, scope, "edited by hand\n");
        for (const step of [nexusRecord, nexusVerify, nexusAccept]) await step({ run, task: `t${i}` }, context);
      }
    });
    return {
      tasks,
      files,
      parallel,
      unattendedSecondsPerTask: unattended / tasks,
      byHandSecondsPerTask: byHand / tasks,
    };
  } finally {
    await fs.promises.rm(home, { recursive: true, force: true });
  }
}
