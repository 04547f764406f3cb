import { layoutRun } from "../../nexus/view.ts";
import { nexusRun } from "../../operations/nexus-run.ts";
import { notice } from "../../render/doc.ts";
import { renderTerminal } from "../../render/text.ts";
import { paragraphs } from "../../text/words.ts";
import type { Handler } from "../command.ts";
import { driveOutput } from "./run.ts";

export const handleNexusRun: Handler = async (input, context) => {
  const result = await nexusRun(input as { run: string }, context);
  if ("forecast" in result) return driveOutput(result, context);
  const { run, tasks, combinedFailures, warnings, reason } = result;
  const blocks = [...layoutRun(run, tasks, combinedFailures), ...warnings.map(notice)];
  return { result, text: () => paragraphs(renderTerminal(blocks), reason && `Paused. ${reason}`) };
};
