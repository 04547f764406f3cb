import * as z from "zod";
import { isComplete } from "../nexus/checks/combined.ts";
import type { NexusResult } from "../nexus/result.ts";
import { describeNexus } from "../nexus/result.ts";
import { findNexus, isDriven, loadNexus } from "../nexus/store.ts";
import type { Context } from "../runner/context.ts";
import { parseInput } from "../spec/problems.ts";
import { runName } from "../store/runs.ts";

export const nexusInspectInput = z.strictObject({ run: runName });

/** Where each task of a Nexus run stands. It writes nothing, and waits for nobody. */
export async function nexusInspect(input: z.input<typeof nexusInspectInput>, context: Context): Promise<NexusResult> {
  const nexus = loadNexus(context, findNexus(context, parseInput(nexusInspectInput, input).run));
  const described = describeNexus(nexus);
  if (isDriven(nexus)) return { status: "running", ...described, next: `moot nexus inspect ${nexus.id}` };
  return { status: isComplete(nexus.state) ? "complete" : "open", ...described };
}
