import * as z from "zod";
import { HOST } from "../engine/events.ts";
import { createRun, type InitResult } from "../kinds/define.ts";
import { type RunResult, resultOf, viewRunResult } from "../kinds/drive.ts";
import { withRun } from "../kinds/index.ts";
import type { BaseSummary } from "../kinds/kind.ts";
import { proposalOf, seekApproval } from "../kinds/proposal.ts";
import { defineReview } from "../kinds/review/define.ts";
import { reviewOptions } from "../kinds/review/options.ts";
import { startRun } from "../kinds/start.ts";
import { type DriveFlags, driveFlags } from "../runner/flags.ts";
import { argumentsOf, pick } from "../spec/option.ts";
import { invalidInput } from "../spec/source.ts";
import { init } from "./init.ts";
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
    const isForHost = flags.backend?.join() === HOST.backend;
    if (isForHost && flags.dryRun) throw invalidInput("--dry-run prices a backend. With --backend host, leave it out.");
    const { draft, config } = await defineReview(asked, flags, context);
    const words = argumentsOf({ ...asked, backend: isForHost ? HOST.backend : undefined }, reviewOptions);
    const proposal = proposalOf(context, draft, config, {
      approved: flags.approved,
      wave: input.wave,
      words,
      verb: "review",
    });
    // With nothing to ask, no backend is needed.
    if (draft.setup.calls === 0 && !flags.dryRun)
      return withRun(context, createRun(context, proposal).run, (run) => resultOf(run, context));
    if (!isForHost) return startRun(proposal, flags, context);
    await seekApproval(context, proposal.study, proposal.notes);
    return { ...createRun(context, proposal), gate: input.failOn && "undecided" };
  },
  // A host has read nothing yet, so its gate has not passed.
  exitCode: ({ status, gate }) => (status === "created" && gate ? 1 : undefined),
  view: (result, context) =>
    "folder" in result && !("forecast" in result)
      ? init.view(result, context)
      : viewRunResult(result as RunResult, context),
});
