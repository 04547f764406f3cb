import * as z from "zod";
import { HOST } from "../engine/events.ts";
import { createRun, type InitResult } from "../kinds/define.ts";
import { type RunResult, resultOf } from "../kinds/drive.ts";
import { withRun } from "../kinds/index.ts";
import type { BaseSummary } from "../kinds/kind.ts";
import { proposalOf, seekApproval } from "../kinds/proposal.ts";
import { defineReview } from "../kinds/review/define.ts";
import { reviewOptions } from "../kinds/review/options.ts";
import { startRun } from "../kinds/start.ts";
import { type DriveFlags, driveFlags } from "../runner/flags.ts";
import { argumentsOf, pick } from "../spec/option.ts";
import { asksForHost, viewFrozenOrDriven } from "./host-or-backend.ts";
import { operation } from "./operation.ts";

// A review has a memory of its own in place of --reuse, and no open answers to sort.
const { reuse: _, themes: __, ...ownFlags } = driveFlags;

export const review = operation({
  summary: "find the defects in a branch, and check each finding",
  example: "review --fail-on high",
  section: "start",
  tool: "moot_run",
  input: z.strictObject({ ...reviewOptions, ...ownFlags }),
  async run(input, context): Promise<(RunResult | InitResult) & BaseSummary> {
    const [asked, flags] = [pick(input, reviewOptions), pick(input, ownFlags) as DriveFlags];
    const isForHost = asksForHost(flags);
    const { draft, config } = await defineReview(asked, flags, context);
    const words = argumentsOf({ ...asked, backend: isForHost ? HOST.backend : undefined }, reviewOptions);
    const request = { approved: flags.approved, wave: input.wave, words, verb: "review" };
    const proposal = proposalOf(context, draft, config, request);
    // With nothing to ask, no backend is needed.
    if (draft.setup.calls === 0 && !flags.dryRun)
      return withRun(context, createRun(context, proposal).run, (run) => resultOf(run, context));
    if (!isForHost) return startRun(proposal, flags, context);
    await seekApproval(context, proposal.study, proposal.notes);
    const created = createRun(context, proposal);
    if (!input.failOn || created.status !== "created") return { ...created, gate: input.failOn && "undecided" };
    const why = `The review is set up. It exits 1 since nothing is read yet, so --fail-on has not passed: "moot tally ${created.run}" decides that.`;
    return { ...created, notes: [...created.notes, why], gate: "undecided" };
  },
  // A host has read nothing yet, so its gate has not passed.
  exitCode: ({ status, gate }) => (status === "created" && gate ? 1 : undefined),
  view: (result, context) => viewFrozenOrDriven(result, context),
});
