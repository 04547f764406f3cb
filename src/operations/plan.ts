import path from "node:path";
import * as z from "zod";
import { fanoutOf, jobsByUnit, planOf } from "../kinds/fanout/tasks.ts";
import { readRun } from "../kinds/index.ts";
import type { Result } from "../runner/context.ts";
import { renderPlan } from "../spec/nexus-plan.ts";
import { option, someText } from "../spec/option.ts";
import { writeBriefFiles } from "../store/answer-files.ts";
import { writeAtomic } from "../store/files.ts";
import { writeOutput } from "../store/outputs.ts";
import { runName } from "../store/runs.ts";
import { shellWord } from "../text/escape.ts";
import { count } from "../text/words.ts";
import { operation } from "./operation.ts";

export interface PlanResult extends Result {
  status: "planned";
  run: string;
  tasks: number;
  path: string;
}

export const plan = operation({
  summary: "export a fan-out as a Nexus plan",
  example: "plan latest --out plan.json",
  section: "edit",
  tool: "moot_nexus",
  isRepeatable: true,
  input: z.strictObject({
    run: runName,
    out: option(someText, "<file>", "where to write it (default: in the run's folder)"),
  }),
  async run(options, context): Promise<PlanResult> {
    const run = readRun(context, options.run, { peek: true });
    const text = renderPlan(planOf(fanoutOf(run)));
    const jobs = [...jobsByUnit(run).values()];
    const usual = path.join(run.folder, "nexus-plan.json");
    const file = await writeOutput(context, options.out, usual, (to) => writeAtomic(to, text));
    writeBriefFiles(run, jobs);
    const next = `moot nexus create --plan ${shellWord(path.relative(context.dir, file))}`;
    return { status: "planned", run: run.study.manifest.id, tasks: jobs.length, path: file, next };
  },
  view: ({ run, tasks, path }) => `${run}: a plan of ${count(tasks, "task")}.\n${path}`,
});
