import * as z from "zod";
import { agents, agentsInput } from "../operations/agents.ts";
import { briefs, briefsInput } from "../operations/briefs.ts";
import { calibrate, calibrateInput } from "../operations/calibrate.ts";
import { check, checkInput } from "../operations/check.ts";
import { compare, compareInput } from "../operations/compare.ts";
import { doctor, doctorInput } from "../operations/doctor.ts";
import { exportInput, exportRun } from "../operations/export.ts";
import { init, initInput } from "../operations/init.ts";
import { inspect, inspectInput } from "../operations/inspect.ts";
import * as intake from "../operations/intake.ts";
import { list, listInput } from "../operations/list.ts";
import { nexusCreate, nexusCreateInput } from "../operations/nexus-create.ts";
import { nexusInspect, nexusInspectInput } from "../operations/nexus-inspect.ts";
import { nexusRun } from "../operations/nexus-run.ts";
import * as task from "../operations/nexus-task.ts";
import { plan, planInput } from "../operations/plan.ts";
import { presets, presetsInput } from "../operations/presets.ts";
import { report, reportInput } from "../operations/report.ts";
import { resume, resumeInput } from "../operations/resume.ts";
import { run, runInput } from "../operations/run.ts";
import { save, saveInput } from "../operations/save.ts";
import { show, showInput } from "../operations/show.ts";
import { tally, tallyInput } from "../operations/tally.ts";
import type { Context, Result } from "../runner/context.ts";

/** An operation checks its own input, so it can be handed whatever a tool call gave. */
export type Action = [input: z.ZodObject, operation: (input: never, context: Context) => Promise<Result>];

export interface Tool {
  summary: string;
  readOnly?: boolean;
  actions: Record<string, Action>;
}

/** What a tool call may never say: that a person agreed, or where a prompt and a key go. */
const WITHHELD = ["approved", "yes", "baseUrl", "apiKeyEnv", "command", "price", "readRepo"];

/** The actions that give the same result when they are called again, and so may be called for a further page. */
export const REPEATABLE = new Set(
  "briefs check tally report export compare calibrate presets agents list inspect show doctor plan".split(" "),
);

export const TOOLS: Record<string, Tool> = {
  moot_run: {
    summary:
      "Put one question to many AI agents on a backend, and count their answers by code: a panel of simulated buyers, a jury, " +
      "a fan-out that edits files, or a council that debates. Give a preset or definition with its context files, or a topic " +
      "with a council preset. A long run answers `running`: follow it with moot_wait. Report the disclosure before any figure.",
    actions: { run: [runInput, run], resume: [resumeInput, resume] },
  },
  moot_host: {
    summary:
      "Moderate a run with your own sub-agents: init, then briefs (one sub-agent for each brief file), check, and briefs again " +
      "until none is owed. save files a reply that a sub-agent printed. Never answer for a unit or edit a brief.",
    actions: {
      init: [initInput, init],
      briefs: [briefsInput, briefs],
      check: [checkInput, check],
      save: [saveInput, save],
    },
  },
  moot_result: {
    summary:
      "Count a run (tally; a council's is its synthesis), write its HTML report or CSV, compare two runs, or calibrate one against real answers.",
    actions: {
      tally: [tallyInput, tally],
      report: [reportInput, report],
      export: [exportInput, exportRun],
      compare: [compareInput, compare],
      calibrate: [calibrateInput, calibrate],
    },
  },
  moot_look: {
    summary:
      "List presets, agents or runs, say how a run stands (inspect), show what one unit was sent and replied, or check which backends are ready (doctor).",
    readOnly: true,
    actions: {
      presets: [presetsInput, presets],
      agents: [agentsInput, agents],
      list: [listInput, list],
      inspect: [inspectInput, inspect],
      show: [showInput, show],
      doctor: [doctorInput, doctor],
    },
  },
  moot_nexus: {
    summary:
      "Verified file edits: export a fan-out as a plan, create a Nexus run from it, then start, record, verify and accept each task, or run them all unattended.",
    actions: {
      plan: [planInput, plan],
      create: [nexusCreateInput, nexusCreate],
      start: [task.nexusTaskInput, task.nexusStart],
      record: [task.nexusRecordInput, task.nexusRecord],
      verify: [task.nexusVerifyInput, task.nexusVerify],
      accept: [task.nexusTaskInput, task.nexusAccept],
      retry: [task.nexusRetryInput, task.nexusRetry],
      cancel: [task.nexusTaskInput, task.nexusCancel],
      inspect: [nexusInspectInput, nexusInspect],
      run: [resumeInput, nexusRun],
    },
  },
  moot_intake: {
    summary:
      "Ask before acting: plan gives the next questions of an intake file, record files the user's own answers, and render writes the brief.",
    actions: {
      check: [intake.intakeCheckInput, intake.intakeCheck],
      plan: [intake.intakePlanInput, intake.intakePlan],
      record: [intake.intakeRecordInput, intake.intakeRecord],
      render: [intake.intakeRenderInput, intake.intakeRender],
    },
  },
};

const fieldsOf = ([input]: Action): [string, z.ZodType][] =>
  Object.entries(input.shape).filter(([key]) => !WITHHELD.includes(key));

/** A field is optional here, with no default, since another action of the same tool may not take it. */
const offered = (field: z.ZodType): z.ZodType =>
  field instanceof z.ZodDefault ? z.optional(field.unwrap()).describe(field.description ?? "") : field.optional();

export function inputOf({ actions }: Tool): z.ZodObject {
  const fields = Object.values(actions).flatMap(fieldsOf);
  return z.strictObject({
    action: z.enum(Object.keys(actions)),
    ...Object.fromEntries(fields.map(([key, field]) => [key, offered(field)])),
    page: z.int().min(1).optional().describe("Which page of long lists, where a result has `paged`."),
  });
}

export function descriptionOf({ summary, actions }: Tool): string {
  const usage = Object.entries(actions).map(([name, action]) => {
    const keys = fieldsOf(action).map(([key, field]) => (field.safeParse(undefined).success ? `${key}?` : key));
    return `${name}(${keys.join(", ")})`;
  });
  return `${summary}\nActions: ${usage.join("; ")}. Paths are relative to the project.`;
}
