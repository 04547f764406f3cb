import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { countJobs, type JobCounts } from "../engine/job-counts.ts";
import { isUnfinished } from "../engine/procedure.ts";
import { type Provenance, provenanceOf } from "../engine/provenance.ts";
import { isSelfDriven } from "../engine/state.ts";
import type { Manifest } from "../engine/study.ts";
import { kindOf, readRun } from "../kinds/index.ts";
import type { Context, Result } from "../runner/context.ts";
import { parseInput } from "../spec/problems.ts";
import { listFolder } from "../store/files.ts";
import { lockHolder } from "../store/lock.ts";
import { nextForHost } from "../store/next-command.ts";
import type { Run } from "../store/open-run.ts";
import { isUnderNexus } from "../store/open-run.ts";
import { runName } from "../store/runs.ts";

export const inspectInput = z.strictObject({ run: runName });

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
}

function stateOf(run: Run, briefed: number): InspectResult["state"] {
  const { folder, study, procedure, state } = run;
  if (lockHolder(folder)) return "running";
  if (isSelfDriven(state) && isUnfinished(run)) return "unfinished";
  const isCounted = fs.existsSync(path.join(folder, `${kindOf(study.manifest).resultName}.json`));
  if (isCounted && !isUnfinished(run)) return "tallied";
  if (procedure.complete(state)) return "complete";
  return briefed ? "briefed" : "created";
}

/** Says how a run stands. It writes nothing. */
export async function inspect(input: z.input<typeof inspectInput>, context: Context): Promise<InspectResult> {
  const run = readRun(context, parseInput(inspectInput, input).run, { peek: true });
  const { id, kind, approval, seed, calls, createdAt, n } = run.study.manifest;
  const { title, disclosure } = run.study.definition;
  const { gaps: _, ...counts } = countJobs(run);
  const briefed = listFolder(path.join(run.folder, "briefs")).filter((name) => name.endsWith(".md")).length;
  const state = stateOf(run, briefed);
  const verb = { running: "inspect", unfinished: isUnderNexus(run) ? "nexus inspect" : "resume", tallied: "report" }[
    state as string
  ];
  return {
    status: "inspected",
    run: id,
    ...{ state, kind, title, createdAt, approval, seed, calls, units: n, briefed },
    ...counts,
    ...provenanceOf(run.study, run.state),
    pause: state === "unfinished" ? (run.state.records.get("pause") as string | undefined) : undefined,
    disclosure,
    warnings: run.state.warnings,
    next: verb ? `moot ${verb} ${id}` : nextForHost(run),
  };
}
