import * as z from "zod";
import { isComplete } from "../nexus/checks/combined.ts";
import { describeNexus, type NexusResult, viewNexus } from "../nexus/result.ts";
import { findNexus, isDriven, loadNexus } from "../nexus/store.ts";
import { runName } from "../store/runs.ts";
import { operation } from "./operation.ts";

export const nexusInspect = operation({
  summary: "show where each task stands",
  example: "nexus inspect latest",
  section: "edit",
  tool: "moot_nexus",
  isRepeatable: true,
  input: z.strictObject({ run: runName }),
  async run({ run }, context): Promise<NexusResult> {
    const nexus = loadNexus(context, findNexus(context, run));
    const described = describeNexus(nexus);
    if (isDriven(nexus)) return { status: "running", ...described, next: `moot nexus inspect ${nexus.id}` };
    return { status: isComplete(nexus.state) ? "complete" : "open", ...described };
  },
  view: viewNexus,
});
