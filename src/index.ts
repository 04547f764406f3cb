import { MootError } from "./error.ts";
import { describeFailure } from "./failure.ts";
import type { Context } from "./runner/context.ts";
import { openContext } from "./runner/context.ts";

export type { Backend } from "./backends/contract.ts";
export type { Brief, Call, Fault, JsonSchema, Outcome, Reply, Usage } from "./engine/call.ts";
export { type ErrorCode, MootError } from "./error.ts";
export type { Synthesis } from "./kinds/council/synthesis.ts";
export type { Tally } from "./kinds/poll/tally/tally.ts";
export type { Progress, Result } from "./runner/context.ts";

/** The second argument of every operation. The folders and the environment default to this process's. */
export type Options = Partial<Omit<Context, "byModel">>;

/** An operation of the same name as a command. Its input is that command's flags and arguments, in camelCase. */
export type Operation<I, R> = (input: I, options?: Options) => Promise<R>;

/** Each operation is loaded when it is first called. */
function operation<I, R>(load: () => Promise<(input: I, context: Context) => Promise<R>>): Operation<I, R> {
  return async (input, { dir, ...options } = {}) => {
    const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
    try {
      return await (await load())(input, { ...openContext(dir), ...given });
    } catch (cause) {
      const { code, message } = describeFailure(cause).error;
      throw code === "system" && !(cause instanceof MootError) ? new MootError(code, message, { cause }) : cause;
    }
  };
}

/** Makes a run and drives it on a backend. */
export const run = operation(async () => (await import("./operations/run.ts")).run);
/** Asks whatever a run still owes. */
export const resume = operation(async () => (await import("./operations/resume.ts")).resume);
/** Checks a study, deals its cards and freezes it as a run. */
export const init = operation(async () => (await import("./operations/init.ts")).init);
/** Writes the briefs that are owed, and lists the next wave. */
export const briefs = operation(async () => (await import("./operations/briefs.ts")).briefs);
/** Takes in answer files, and says what is missing or invalid. */
export const check = operation(async () => (await import("./operations/check.ts")).check);
/** Files a sub-agent's reply. */
export const save = operation(async () => (await import("./operations/save.ts")).save);
/** Counts the valid answers. A council's result is its synthesis. */
export const tally = operation(async () => (await import("./operations/tally.ts")).tally);
/** Says how a run stands. */
export const inspect = operation(async () => (await import("./operations/inspect.ts")).inspect);
/** The project's runs, newest first. */
export const list = operation(async () => (await import("./operations/list.ts")).list);
/** What one unit was sent, and what came back. */
export const show = operation(async () => (await import("./operations/show.ts")).show);
/** Writes a run's HTML report. */
export const report = operation(async () => (await import("./operations/report.ts")).report);
/** Writes one row per job, as CSV or JSONL. */
export const exportRun = operation(async () => (await import("./operations/export.ts")).exportRun);
/** Compares two runs on the same cards. */
export const compare = operation(async () => (await import("./operations/compare.ts")).compare);
/** Corrects a panel by real answers. */
export const calibrate = operation(async () => (await import("./operations/calibrate.ts")).calibrate);
/** The presets, each with where it came from. */
export const presets = operation(async () => (await import("./operations/presets.ts")).presets);
/** The council agents, each with where it came from. */
export const agents = operation(async () => (await import("./operations/agents.ts")).agents);
/** Answers queued jobs until its signal fires. */
export const worker = operation(async () => (await import("./operations/worker.ts")).worker);
/** Exports a fan-out as a Nexus plan. */
export const plan = operation(async () => (await import("./operations/plan.ts")).plan);

/** Checks the config, agents, presets and backends. */
export const doctor = operation(async () => (await import("./operations/doctor.ts")).doctor);
/** Writes the files of a new study. */
export const newStudy = operation(async () => (await import("./operations/new.ts")).newStudy);

const intakes = () => import("./operations/intake.ts");

/** Questions to ask before any work, and the brief that their answers make. */
export const intake = {
  check: operation(async () => (await intakes()).intakeCheck),
  plan: operation(async () => (await intakes()).intakePlan),
  record: operation(async () => (await intakes()).intakeRecord),
  render: operation(async () => (await intakes()).intakeRender),
};

const tasks = () => import("./operations/nexus-task.ts");

/** Tasks that edit files, each one verified. */
export const nexus = {
  create: operation(async () => (await import("./operations/nexus-create.ts")).nexusCreate),
  start: operation(async () => (await tasks()).nexusStart),
  record: operation(async () => (await tasks()).nexusRecord),
  verify: operation(async () => (await tasks()).nexusVerify),
  accept: operation(async () => (await tasks()).nexusAccept),
  retry: operation(async () => (await tasks()).nexusRetry),
  cancel: operation(async () => (await tasks()).nexusCancel),
  inspect: operation(async () => (await import("./operations/nexus-inspect.ts")).nexusInspect),
  run: operation(async () => (await import("./operations/nexus-run.ts")).nexusRun),
};
