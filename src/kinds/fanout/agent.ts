import type { CallResult } from "../../engine/events.ts";
import type { Job } from "../../engine/jobs.ts";
import { commandLine } from "../../nexus/checks/commands.ts";
import type { TaskRequest, TaskWorker } from "../../nexus/tasks/attempt.ts";
import { termsOf } from "../../nexus/view.ts";
import { ask } from "../../runner/ask.ts";
import { callFor } from "../../runner/calls.ts";
import { pauseOf, type RunSession } from "../../runner/session.ts";
import { fenced } from "../../text/escape.ts";
import { paragraphs } from "../../text/words.ts";
import { answerFindings, deniedField, reportFindings } from "./tasks.ts";

interface AgentSettings {
  jobs: ReadonlyMap<string, Job>;
  /** The user's own time limit, which beats a task's `deadlineMs`. */
  timeoutMs?: number;
  /** The answer is a report, whose `done` stands for the outcome. */
  reports: boolean;
}

/** Editing files takes an agent far longer than giving an opinion. */
const TIMEOUT_MS = 900_000;

function rulesOf({ task, findings }: TaskRequest): string {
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

/** Asks through the engine, with its retries and its cost cap. A call is journaled for what it cost, not as an answer. */
export function agentOn(session: RunSession, { jobs, timeoutMs, reports }: AgentSettings): TaskWorker {
  const { run, clientOf } = session;
  return async (request) => {
    const job = jobs.get(request.task.id) as Job;
    const limit = timeoutMs ?? request.task.deadlineMs ?? Math.max(TIMEOUT_MS, clientOf(job).timeoutMs);
    const call = callFor(run, job, limit);
    const addendum = `\n\n${rulesOf(request)}`;
    const brief = { ...call.brief, own: call.brief.own + addendum };
    const workspace = { dir: request.dir, access: "write" as const };
    run.keepSent(job, call);
    const event = await ask(session, job, { ...call, brief, workspace }, async () => {
      workspace.dir = await request.restart();
    });
    if (!event) return { fault: pauseOf(session)?.message ?? "" };
    const { result, by } = event;
    const kept: CallResult = result.status === "valid" ? { status: "unverified", reply: result.reply } : result;
    run.append({ ...event, result: kept, costOnly: true, addendum });
    if (result.status === "failed") return { fault: result.fault };
    const answer = result.status === "valid" ? result.answer : undefined;
    const findings = answerFindings(result.status === "invalid" ? result.problems : []);
    if (reports) findings.push(...reportFindings(answer));
    return { reply: result.reply, by, findings, deniedField: deniedField(run, answer) };
  };
}
