import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { countJobs, type JobCounts } from "../engine/job-counts.ts";
import { isFinished, isUnfinished } from "../engine/procedure.ts";
import { describeLater, describeSpend, type Provenance, provenanceOf, respondentName } from "../engine/provenance.ts";
import { isSelfDriven } from "../engine/state.ts";
import type { Manifest } from "../engine/study.ts";
import { nameOf } from "../engine/study.ts";
import { kindOf, readRun } from "../kinds/index.ts";
import type { Result } from "../runner/context.ts";
import { listFolder } from "../store/files.ts";
import { lockHolder } from "../store/lock.ts";
import { nextForHost } from "../store/next-command.ts";
import { isUnderNexus, type Run } from "../store/open-run.ts";
import { journalStamp } from "../store/run.ts";
import { findRun, runName } from "../store/runs.ts";
import { lines } from "../text/escape.ts";
import { operation } from "./operation.ts";

export interface InspectResult
  extends Result,
    Omit<JobCounts, "gaps">,
    Provenance,
    Pick<Manifest, "kind" | "approval" | "seed" | "calls" | "createdAt"> {
  status: "inspected";
  run: string;
  state: "created" | "briefed" | "running" | "unfinished" | "complete" | "tallied";
  title: string;
  units: number;
  briefed: number;
  /** Why the last `run` or `resume` stopped early. */
  pause?: string;
  disclosure: string;
  warnings: string[];
  /** Changes whenever the run does. */
  version: string;
}

function stateOf(run: Run, briefed: number): InspectResult["state"] {
  const { folder, study, state } = run;
  if (lockHolder(folder)) return "running";
  if (isSelfDriven(state) && isUnfinished(run)) return "unfinished";
  const isCounted = fs.existsSync(path.join(folder, `${kindOf(study.manifest).resultName}.json`));
  if (isCounted && !isUnfinished(run)) return "tallied";
  if (isFinished(run)) return "complete";
  return briefed ? "briefed" : "created";
}

/** Changes whenever `inspect` would say something else. Nothing where a host's files count, as they change unseen. */
export function inspectionStamp(folder: string): string | undefined {
  if (["answers", "briefs"].some((name) => listFolder(path.join(folder, name)).length > 0)) return undefined;
  return JSON.stringify([folder, journalStamp(folder), fs.statSync(folder).mtimeMs, Boolean(lockHolder(folder))]);
}

function view(result: InspectResult): string {
  const { run, state, kind, approval, units, jobs, briefed, valid, invalid, missing, failed, spend } = result;
  const answers = `valid ${valid}, invalid ${invalid}, missing ${missing}`;
  const counts = [
    `units ${units}`,
    jobs !== units && `jobs ${jobs}`,
    `briefed ${briefed}`,
    answers,
    failed && `failed ${failed}`,
  ];
  return lines(
    `${run}: ${state} (${kind}, ${approval === "user" ? "approved by the user" : "within the budget"})`,
    counts.filter(Boolean).join(", "),
    ...result.answeredBy.map((by) => `Answered by ${respondentName(by)}: ${by.answers}`),
    result.laterAnswers !== undefined && describeLater(result.laterAnswers),
    spend.calls > 0 && describeSpend(spend),
    result.pause && `Paused: ${result.pause}`,
    `Disclosure: ${result.disclosure}`,
    ...result.warnings,
  );
}

export const inspect = operation({
  summary: "say how a run stands, writing nothing",
  example: "inspect latest",
  section: "read",
  tool: "moot_look",
  isRepeatable: true,
  input: z.strictObject({ run: runName }),
  async run(input, context): Promise<InspectResult> {
    // Taken first, so that what comes while the run is read changes it once more.
    const stamp = journalStamp(findRun(context, input.run));
    const run = readRun(context, input.run, { peek: true });
    const { id, kind, approval, seed, calls, createdAt, n } = run.study.manifest;
    const { disclosure } = run.study.definition;
    const title = nameOf(run.study);
    const { gaps: _, ...counts } = countJobs(run);
    const briefed = listFolder(path.join(run.folder, "briefs")).filter((name) => name.endsWith(".md")).length;
    const state = stateOf(run, briefed);
    const verbs: Record<string, string> = {
      running: "inspect",
      unfinished: isUnderNexus(run) ? "nexus inspect" : "resume",
      tallied: "report",
    };
    const verb = verbs[state];
    const facts = { run: id, state, kind, title, createdAt, approval, seed, calls, units: n, briefed };
    return {
      status: "inspected",
      ...facts,
      ...counts,
      ...provenanceOf(run.study, run.state),
      pause: state === "unfinished" ? (run.state.records.get("pause") as string | undefined) : undefined,
      disclosure,
      warnings: run.state.warnings,
      version: `${stamp} ${state} ${counts.valid} ${counts.invalid}`,
      next: verb ? `moot ${verb} ${id}` : nextForHost(run),
    };
  },
  view,
});
