import fs from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { HOST, happensTo, type Verdict } from "../../engine/events.ts";
import type { Answer } from "../../engine/fields/field-type.ts";
import type { Job } from "../../engine/jobs.ts";
import type { RunView } from "../../engine/procedure.ts";
import { parseAnswerFile, parseReply } from "../../engine/reply.ts";
import type { Manifest } from "../../engine/study.ts";
import { MootError } from "../../error.ts";
import { describeCombinedFailure, tasksToRecheck } from "../../nexus/checks/combined.ts";
import { type CheckFinding, describeFindings, type TaskAnswer } from "../../nexus/checks/finding.ts";
import { allFinished, changedPaths, leftoversOf, type NexusState, type TaskState } from "../../nexus/state.ts";
import { describeLeftovers, describeReplaced } from "../../nexus/view.ts";
import { MAX_PARALLEL, MAX_TASKS, type Plan, taskFor } from "../../spec/nexus-plan.ts";
import { invalidInput } from "../../spec/source.ts";
import { answerPath, loadAnswerFile } from "../../store/answer-files.ts";
import { isUnderNexus, type OpenRun, type Run, UNDER_NEXUS } from "../../store/open-run.ts";
import { withArticle } from "../../text/words.ts";
import type { Poll } from "../poll/definition.ts";

export function fanoutOf({ study, procedure }: RunView): Poll {
  const { id, kind, calls, n } = study.manifest;
  if (procedure.writesFiles && calls === n) return study as Poll;
  const why = procedure.writesFiles
    ? "has several jobs for each unit"
    : `is ${withArticle(kind)}, whose units edit no files`;
  throw new MootError("refused", `${id} ${why}. Only a plain fanout becomes a Nexus plan.`);
}

export const jobsByUnit = ({ procedure }: Run): Map<string, Job> =>
  new Map([...procedure.jobs(0)].map((job) => [job.card.id, job]));

/** Whether `moot fanout` made the run, and not a definition. */
const isOneCommand = ({ command }: Manifest): boolean => command === "fanout";

/** One task for each unit. */
export function planOf({ manifest, definition, cards }: Poll): Plan {
  if (cards.length > MAX_TASKS)
    throw invalidInput(`Nexus takes ${MAX_TASKS} tasks at most, not ${cards.length}. Split the units file.`);
  const objective = (unit: string): string =>
    `Read the brief .moot/runs/${manifest.id}/briefs/${unit}.md and follow it exactly; it is your whole instruction.`;
  return {
    schemaVersion: 1,
    id: definition.id,
    fanout: manifest.id,
    maxParallel: Math.min(manifest.wave, MAX_PARALLEL),
    ...(isOneCommand(manifest) && { sharedChecks: true }),
    tasks: cards.map((card) => taskFor(card, objective(card.id), definition)),
  };
}

export const answerFindings = (problems: readonly string[] = []): CheckFinding[] =>
  problems.length > 0 ? [{ message: `The answer is invalid: ${problems.join(" ")}` }] : [];

export const asksForReports = ({ study }: RunView): boolean => isOneCommand(study.manifest);

export const reportFindings = (report?: Answer): CheckFinding[] =>
  report?.done === false ? [{ message: `Not done: ${report.summary}` }] : [];

/** The field that the tally rates, if an answer has false in it. */
export function deniedField(run: RunView, answer?: Answer): string | undefined {
  const field = fanoutOf(run).definition.tally?.rate;
  return field && answer?.[field] === false ? field : undefined;
}

/** The built-in check of a task that is done by hand. */
export function answerOnFile(run: Run, unit: string): TaskAnswer {
  const job = jobsByUnit(run).get(unit) as Job;
  const file = answerPath(run, job.id);
  if (!fs.existsSync(file))
    return { findings: [{ message: `There is no answer yet. The agent must write it to ${file}` }] };
  const { text, problem } = loadAnswerFile(file);
  const parsed = problem ? undefined : parseAnswerFile(run.procedure.answerSchema(job), text, unit);
  const problems = problem ? [problem] : parsed?.problems;
  const findings = answerFindings(problems && [...problems, `Write it to ${file}`]);
  if (asksForReports(run)) findings.push(...reportFindings(parsed?.answer));
  return { reply: text, findings, deniedField: deniedField(run, parsed?.answer) };
}

