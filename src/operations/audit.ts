import * as z from "zod";
import { AUDIENCE_OPTIONS } from "../kinds/audit/options.ts";
import { studyOptions } from "../kinds/define.ts";
import { type RunResult, viewRunResult } from "../kinds/drive.ts";
import { driveFlags } from "../runner/flags.ts";
import { operation } from "./operation.ts";
import { run } from "./run.ts";

const ownOptions = z
  .strictObject(studyOptions)
  .pick({ against: true, ...AUDIENCE_OPTIONS, seed: true, encoding: true, wave: true });

export const audit = operation({
  summary: "test a model on offers whose right order is known",
  example: "audit --backend claude --against past-survey.csv",
  section: "prepare",
  tool: "moot_run",
  input: ownOptions.extend(driveFlags),
  run: (input, context): Promise<RunResult> => run.run({ ...input, audit: true }, context),
  view: viewRunResult,
});
