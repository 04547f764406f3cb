import { layoutRun } from "../../nexus/view.ts";
import { nexusRun } from "../../operations/nexus-run.ts";
import { notice, renderTerminal } from "../../text/blocks.ts";
import type { Handler } from "../command.ts";
import { driveOutput } from "./run.ts";

export const handleNexusRun: Handler = async (input, context) => {
  const result = await nexusRun(input as { run: string }, context);
  if ("forecast" in result) return driveOutput(result);
  const notices = [...result.warnings, ...(result.reason ? [`Paused. ${result.reason}`] : [])];
  return { result, text: () => renderTerminal([...layoutRun(result.run, result.tasks), ...notices.map(notice)]) };
};
