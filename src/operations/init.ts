import type * as z from "zod";
import type { KindName, Manifest } from "../engine/study.ts";
import { studyInput } from "../kinds/options.ts";
import { type Proposal, propose } from "../kinds/proposal.ts";
import type { Context, Result } from "../runner/context.ts";
import { parseInput } from "../spec/problems.ts";
import { freeze } from "../store/frozen.ts";
import { approvalNeeded } from "../store/run.ts";
import { runFolder } from "../store/runs.ts";

export const initInput = studyInput;

export interface InitResult extends Result, Pick<Manifest, "seed" | "calls" | "budget" | "wave" | "approval"> {
  status: "created" | "needs-approval";
  run: string;
  kind: KindName;
  units: number;
  folder: string;
  notes: string[];
  /** With `needs-approval`: what to ask, and what to do after a yes. */
  message?: string;
}

/** Puts a study on disk. Over the budget, the run is recorded as refused and goes no further. */
export function create(context: Context, { study, notes }: Proposal): InitResult {
  const { id: run, kind, n: units, seed, calls, budget, wave, approval } = study.manifest;
  freeze(context, study);
  const facts = { run, kind, units, seed, calls, budget, wave, approval, folder: runFolder(context, run), notes };
  if (approval === "pending") return { status: "needs-approval", ...facts, message: approvalNeeded(study.manifest) };
  return { status: "created", ...facts, next: `moot briefs ${run}` };
}

/** Over the budget, asks a person if there is one to ask. */
export async function seekApproval(
  { confirm }: Context,
  { study: { manifest } }: Proposal,
  facts: string[],
): Promise<void> {
  if (manifest.approval !== "pending") return;
  const question = `This ${manifest.kind} needs ${manifest.calls} calls; the budget is ${manifest.budget}. Run it?`;
  if (await confirm?.([...facts, question].join("\n"))) manifest.approval = "user";
}

/** Checks a study, deals its cards and freezes it as a run. */
export async function init(input: z.input<typeof initInput>, context: Context): Promise<InitResult> {
  const proposal = await propose(context, parseInput(initInput, input));
  await seekApproval(context, proposal, proposal.notes);
  return create(context, proposal);
}
