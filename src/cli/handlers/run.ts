import { resume } from "../../operations/resume.ts";
import { type RunResult, run } from "../../operations/run.ts";
import { layoutConclusion } from "../../operations/tally.ts";
import { renderTerminal } from "../../render/doc.ts";
import type { Handler, Output } from "../command.ts";
import { studyWords } from "./init.ts";

export async function driveOutput(result: RunResult): Promise<Output> {
  if ("forecast" in result)
    return {
      result,
      text: () => [result.message ?? "Dry run: nothing was asked or written.", ...result.notes].join("\n"),
    };
  const blocks = await layoutConclusion(result);
  const paused = result.reason ? `\nPaused with ${result.valid} of ${result.jobs} answers kept. ${result.reason}` : "";
  const advice = result.advice ? `\n${result.advice}` : "";
  return { result, text: () => `${renderTerminal(blocks)}\n\nWritten to ${result.path}${paused}${advice}` };
}

export const handleRun: Handler = async (input, context) => driveOutput(await run(studyWords(input), context));

export const handleResume: Handler = async (input, context) =>
  driveOutput(await resume(input as { run: string }, context));
