import * as z from "zod";
import { emptyState } from "../engine/state.ts";
import { createRun, propose, studyOptions } from "../kinds/define.ts";
import { driveToResult, type RunResult, viewRunResult } from "../kinds/drive.ts";
import { procedureOf, withRun } from "../kinds/index.ts";
import { seekApproval } from "../kinds/proposal.ts";
import { backendEnv } from "../runner/context.ts";
import { driveFlags } from "../runner/flags.ts";
import { preview } from "../runner/forecast.ts";
import { reusedRun } from "../runner/reuse.ts";
import { newRunOptions } from "../runner/run-options.ts";
import { pick } from "../spec/option.ts";
import { operation } from "./operation.ts";

export const run = operation({
  summary: "run a panel, jury, fan-out or council on a backend",
  example: "run --preset buyer-panel --context pitch=pitch.md --backend claude",
  section: "run",
  tool: "moot_run",
  input: z.strictObject({ ...studyOptions, ...driveFlags }),
  async run(input, context): Promise<RunResult> {
    if (input.reuse) {
      const { id, seed } = reusedRun(context, input.reuse);
      input.reuse = id;
      // Another seed would deal other cards, and no answer could be reused.
      input.seed ??= seed ?? undefined;
    }
    const proposal = await propose(context, pick(input, studyOptions));
    const { study, config, notes } = proposal;
    const options = newRunOptions(pick(input, driveFlags), config, context);
    const run = { study, procedure: procedureOf(study), state: emptyState() };
    const request = { run, options, user: config.user, context };
    const needsApproval = (): boolean => study.manifest.approval === "pending";
    if (options.dryRun || needsApproval()) {
      const plan = await preview(request);
      plan.notes.unshift(...notes);
      const approval = needsApproval() ? ", and with --approved" : "";
      if (options.dryRun) return { ...plan, next: `the same command without --dry-run${approval}` };
      await seekApproval(context, study, plan.notes);
      if (needsApproval()) return { ...createRun(context, proposal), ...plan, status: "needs-approval" };
    } else {
      for (const note of notes) backendEnv(context).notify(note);
    }
    return driveToResult(request, (use) => withRun(context, createRun(context, proposal).run, use));
  },
  view: viewRunResult,
});