/** What the tally is to say of a task that has no accepted work. Nothing, if nothing has gone wrong. */
function reasonAgainst(task: TaskState): string | undefined {
  const { phase, findings, outcome = "completed", summary, interruption, patch } = task;
  if (phase === "cancelled") return findings.length > 0 ? `cancelled: ${describeFindings(findings)}` : "cancelled";
  if (outcome !== "completed") return `not accepted: recorded as ${outcome}${summary ? ` (${summary})` : ""}`;
  const kept = patch ? ` Its work is kept in ${patch}` : "";
  return phase === "rejected" ? `not accepted: ${describeFindings(findings)}${kept}` : interruption;
}

/** What the tally does not yet know of a task. */
function newVerdict(run: Run, job: Job, task: TaskState, objection?: Verdict): Verdict | undefined {
  const known = run.state.jobs.get(job.id);
  if (task.phase === "accepted" && !objection) {
    const { reply = "" } = task;
    const schema = run.procedure.answerSchema(job);
    const { answer } = parseReply(schema, { text: reply }, { unit: job.card.id, needsId: false });
    if (!answer || isDeepStrictEqual(answer, known?.answer)) return undefined;
    return { status: "accepted", reply, answer, idle: changedPaths(task).length === 0 || undefined };
  }
  const reason = reasonAgainst(task);
  const verdict: Verdict = objection ?? (reason ? { status: "rejected", reason } : { status: "open" });
  if (verdict.status === "rejected") return verdict.reason === known?.fault ? undefined : verdict;
  const hasBegun = objection || task.attempts > 0 || known;
  return hasBegun && !known?.hasOpenTask ? verdict : undefined;
}

/** With a task's id, the key of the record that lists the files which its accepted work changed. */
export const CHANGED_FILES = "changed-files.";

/** The same, for the files that its unaccepted work left changed. */
export const LEFT_FILES = "left-files.";

function publishList(run: OpenRun, key: string, value: string[]): void {
  if (!isDeepStrictEqual(value, run.state.records.get(key) ?? [])) run.append({ type: "record", key, value });
}

/** Brings the fan-out's record of a unit in line with its task, so that a tally counts accepted work only. */
export function publish(run: OpenRun, job: Job, task: TaskState, objection?: Verdict): void {
  publishList(run, CHANGED_FILES + task.task.id, [...new Set(task.acceptedChanges.map(({ path }) => path))]);
  const verdict = newVerdict(run, job, task, objection);
  if (verdict) run.append({ type: "verdict", ...happensTo(job), by: task.by ?? HOST, verdict });
}

/** By task, why accepted work does not count yet: its checks fail on the combined work, or have still to run on it. */
function objectionsIn(state: NexusState): Map<string, Verdict> {
  const unchecked = allFinished(state) && state.combinedFailures.length === 0 ? tasksToRecheck(state) : [];
  const objections = new Map<string, Verdict>(unchecked.map(({ task }) => [task.id, { status: "open" }]));
  for (const failure of state.combinedFailures) {
    const accepted = failure.tasks.filter((id) => state.tasks.get(id)?.phase === "accepted");
    for (const id of accepted) objections.set(id, { status: "rejected", reason: describeCombinedFailure(failure) });
  }
  return objections;
}

/** Gives the tally what it must tell the user about their files. */
function publishWarnings(run: OpenRun, state: NexusState): void {
  const warnings: string[] = [];
  for (const [id, task] of state.tasks) {
    const left = leftoversOf(state, task);
    publishList(run, LEFT_FILES + id, left?.paths ?? []);
    if (left) warnings.push(describeLeftovers(id, left));
    if (task.phase === "accepted" && task.replaced) warnings.push(describeReplaced(id, task.replaced));
  }
  publishList(run, "warnings", warnings);
}

/** Brings the fan-out's record of every unit up to date. From then on, an answer file alone no longer counts. */
export function publishAll(run: OpenRun, state: NexusState): void {
  if (!isUnderNexus(run)) run.append({ type: "record", key: UNDER_NEXUS, value: true });
  const jobs = jobsByUnit(run);
  const objections = objectionsIn(state);
  for (const [id, task] of state.tasks) publish(run, jobs.get(id) as Job, task, objections.get(id));
  publishWarnings(run, state);
}
