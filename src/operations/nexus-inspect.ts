import * as z from "zod";
import { awaitsCombinedCheck, isComplete } from "../nexus/checks/combined.ts";
import type { CombinedFailure } from "../nexus/state.ts";
import { findNexus, isDriven, loadNexus, type Nexus } from "../nexus/store.ts";
import { nextCommand } from "../nexus/tasks/order.ts";
import { type TaskView, viewOf } from "../nexus/view.ts";
import type { Context, Result } from "../runner/context.ts";
import { parseInput } from "../spec/problems.ts";
import { runName } from "../store/next-command.ts";
import { some } from "../text/words.ts";

export const nexusInspectInput = z.strictObject({ run: runName });

export interface NexusResult extends Result {
  run: string;
  accepted: number;
  tasks: TaskView[];
  /** The checks that fail on the combined work of the accepted tasks. */
  combinedFailures: CombinedFailure[];
  warnings: string[];
}

export const warningsOf = ({ journal }: Nexus): string[] =>
  journal.damaged.length > 0
    ? [`Damaged lines of the Nexus journal are left out: ${some(journal.damaged.map(String))}.`]
    : [];

export function describeNexus(nexus: Nexus): Omit<NexusResult, "status"> {
  const tasks = [...nexus.state.tasks.values()].map((one) => viewOf(nexus, one, Date.now()));
  const accepted = tasks.filter(({ status }) => status === "accepted").length;
  const { combinedFailures } = nexus.state;
  const warnings = warningsOf(nexus);
  if (awaitsCombinedCheck(nexus.state) && combinedFailures.length === 0)
    warnings.push("The checks have not yet run on the combined work.");
  return { run: nexus.id, accepted, tasks, combinedFailures, warnings, next: nextCommand(nexus) };
}

/** Where each task of a Nexus run stands. It writes nothing, and waits for nobody. */
export async function nexusInspect(input: z.input<typeof nexusInspectInput>, context: Context): Promise<NexusResult> {
  const nexus = loadNexus(context, findNexus(context, parseInput(nexusInspectInput, input).run));
  const described = describeNexus(nexus);
  if (isDriven(nexus)) return { status: "running", ...described, next: `moot nexus inspect ${nexus.id}` };
  return { status: isComplete(nexus.state) ? "complete" : "open", ...described };
}
