import { ask } from "../dispatch/ask.ts";
import type { Dispatch } from "../dispatch/dispatch.ts";
import { callFor } from "../dispatch/exchange.ts";
import type { Job } from "../plan/jobs.ts";
import { fenced } from "../text/escape.ts";
import { paragraphs } from "../text/words.ts";
import type { Ask, Assignment } from "./attempt.ts";
import { commandLine } from "./commands.ts";
import { answerFindings, deniedField } from "./fanout.ts";
import type { Finding } from "./finding.ts";
import { termsOf } from "./view.ts";

export interface AgentSettings {
  jobs: ReadonlyMap<string, Job>;
  /** The user's own time limit, which beats a task's `deadlineMs`. */
  timeoutMs?: number;
  /** The answer is a hand-written plan's report, whose `done` stands for the outcome. */
  reports: boolean;
}

/** Editing files takes an agent far longer than giving an opinion. */
const TIMEOUT_MS = 900_000;

function rulesOf({ task, findings }: Assignment): string {
  const checks = task.checks.map((check) => `- ${commandLine(check)}`).join("\n");
  const faults = findings.map(({ message, output }) => (output ? `${message}\n${fenced(output)}` : message));
  return paragraphs(
    `Work in the current folder, and change only: ${task.scope.join(", ")}. A change anywhere else voids the work.`,
    task.artifacts.length > 0 && `These must exist when you finish: ${task.artifacts.join(", ")}.`,
    ...termsOf(task),
    checks && `Your work will be checked with:\n${checks}`,
    faults.length > 0 && "An earlier attempt was not accepted, and none of its changes are here. What was wrong:",
    ...faults,
    "Make the changes first. Write no answer file: your last reply is the JSON object alone.",
  );
}

/** Asks through the engine, with its retries and its purse. A call is journaled for what it cost, not as an answer. */
export function agentOn(dispatch: Dispatch, { jobs, timeoutMs, reports }: AgentSettings): Ask {
  const { run, laneOf, paused } = dispatch;
  return async (assignment) => {
    const job = jobs.get(assignment.task.id) as Job;
    const limit = timeoutMs ?? assignment.task.deadlineMs ?? Math.max(TIMEOUT_MS, laneOf(job).timeoutMs);
    const call = callFor(run, job, limit);
    const addendum = `\n\n${rulesOf(assignment)}`;
    const brief = { ...call.brief, own: call.brief.own + addendum };
    const workspace = { dir: assignment.dir, access: "write" as const };
    const attempt = await ask(dispatch, job, { ...call, brief, workspace }, async () => {
      workspace.dir = await assignment.restart();
    });
    if (!attempt) return { fault: String(paused.reason) };
    run.append({ ...attempt, answer: undefined, retried: true, addendum });
    const { fault, reply, answer, problems, backend, model } = attempt;
    if (fault) return { fault };
    const undone: Finding[] = reports && answer?.done === false ? [{ message: `Not done: ${answer.summary}` }] : [];
    const findings = [...answerFindings(problems), ...undone];
    return { reply, by: { backend, model }, findings, deniedField: deniedField(run.study, answer) };
  };
}
