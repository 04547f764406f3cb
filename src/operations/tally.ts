import fs from "node:fs";
import * as z from "zod";
import { type Conclusion, conclude, factsOf, gateStatus, type RunFacts, viewConclusion } from "../kinds/conclude.ts";
import { readRun } from "../kinds/index.ts";
import type { Result } from "../runner/context.ts";
import { option, someText } from "../spec/option.ts";
import { writeAtomic } from "../store/files.ts";
import { nextToFinish } from "../store/next-command.ts";
import { writeOutput } from "../store/outputs.ts";
import { runName } from "../store/runs.ts";
import { operation } from "./operation.ts";

export type TallyResult = Result &
  RunFacts &
  Conclusion & {
    status: "tallied" | "blocked" | "incomplete";
    /** False while answers are still owed. `next` is then the command that gets them. */
    complete: boolean;
  };

export const cutOptions = {
  by: option(z.array(someText).max(5), "<field>", "group by a trait or a vote; age:30,45 makes bands of a number"),
  where: option(
    z.array(someText).max(10),
    "<field=value>",
    'count only these cards, as in plan=Pro,Team, age=30-44 or "age>=65"',
  ),
};

export const tally = operation({
  summary: "show a run's result",
  example: "tally latest",
  section: "read",
  tool: "moot_result",
  isRepeatable: true,
  input: z.strictObject({
    run: runName,
    ...cutOptions,
    out: option(someText, "<file>", "also write it here: JSON if it ends in .json, else Markdown"),
  }),
  async run({ run: typed, out, by = [], where = [] }, context): Promise<TallyResult> {
    const run = readRun(context, typed);
    const { id } = run.study.manifest;
    const conclusion = await conclude(run, context, by.length + where.length ? { by, where } : undefined);
    if (out) {
      const text = fs.readFileSync(conclusion.path.replace(/md$/, /\.json$/i.test(out) ? "json" : "md"), "utf8");
      conclusion.path = await writeOutput(context, out, conclusion.path, (file) => writeAtomic(file, text));
    }
    const finish = nextToFinish(run);
    const status = gateStatus(conclusion) ?? "tallied";
    return { status, ...factsOf(run, context), complete: !finish, ...conclusion, next: finish ?? `moot report ${id}` };
  },
  view: (result, context) => viewConclusion(result, context),
});
