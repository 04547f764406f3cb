import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { layoutProvenance, type Provenance, provenanceOf } from "../engine/provenance.ts";
import { isPoll, type Study } from "../engine/study.ts";
import type { Council } from "../kinds/council/definition.ts";
import type { Synthesis } from "../kinds/council/synthesis.ts";
import type { Tally } from "../kinds/poll/tally/tally.ts";
import { type Block, renderMarkdown } from "../render/doc.ts";
import type { Context, Result } from "../runner/context.ts";
import { parseInput } from "../spec/problems.ts";
import type { Run } from "../store/answer-files.ts";
import { prettyJson, writeAtomic } from "../store/files.ts";
import { nextToFinish, runName } from "../store/next-command.ts";
import { writeOutput } from "../store/outputs.ts";
import { readRun } from "../store/run.ts";

export const tallyInput = z.strictObject({
  run: runName,
  out: z
    .string()
    .min(1)
    .optional()
    .describe("Also write the result to this file: JSON if it ends in .json, else Markdown."),
});

/** What a run has come to: a tally, or a council's synthesis. */
export interface Conclusion {
  tally?: Tally;
  synthesis?: Synthesis;
  provenance?: Provenance;
  /** With `--fail-on`. */
  gate?: "pass" | "blocked" | "undecided";
  /** The Markdown file. */
  path: string;
}

export interface TallyResult extends Result, Conclusion {
  status: "tallied" | "blocked" | "incomplete";
  run: string;
  /** False while answers are still owed. `next` is then the command that gets them. */
  complete: boolean;
}

type Counted = Omit<Conclusion, "path">;

/** Counts whatever the run has, without writing. Each kind's arithmetic is loaded only for that kind. */
export async function countRun({ study, state }: Run): Promise<Counted> {
  if (isPoll(study)) return { tally: (await import("../kinds/poll/tally/tally.ts")).computeTally(study, state) };
  const council = study as Study<Council>;
  const [{ synthesize }, { gate }] = await Promise.all([
    import("../kinds/council/synthesis.ts"),
    import("../kinds/council/gate.ts"),
  ]);
  return { synthesis: synthesize(council, state), provenance: provenanceOf(study, state), gate: gate(council, state) };
}

/** `brief` suits a terminal. */
export async function layoutConclusion(
  { tally: counts, synthesis, provenance }: Counted,
  brief = true,
): Promise<Block[]> {
  if (counts) return (await import("../kinds/poll/view/tally.ts")).layoutTally(counts);
  const { layoutSynthesis } = await import("../kinds/council/view.ts");
  return [
    ...(synthesis ? layoutSynthesis(synthesis, { brief }) : []),
    ...(provenance ? layoutProvenance(provenance) : []),
  ];
}

/** Counts whatever the run has, and writes the result into its folder. */
export async function conclude(run: Run): Promise<Conclusion> {
  const counted = await countRun(run);
  // Tokens and cost stay out of a synthesis's files, which are the same bytes for the same answers.
  const blocks = await layoutConclusion({ ...counted, provenance: undefined }, false);
  const stem = path.join(run.folder, counted.tally ? "tally" : "synthesis");
  writeAtomic(`${stem}.json`, prettyJson(counted.tally ?? counted.synthesis));
  writeAtomic(`${stem}.md`, renderMarkdown(blocks));
  return { ...counted, path: `${stem}.md` };
}

/** A gate that has not passed decides the status, so that it can never exit 0. */
export const gateStatus = ({ gate }: Conclusion): "blocked" | "incomplete" | undefined =>
  gate === "blocked" ? gate : gate === "undecided" ? "incomplete" : undefined;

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
