import * as z from "zod";
import { createRun, type InitResult, propose, studyOptions } from "../kinds/define.ts";
import { kindOf } from "../kinds/index.ts";
import { seekApproval } from "../kinds/proposal.ts";
import { count } from "../text/words.ts";
import { operation } from "./operation.ts";

function view({ run, kind, units, calls, budget, approval, seed, notes, message }: InitResult): string {
  if (message) return [message, ...notes].join("\n");
  const size = count(units, kindOf({ kind }).unit) + (calls === units ? "" : `, ${calls} calls`);
  const dealing = kindOf({ kind }).poll?.isSample ? [`Seed ${seed} (same seed, same cards).`] : [];
  return [`${run}: ${kind} of ${size}, budget ${budget}, approval ${approval}.`, ...dealing, ...notes].join("\n");
}

export const init = operation({
  summary: "create a run without asking any model",
  example: "init --preset buyer-panel --context pitch=pitch.md --n 20 --seed 7",
  section: "host",
  tool: "moot_host",
  input: z.strictObject(studyOptions),
  async run(input, context): Promise<InitResult> {
    const proposal = await propose(context, input);
    await seekApproval(context, proposal.study, proposal.notes);
    return createRun(context, proposal);
  },
  view,
});
