import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { type Census, censusOf } from "../plan/census.ts";
import { isUnfinished } from "../plan/procedure.ts";
import { type Provenance, provenanceOf } from "../plan/provenance.ts";
import { hasRoute } from "../plan/state.ts";
import type { Manifest } from "../plan/study.ts";
import { parseInput } from "../spec/problems.ts";
import { isGuarded } from "../store/answer-files.ts";
import { listFolder } from "../store/files.ts";
import { lockHolder } from "../store/lock.ts";
import { type Run, readRun } from "../store/run.ts";
import type { Context, Result } from "./context.ts";
import { nextForHost, runName } from "./run-input.ts";

export const inspectInput = z.strictObject({ run: runName });

export interface InspectResult
  extends Result,
    Omit<Census, "gaps">,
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

function stateOf({ folder, procedure, state }: Run, briefed: number): InspectResult["state"] {
  if (lockHolder(folder)) return "running";
  if (hasRoute(state) && isUnfinished(procedure, state)) return "unfinished";
  const isCounted = ["tally.json", "synthesis.json"].some((name) => fs.existsSync(path.join(folder, name)));
  if (isCounted && !isUnfinished(procedure, state)) return "tallied";
  return procedure.complete(state) ? "complete" : briefed ? "briefed" : "created";
}

/** Says how a run stands. It writes nothing. */
export async function inspect(input: z.input<typeof inspectInput>, context: Context): Promise<InspectResult> {
  const run = readRun(context, parseInput(inspectInput, input).run, { peek: true });
  const { id, kind, approval, seed, calls, createdAt, n } = run.study.manifest;
  const { title, disclosure } = run.study.definition;
  const { gaps: _, ...census } = censusOf(run.procedure, run.state);
  const briefed = listFolder(path.join(run.folder, "briefs")).filter((name) => name.endsWith(".md")).length;
  const state = stateOf(run, briefed);
  const verb = { running: "inspect", unfinished: isGuarded(run) ? "nexus inspect" : "resume", tallied: "report" }[
    state as string
  ];
  return {
    status: "inspected",
    run: id,
    ...{ state, kind, title, createdAt, approval, seed, calls, units: n, briefed },
    ...census,
    ...provenanceOf(run.study, run.state),
    pause: state === "unfinished" ? (run.state.records.get("pause") as string | undefined) : undefined,
    disclosure,
    warnings: run.state.warnings,
    next: verb ? `moot ${verb} ${id}` : nextForHost(run),
  };
}
