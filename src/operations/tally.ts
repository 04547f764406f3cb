import fs from "node:fs";
import * as z from "zod";
import type { Conclusion } from "../kinds/conclude.ts";
import { conclude, gateStatus } from "../kinds/conclude.ts";
import { readRun } from "../kinds/index.ts";
import type { Context, Result } from "../runner/context.ts";
import { parseInput } from "../spec/problems.ts";
import { writeAtomic } from "../store/files.ts";
import { nextToFinish } from "../store/next-command.ts";
import { writeOutput } from "../store/outputs.ts";
import { runName } from "../store/runs.ts";

export const tallyInput = z.strictObject({
  run: runName,
  out: z
    .string()
    .min(1)
    .optional()
    .describe("Also write the result to this file: JSON if it ends in .json, else Markdown."),
});

export type TallyResult = Result &
  Conclusion & {
    status: "tallied" | "blocked" | "incomplete";
    run: string;
    /** False while answers are still owed. `next` is then the command that gets them. */
    complete: boolean;
  };

/** Counts the valid answers. For a council, the result is its synthesis. */
export async function tally(input: z.input<typeof tallyInput>, context: Context): Promise<TallyResult> {
  const { run: typed, out } = parseInput(tallyInput, input);
  const run = readRun(context, typed);
  const { id } = run.study.manifest;
  const conclusion = await conclude(run);
  if (out) {
    const text = fs.readFileSync(conclusion.path.replace(/md$/, /\.json$/i.test(out) ? "json" : "md"), "utf8");
    conclusion.path = await writeOutput(context, out, conclusion.path, (file) => writeAtomic(file, text));
  }
  const finish = nextToFinish(run);
  const status = gateStatus(conclusion) ?? "tallied";
  return { status, run: id, complete: !finish, ...conclusion, next: finish ?? `moot report ${id}` };
}
