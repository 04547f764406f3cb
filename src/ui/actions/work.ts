import * as z from "zod";
import { MootError } from "../../error.ts";
import type { Failure } from "../../failure.ts";
import type { DriveResult } from "../../kinds/drive.ts";
import { ask } from "../../operations/ask.ts";
import { audit } from "../../operations/audit.ts";
import { resume } from "../../operations/resume.ts";
import { run } from "../../operations/run.ts";
import { themes } from "../../operations/themes.ts";
import { BackgroundCall } from "../../runner/background-call.ts";
import type { Context, Progress, Result } from "../../runner/context.ts";
import { type AnyAction, action, offer } from "./action.ts";

const KEPT_ENDED = 32;

const WHO_ANSWERS = ["backend", "model", "maxCost", "dryRun", "approved"] as const;
const COUNCIL = ["topic", "rounds", "agents", "goal", "decision", "doc", "resolve"] as const;

/** What calls a model. A definition can hold commands, so a request can name none. */
const TASKS = {
  run: offer(run, ["survey", ...COUNCIL, "seed", ...WHO_ANSWERS]),
  resume: offer(resume, ["run", ...WHO_ANSWERS]),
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

/** How a piece of work stands. */
export interface WorkStatus {
  id: string;
  run?: string;
  notes: string[];
  latest?: Progress;
  question?: string;
  ended?: { status: string; message?: string };
}

function statusOf({ pendingId: id, run, notes, latest, question, result }: BackgroundCall): WorkStatus {
  const { error, reason, message } = (result ?? {}) as Partial<Pick<Failure, "error"> & Pick<DriveResult, "reason">> & {
    message?: string;
  };
  const ended = result && { status: result.status, message: error?.message ?? reason ?? message };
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
