import path from "node:path";
import { type JobAnswer, jobAnswers } from "../engine/job-answers.ts";
import type { RunView } from "../engine/procedure.ts";
import { renderMarkdown, renderTerminal } from "../render/text.ts";
import type { Context } from "../runner/context.ts";
import type { Cut } from "../spec/cut.ts";
import { invalidInput } from "../spec/source.ts";
import { prettyJsonPieces, writeAtomic } from "../store/files.ts";
import { loadManifest } from "../store/frozen.ts";
import type { Run } from "../store/open-run.ts";
import type { Project } from "../store/project.ts";
import { runFolder } from "../store/runs.ts";
import { type KindName, kindOf, type RunSummary } from "./index.ts";
import type { BaseSummary, Results } from "./kind.ts";

export type Conclusion = RunSummary & {
  /** The Markdown file. */
  path: string;
};

/** What a result says of its run, whatever the kind. */
export interface RunFacts {
  run: string;
  kind: KindName;
  /** Only in the library. */
  answers?: JobAnswer[];
}

export function factsOf(run: RunView, { wantsAnswers }: Context): RunFacts {
  const { id, kind } = run.study.manifest;
  const facts = { run: id, kind: kind as KindName };
  return wantsAnswers ? { ...facts, answers: [...jobAnswers(run)] } : facts;
}

export function summaryOf(results: Results, { study, state }: Pick<Run, "study" | "state">, cut?: Cut): BaseSummary {
  const summary = cut ? results.cut?.(study, state, cut) : results.summarize(study, state);
  if (summary) return summary;
  throw invalidInput(`--by and --where do not apply to this ${study.manifest.kind}. Leave them out.`);
}

/** Sums up whatever the run has, and writes the result into its folder. A cut is written beside the whole. */
export async function conclude({ folder, study, state }: Run, project: Project, cut?: Cut): Promise<Conclusion> {
  const kind = kindOf(study.manifest);
  const results = await kind.results();
  const { view, keep } = results;
  const summary = summaryOf(results, { study, state }, cut);
  const stem = path.join(folder, kind.resultName + (cut ? "-cut" : ""));
  writeAtomic(`${stem}.json`, prettyJsonPieces(Object(summary[kind.resultName as keyof BaseSummary])));
  writeAtomic(`${stem}.md`, renderMarkdown(view(summary, "file")));
  keep?.(summary, project, { study, state });
  return { ...summary, path: `${stem}.md` };
}

/** A gate that has not passed decides the status, so that it can never exit 0. */
export function gateStatus({ gate }: RunSummary): "blocked" | "incomplete" | undefined {
  if (gate === "undecided") return "incomplete";
  return gate === "blocked" ? gate : undefined;
}

export async function viewConclusion(
  result: RunSummary & { run: string; path?: string },
  project: Project,
): Promise<string> {
  const { view } = await kindOf(loadManifest(runFolder(project, result.run))).results();
  return `${renderTerminal(view(result, "terminal"))}\n\nWritten to ${result.path}`;
}
