import * as z from "zod";
import type { FollowUp } from "../engine/added/follow-up.ts";
import type { Column, ExportTable } from "../engine/export.ts";
import type { Procedure } from "../engine/procedure.ts";
import type { State } from "../engine/state.ts";
import type { BaseDefinition, Draft, Study } from "../engine/study.ts";
import { refuseProblems } from "../error.ts";
import type { Doc, ReportContent } from "../render/doc.ts";
import type { Context } from "../runner/context.ts";
import type { RunOptions } from "../runner/run-options.ts";
import type { DriveRun } from "../runner/session.ts";
import type { Config } from "../spec/config.ts";
import type { Cut } from "../spec/cut.ts";
import { approvedFlag, flagName, type OptionSchemas, option, pick, size, someText } from "../spec/option.ts";
import type { Project } from "../store/project.ts";
import { encodingInput } from "../store/text.ts";
import type { QuestionType } from "./poll/survey/question.ts";
import type { PollTraits } from "./poll/traits.ts";
import type { AnswersPage, AnswersQuery, Choices } from "./reading.ts";
import type { Scaffolder } from "./scaffold.ts";

export const MAX_SEED = 2 ** 31 - 1;

/** What every kind's `init` and `run` take. */
export const commonOptions = () => ({
  preset: option(someText, "<name>", 'a bundled or saved study; see "moot presets"'),
  seed: option(z.int().min(0).max(MAX_SEED), "<number>", "the same seed deals the same cards"),
  encoding: encodingInput,
  wave: option(size, "<size>", "sub-agents or processes at once (default: 10)"),
  approved: approvedFlag,
});

/** The input of `init`, as a kind with these options sees it. */
export type KindInput<O extends OptionSchemas> = z.output<z.ZodObject<O & ReturnType<typeof commonOptions>>>;

export interface Defined<D extends BaseDefinition = BaseDefinition> {
  draft: Draft<D>;
  config: Config;
  /** Options that were left to a default, and that the command which reproduces the run must give. */
  settled?: Record<string, unknown>;
}

/** What a run has come to. Its keys are added to the result of `run`, `resume` and `tally`. */
export interface BaseSummary {
  /** Decides the exit code, where the run passes or blocks something. */
  gate?: "pass" | "blocked" | "undecided";
}

/** What `moot ask` was given. */
export interface FollowUpInput {
  question: string;
  type: QuestionType;
  options?: string[];
  where: string[];
  variant?: string[];
}

/** The functions that turn a kind's answers into a result. */
export interface Results<D extends BaseDefinition = BaseDefinition, S = BaseSummary> {
  summarize(study: Study<D>, state: State): S;
  /** Given where the answers can be counted again, for some cards or by other groups. */
  cut?(study: Study<D>, state: State, cut: Cut): S;
  view(summary: S, medium: "terminal" | "file"): Doc;
  report(summary: S, study: Study<D>, state: State): ReportContent;
  /** Given where the answers behind a figure can be listed. */
  answers?(study: Study<D>, state: State, query: AnswersQuery): AnswersPage;
  choices?(study: Study<D>, state: State): Choices;
  /** Given where an answer's fields are questions: one of them in its own words. */
  askOf?(study: Study<D>, field: string): string;
  /** Given where those who answered can be asked one more question. */
  followUp?(study: Study<D>, state: State, input: FollowUpInput): Omit<FollowUp, "number">;
  /** Given where the answers to follow-ups would be hard to find in the whole view. */
  viewFollowUps?(summary: S): Doc;
  /** What an export has, besides the answers. */
  columns?(study: Study<D>, state: State): Column[];
  /** Given where an export has a row for something other than a job. */
  table?(summary: S, study: Study<D>, state: State): ExportTable;
  /** Given where there are findings in code. */
  sarif?(summary: S): { document: object; results: number };
  /** Stores what later runs are to know of this one. It is the only part that is not pure. */
  keep?(summary: S, project: Project, run: { study: Study<D>; state: State }): void;
}

/** All that differs between kinds of run. What not every command needs is loaded on demand. */
export interface Kind<
  D extends BaseDefinition = BaseDefinition,
  S = BaseSummary,
  O extends OptionSchemas = OptionSchemas,
> {
  /** As a heading has it: "Fan-out". */
  label: string;
  /** What it is for, in a few words. */
  about: string;
  /** What one of its cards is called: "agent". */
  unit: string;
  /** The line that tells a user who named no kind how to ask for this one. */
  usage?: string;
  /** The key of its summary that is written to NAME.json. Its view is written to NAME.md. */
  resultName: string;
  options(): O;
  /** Checks the input and reads the user's files. Gives nothing if the input asks for another kind. */
  define(input: KindInput<O>, context: Context): Promise<Defined<D> | undefined>;
  procedure(study: Study<D>): Procedure;
  results(): Promise<Results<D, S>>;
  /** Writes the files of a new study, for `moot new`. */
  scaffolder?(): Promise<Scaffolder>;
  /** Refuses a run that must not go on. */
  checkResume?(study: Study<D>, context: Context): Promise<void>;
  /** The config of a resumed run, where that is not the project's. */
  configOf?(study: Study<D>, context: Context): Promise<Config | undefined>;
  /** Drives the run in a way of its own, in place of asking each owed job. */
  driver?(study: Study<D>, options: RunOptions, context: Context): Promise<DriveRun>;
  /** Given where the run puts one template to every card. */
  poll?: PollTraits;
}

/** What `moot new` can start. */
export type Starter = Pick<Kind, "about" | "scaffolder">;

const ARGUMENT_NAMES: Record<string, string> = { topic: "A topic", rounds: "A number of rounds" };

/** Refuses every option that is given and is not among `own` or the common ones. */
export function refuseOtherOptions(input: object, own: readonly string[], kind: string): void {
  const allowed = [...own, ...Object.keys(commonOptions())];
  const others = Object.keys(pick(input, input)).filter((key) => !allowed.includes(key));
  refuseProblems(
    others.map((key) => `${ARGUMENT_NAMES[key] ?? flagName(key)} does not apply to ${kind}. Leave it out.`),
  );
}
