import { MootError } from "./error.ts";
import { describeFailure } from "./failure.ts";
import type { InitResult } from "./kinds/define.ts";
import type { AddedResult } from "./kinds/extend.ts";
import type { KindName } from "./kinds/index.ts";
import type { JudgeInput, Judgement, UsualKey, VotingKey } from "./kinds/items/judge-types.ts";
import type { Counted, TypedResult } from "./kinds/typed-results.ts";
import type { OPERATIONS, OperationName } from "./operations/index.ts";
import { loadOperation } from "./operations/index.ts";
import type { TallyResult } from "./operations/tally.ts";
import type { Context } from "./runner/context.ts";
import { openContext } from "./runner/context.ts";

export type { Backend } from "./backends/contract.ts";
export type { Brief, Call, Fault, JsonSchema, Outcome, Reply, Usage } from "./engine/call.ts";
export type { Answer, AnswerValue } from "./engine/fields/field-type.ts";
export type { JobAnswer } from "./engine/job-answers.ts";
export { type ErrorCode, MootError } from "./error.ts";
export type { Audit } from "./kinds/audit/summarize.ts";
export type { Synthesis } from "./kinds/council/synthesis.ts";
export type { KindName } from "./kinds/index.ts";
export type { Judge, JudgedItem, JudgeInput, Judgement } from "./kinds/items/judge-types.ts";
export type { ItemTally } from "./kinds/items/summarize.ts";
export type { DefinitionInput } from "./kinds/poll/definition.ts";
export type { SurveyInput } from "./kinds/poll/survey/file.ts";
export type { Tally } from "./kinds/poll/tally/tally.ts";
export type { Finding } from "./kinds/review/definition.ts";
export type { Review } from "./kinds/review/summarize.ts";
export type { PlannedResult, TypedResult as RunResult } from "./kinds/typed-results.ts";
export type { Progress, Result } from "./runner/context.ts";
export type { Card } from "./spec/card.ts";
export type { CodebookInput } from "./spec/codebook.ts";
export type { IntakeAnswersInput, IntakeInput } from "./spec/intake.ts";
export type { PlanInput } from "./spec/nexus-plan.ts";
export type { PastSurveyInput } from "./spec/past-survey.ts";
export type { Picture } from "./spec/picture.ts";
export type { ProfileInput } from "./spec/profile.ts";
export type { NamedText, Rows } from "./spec/source.ts";
export type { UnitsInput } from "./spec/units.ts";

/** The second argument of every operation. The folders and the environment default to this process's. */
export type Options = Partial<
  Omit<Context, "byModel" | "keptRuns" | "files" | "wantsAnswers" | "onLargeRun" | "chosen">
>;

/** An operation of the same name as a command. Its input is that command's flags and arguments, in camelCase. */
export type Operation<I, R> = (input: I, options?: Options) => Promise<R>;

type Loaded<N extends OperationName> = Awaited<ReturnType<(typeof OPERATIONS)[N]>>;

type InputOf<N extends OperationName> = Parameters<Loaded<N>>[0];

/** `R` is given where a program gets a narrower type than the operation declares. */
function exported<N extends OperationName, R = Awaited<ReturnType<Loaded<N>>>>(name: N): Operation<InputOf<N>, R> {
  return async (input, { dir, ...options } = {}) => {
    const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
    try {
      const operation = await loadOperation(name);
      return (await operation(input, { ...openContext(dir), ...given, wantsAnswers: true })) as never;
    } catch (cause) {
      const { code, message } = describeFailure(cause).error;
      throw code === "system" && !(cause instanceof MootError) ? new MootError(code, message, { cause }) : cause;
    }
  };
}

export type RunInput = InputOf<"run">;

/** Starts a run, and drives it as far as it goes. With `memory: true`, nothing is written. */
export const run: <InMemory extends boolean = false>(
  input: RunInput,
  options?: Options & { memory?: InMemory },
) => Promise<TypedResult<KindName, InMemory>> = exported<"run", never>("run");
export const resume = exported<"resume", TypedResult>("resume");
export const review = exported<"review", TypedResult<"review"> | InitResult>("review");
export const dismiss = exported("dismiss");
export const ask = exported<"ask", TypedResult | AddedResult>("ask");
export const themes = exported<"themes", TypedResult | AddedResult>("themes");
export const audit = exported<"audit", TypedResult<"audit">>("audit");
export const init = exported("init");
export const briefs = exported("briefs");
export const check = exported("check");
export const save = exported("save");
export const tally = exported<"tally", Counted<TallyResult>>("tally");
export const inspect = exported("inspect");
export const list = exported("list");
export const show = exported("show");
export const answers = exported("answers");
export const report = exported("report");
export const compare = exported("compare");
export const calibrate = exported("calibrate");
export const exportRun = exported("export");
export const fanout = exported("fanout");
export const plan = exported("plan");
export const newStudy = exported("new");
export const presets = exported("presets");
export const agents = exported("agents");
export const doctor = exported("doctor");
export const worker = exported("worker");

/** Puts each item to the judges, and gives its verdict and their answers, typed by the zod schema. It writes nothing unless `memory` is false. */
export async function judge<
  I extends string | object,
  A extends object,
  P extends VotingKey<A> & keyof A = UsualKey<A> & VotingKey<A> & keyof A,
>(input: JudgeInput<I, A, P>, options: Options = {}): Promise<Judgement<I, A, NonNullable<A[P]>>> {
  const { judgeItems } = await import("./kinds/items/judge.ts");
  const settings = { ...options, memory: options.memory ?? true };
  // A program that brings its own backend makes every call itself.
  const approval = { approved: options.backend !== undefined };
  const runJury = (jury: object, context: object) =>
    exported("run")({ ...approval, ...jury }, { ...settings, ...context });
  return (await judgeItems(input, runJury)) as never;
}

export const intake = {
  check: exported("intake check"),
  plan: exported("intake plan"),
  record: exported("intake record"),
  render: exported("intake render"),
};

export const nexus = {
  create: exported("nexus create"),
  run: exported("nexus run"),
  start: exported("nexus start"),
  record: exported("nexus record"),
  verify: exported("nexus verify"),
  accept: exported("nexus accept"),
  done: exported("nexus done"),
  commit: exported("nexus commit"),
  retry: exported("nexus retry"),
  cancel: exported("nexus cancel"),
  inspect: exported("nexus inspect"),
};
