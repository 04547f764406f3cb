import * as z from "zod";
import { auditKey } from "../../engine/audit.ts";
import { MootError } from "../../error.ts";
import type { Failure } from "../../failure.ts";
import { readRun } from "../../kinds/index.ts";
import { ask } from "../../operations/ask.ts";
import { audit } from "../../operations/audit.ts";
import { resume } from "../../operations/resume.ts";
import { run } from "../../operations/run.ts";
import { themes } from "../../operations/themes.ts";
import { BackgroundCall } from "../../runner/background-call.ts";
import type { Context, Progress, Result } from "../../runner/context.ts";
import type { ForecastResult } from "../../runner/forecast.ts";
import { parseInput } from "../../spec/problems.ts";
import { loadAudits } from "../../store/audits.ts";
import { runName } from "../../store/runs.ts";
import { withoutFlags } from "../../text/flagless.ts";
import { type AnyAction, action, offer } from "./action.ts";

const KEPT_ENDED = 32;

const WHO_ANSWERS = ["backend", "model", "maxCost", "dryRun", "approved"] as const;
const COUNCIL = ["topic", "rounds", "agents", "goal", "decision", "doc", "resolve"] as const;

const resumeAny = offer(resume, ["run", ...WHO_ANSWERS]);

/** A run that edits files also runs its checks, which are commands. */
const resumeAsking: typeof resumeAny = async (input, context) => {
  const { procedure, study } = readRun(context, parseInput(runName, input.run) as string, { peek: true });
  if (!procedure.writesFiles) return resumeAny(input, context);
  throw new MootError(
    "refused",
    `This run edits files and runs checks. Go on in a terminal: moot resume ${study.manifest.id}`,
  );
};

/** What calls a model. A definition can hold commands, so a request can name none. */
const TASKS = {
  run: offer(run, ["survey", ...COUNCIL, "seed", ...WHO_ANSWERS]),
  resume: resumeAsking,
  ask: offer(ask, ["run", "question", "where", "type", "option", "variant", ...WHO_ANSWERS]),
  themes: offer(themes, ["run", ...WHO_ANSWERS]),
  audit: offer(audit, WHO_ANSWERS),
};

export type TaskName = keyof typeof TASKS;

/** A piece of work, and its input. */
export type WorkRequest = { [N in TaskName]: { task: N; input: Parameters<(typeof TASKS)[N]>[0] } }[TaskName];

export const workRequest = z.strictObject({
  task: z.enum(Object.keys(TASKS) as TaskName[]),
  input: z.record(z.string(), z.unknown()),
}) as z.ZodType<WorkRequest, WorkRequest>;

export const doWork = ({ task, input }: WorkRequest, context: Context): Promise<Result> =>
  (TASKS[task] as AnyAction)(input as never, context) as Promise<Result>;

/** What the work would take, with the audit of each model that would answer. */
async function forecast({ task, input }: WorkRequest, context: Context) {
  const plan = (await doWork({ task, input: { ...input, dryRun: true } } as WorkRequest, context)) as ForecastResult;
  const audits = loadAudits(context);
  return {
    ...plan,
    notes: plan.notes.map(withoutFlags),
    forecast: plan.forecast.map((own) => ({ ...own, audit: audits[auditKey(own)] })),
  };
}

/** How a piece of work stands. */
export interface WorkStatus {
  id: string;
  run?: string;
  notes: string[];
  latest?: Progress;
  question?: string;
  ended?: { isDeclined: boolean; failure?: string };
}

function statusOf({ pendingId: id, run, notes, latest, question, result }: BackgroundCall): WorkStatus {
  const { error, message } = (result ?? {}) as Partial<Pick<Failure, "error"> & Pick<ForecastResult, "message">>;
  const failure = error?.message ?? message;
  const ended = result && { isDeclined: result.status === "needs-approval", failure: failure && withoutFlags(failure) };
  return { id, run: run ?? result?.run, notes, latest, question: question?.text, ended };
}

/** The work that this server has begun. It goes on when the page that began it is closed. */
export class Work {
  /** Newest first. */
  #calls: BackgroundCall[] = [];

  start(request: WorkRequest, context: Context): WorkStatus {
    const call = new BackgroundCall((own) => doWork(request, own), context, true);
    this.#calls = [call, ...this.#calls.filter(({ result }, age) => !result || age < KEPT_ENDED)];
    return statusOf(call);
  }

  get(id: string): BackgroundCall {
    const call = this.#calls.find(({ pendingId }) => pendingId === id);
    if (!call) throw new MootError("not-found", "That work is no longer known. Its run, if it began, is under Runs.");
    return call;
  }

  all(): WorkStatus[] {
    return this.#calls.map(statusOf);
  }

  async stopAll(): Promise<void> {
    for (const call of this.#calls) call.stop();
    await Promise.all(this.#calls.map(({ ended }) => ended));
  }
}

const byId = z.strictObject({ id: z.string() });

export const workActions = (work: Work) => ({
  forecast: action(workRequest, forecast),
  start: action(workRequest, (request, context) => work.start(request, context)),
  work: action(z.strictObject({}), () => ({ work: work.all() })),
  reply: action(byId.extend({ agrees: z.boolean() }), ({ id, agrees }) => {
    work.get(id).question?.answer(agrees);
    return {};
  }),
  pause: action(byId, ({ id }) => {
    work.get(id).stop();
    return {};
  }),
});
