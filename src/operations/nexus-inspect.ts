import * as z from "zod";
import { nextCommand } from "../nexus/order.ts";
import { findNexus, isDriven, loadNexus, type Nexus } from "../nexus/store.ts";
import { type TaskView, viewOf } from "../nexus/view.ts";
import { parseInput } from "../spec/problems.ts";
import { some } from "../text/words.ts";
import type { Context, Result } from "./context.ts";
import { runName } from "./run-input.ts";

export const nexusInspectInput = z.strictObject({ run: runName });

export interface NexusResult extends Result {
  run: string;
  accepted: number;
  tasks: TaskView[];
  warnings: string[];
}

export const warningsOf = ({ journal }: Nexus): string[] =>
  journal.damaged.length > 0
    ? [`Damaged lines of the Nexus journal are left out: ${some(journal.damaged.map(String))}.`]
    : [];

export function describeNexus(nexus: Nexus): Omit<NexusResult, "status"> {
  const tasks = [...nexus.state.tasks.values()].map((one) => viewOf(nexus, one, Date.now()));
  const accepted = tasks.filter(({ status }) => status === "accepted").length;
  return { run: nexus.id, accepted, tasks, warnings: warningsOf(nexus), next: nextCommand(nexus) };
}

/** Where each task of a Nexus run stands. It writes nothing, and waits for nobody. */
export async function nexusInspect(input: z.input<typeof nexusInspectInput>, context: Context): Promise<NexusResult> {
  const nexus = loadNexus(context, findNexus(context, parseInput(nexusInspectInput, input).run));
  const described = describeNexus(nexus);
  if (isDriven(nexus)) return { status: "running", ...described, next: `moot nexus inspect ${nexus.id}` };
  return { status: described.accepted === described.tasks.length ? "complete" : "open", ...described };
}
