import * as z from "zod";
import { propose, studyOptions } from "../kinds/define.ts";
import { type RunResult, viewRunResult } from "../kinds/drive.ts";
import { startRun } from "../kinds/start.ts";
import { driveFlags } from "../runner/flags.ts";
import { reusedRun } from "../runner/reuse.ts";
import { pick } from "../spec/option.ts";
import { operation } from "./operation.ts";

export const run = operation({
  summary: "run a survey, panel, jury or council",
  example: "run --preset buyer-panel --context pitch=pitch.md --backend claude",
  section: "start",
  tool: "moot_run",
  canRunInMemory: true,
  input: z.strictObject({ ...studyOptions, ...driveFlags }),
  async run(input, context): Promise<RunResult> {
    if (input.reuse) {
      const { id, seed } = reusedRun(context, input.reuse);
      input.reuse = id;
      // Another seed would deal other cards, and no answer could be reused.
      input.seed ??= seed ?? undefined;
    }
    const proposal = await propose(context, pick(input, studyOptions));
    return startRun(proposal, pick(input, driveFlags), context);
  },
  view: viewRunResult,
});
