import type { RunResult } from "../../kinds/drive.ts";
import { viewRunResult } from "../../kinds/drive.ts";
import { resume } from "../../operations/resume.ts";
import { run } from "../../operations/run.ts";
import type { Context } from "../../runner/context.ts";
import type { Handler, Output } from "../command.ts";
import { studyWords } from "./init.ts";

export async function driveOutput(result: RunResult, context: Context): Promise<Output> {
  const text = await viewRunResult(result, context);
  return { result, text: () => text };
}

export const handleRun: Handler = async (input, context) => driveOutput(await run(studyWords(input), context), context);

export const handleResume: Handler = async (input, context) =>
  driveOutput(await resume(input as { run: string }, context), context);
