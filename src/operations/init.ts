import * as z from "zod";
import type { InitResult } from "../kinds/define.ts";
import { createRun, propose, studyOptions } from "../kinds/define.ts";
import { seekApproval } from "../kinds/proposal.ts";
import type { Context } from "../runner/context.ts";
import { parseInput } from "../spec/problems.ts";

export const initInput = z.strictObject(studyOptions);

export async function init(input: z.input<typeof initInput>, context: Context): Promise<InitResult> {
  const proposal = await propose(context, parseInput(initInput, input));
  await seekApproval(context, proposal.study, proposal.notes);
  return createRun(context, proposal);
}
