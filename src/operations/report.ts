import path from "node:path";
import * as z from "zod";
import { provenanceOf } from "../engine/provenance.ts";
import { MootError } from "../error.ts";
import { kindOf, readRun } from "../kinds/index.ts";
import { renderPage } from "../render/page.ts";
import type { Context, Result } from "../runner/context.ts";
import { parseInput } from "../spec/problems.ts";
import { writeAtomic } from "../store/files.ts";
import { nextToFinish } from "../store/next-command.ts";
import { writeOutput } from "../store/outputs.ts";
import { runName } from "../store/runs.ts";
import { shellWord } from "../text/escape.ts";

export const reportInput = z.strictObject({
  run: runName,
  out: z.string().min(1).optional().describe("The .html file to write, in place of report.html in the run's folder."),
});

export interface ReportResult extends Result {
  status: "reported";
  run: string;
  /** The HTML file. */
  path: string;
  disclosure: string;
  finding: string;
  /** False while answers are still owed. */
  finished: boolean;
}

function openCommand(file: string): string {
  if (process.platform === "win32") return `start "" "${file}"`;
  return `${process.platform === "darwin" ? "open" : "xdg-open"} ${shellWord(file)}`;
}

/** Writes one self-contained HTML page about whatever the run has. */
export async function report(input: z.input<typeof reportInput>, context: Context): Promise<ReportResult> {
  const { run: typed, out } = parseInput(reportInput, input);
  if (out && !/\.html?$/i.test(out))
    throw new MootError("invalid-input", `--out ${out} must end in .html, as in --out report.html.`);
  const run = readRun(context, typed);
  const { study, state } = run;
  const kind = kindOf(study.manifest);
  const results = await kind.results();
  const content = results.report(results.summarize(study, state), study, state);
  const finish = nextToFinish(run);
  const isFinished = !finish;
  const page = renderPage({ ...content, label: kind.label, study, provenance: provenanceOf(study, state), isFinished });
  const file = await writeOutput(context, out, path.join(run.folder, "report.html"), (to) => writeAtomic(to, page));
  return {
    status: "reported",
    run: study.manifest.id,
    path: file,
    disclosure: study.definition.disclosure,
    finding: content.finding,
    finished: isFinished,
    next: finish ?? openCommand(file),
  };
}
