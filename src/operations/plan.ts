import path from "node:path";
import * as z from "zod";
import { fanoutOf, jobsByUnit, planOf } from "../kinds/fanout/tasks.ts";
import { readRun } from "../kinds/index.ts";
import type { Context, Result } from "../runner/context.ts";
import { renderPlan } from "../spec/nexus-plan.ts";
import { parseInput } from "../spec/problems.ts";
import { writeBriefFiles } from "../store/answer-files.ts";
import { writeAtomic } from "../store/files.ts";
import { writeOutput } from "../store/outputs.ts";
import { runName } from "../store/runs.ts";
import { shellWord } from "../text/escape.ts";

export const planInput = z.strictObject({
  run: runName,
  out: z.string().min(1).optional().describe("Where to write the plan; by default, in the run's folder."),
});

export interface PlanResult extends Result {
  status: "planned";
  run: string;
  tasks: number;
  path: string;
}

/** Exports a fan-out as a Nexus plan: one task for each unit, with its scope, its brief and its checks. */
export async function plan(input: z.input<typeof planInput>, context: Context): Promise<PlanResult> {
  const options = parseInput(planInput, input);
  const run = readRun(context, options.run, { peek: true });
  const text = renderPlan(planOf(fanoutOf(run)));
  const jobs = [...jobsByUnit(run).values()];
  const usual = path.join(run.folder, "nexus-plan.json");
  const file = await writeOutput(context, options.out, usual, (to) => writeAtomic(to, text));
  writeBriefFiles(run, jobs);
  const next = `moot nexus create --plan ${shellWord(path.relative(context.dir, file))}`;
  return { status: "planned", run: run.study.manifest.id, tasks: jobs.length, path: file, next };
}
