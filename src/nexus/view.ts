import { type Block, heading, list, notice, paragraph, verbatim } from "../render/doc.ts";
import type { Task } from "../spec/nexus-plan.ts";
import { shellWord } from "../text/escape.ts";
import { clip, count, some } from "../text/words.ts";
import { describeCombinedFailure } from "./checks/combined.ts";
import type { CombinedFailure, Replaced } from "./events.ts";
import { attemptFile, changedPaths, type Leftovers, leftoversOf, type Phase, type TaskState } from "./state.ts";
import type { Nexus } from "./store.ts";
import { awaited, phaseInWords } from "./tasks/order.ts";

const LISTED_TASKS = 50;

/** A task as results show it. */
export interface TaskView extends Pick<TaskState, "attempts" | "outcome" | "summary" | "findings" | "patch"> {
  id: string;
  status: Phase;
  verification: "pending" | "passed" | "failed";
  acceptance: "pending" | "accepted";
  objective: string;
  /** Its acceptance criteria, authorizations and resources, as whoever does the work is told them. */
  terms: string[];
  scope: string[];
  maxAttempts: number;
  /** The dependencies that are not accepted yet. */
  waitsFor: string[];
  /** It is still at work after its `deadlineMs`. */
  overdue: boolean;
  /** The files of its scope that it changed. */
  changed: string[];
  /** What it wrote in a worktree that git ignores, and that was therefore not applied. */
  ignored: string[];
  /** The uncommitted files that its accepted work changed, and the patch that undoes that work. */
  replaced?: Replaced;
  /** What its unaccepted work by hand left changed in the project, and the patch that undoes that. */
  left?: Leftovers;
}

export function termsOf({ acceptance = [], authorizations = [], resources = [] }: Task): string[] {
  const section = (title: string, items: string[]): string[] =>
    items.length > 0 ? [[title, ...items].join("\n- ")] : [];
  return [
    ...section("The work is acceptable only if:", acceptance),
    ...section("Already allowed, within the scope:", authorizations),
    ...section("Read these as you need, and do not change them:", resources),
  ];
}

export const describeReplaced = (task: string, { paths, undo }: Replaced): string =>
  `${task} changed ${some(paths)}, where you had uncommitted edits. If they are gone, this undoes the task: git apply ${shellWord(undo)}`;

export function describeLeftovers(task: string, { paths, undo }: Leftovers): string {
  const advice = undo ? `To undo that: git apply ${shellWord(undo)}` : "Undo that by hand.";
  return `${task} was not accepted, but left its changes in ${some(paths)}. ${advice}`;
}

const COMBINED_ADVICE =
  'The work is in your files. Fix them, or reopen one of these tasks with "moot nexus retry RUN TASK". The next command checks again.';

const layoutProblem = (message: string, output?: string): Block[] =>
  output ? [notice(message), verbatim(output)] : [notice(message)];

export function layoutCombined(failures: readonly CombinedFailure[]): Block[] {
  if (failures.length === 0) return [];
  const listed = failures.slice(0, LISTED_TASKS);
  const blocks = listed.flatMap((failure) => layoutProblem(describeCombinedFailure(failure), failure.output));
  return [...blocks, paragraph(COMBINED_ADVICE)];
}

function verificationOf(phase: Phase): TaskView["verification"] {
  if (phase === "verified" || phase === "accepted") return "passed";
  return phase === "rejected" ? "failed" : "pending";
}

export function viewOf(nexus: Nexus, taskState: TaskState, now: number): TaskView {
  const { task, phase, attempts, outcome, summary, interruption, startedAt = "", patch } = taskState;
  const findings = [...taskState.findings];
  if (interruption) findings.push({ message: `The last attempt ended early: ${interruption}` });
  return {
    id: task.id,
    status: phase,
    verification: verificationOf(phase),
    acceptance: phase === "accepted" ? phase : "pending",
    objective: task.objective,
    terms: termsOf(task),
    scope: task.scope,
    attempts,
    maxAttempts: task.maxAttempts,
    outcome,
    summary,
    waitsFor: awaited(nexus, taskState).map((other) => other.task.id),
    overdue: phase === "started" && now > Date.parse(startedAt) + (task.deadlineMs ?? Number.POSITIVE_INFINITY),
    changed: changedPaths(taskState),
    ignored: taskState.ignored ?? [],
    findings,
    patch,
    replaced: phase === "accepted" ? taskState.replaced : undefined,
    left: leftoversOf(nexus.state, taskState),
  };
}

function taskLine(view: TaskView): string {
  const { id, status, outcome = "completed", summary, attempts, waitsFor, changed, ignored } = view;
  const facts = [
    status === "ready" && attempts > 0 ? "to be started again" : phaseInWords(status),
    outcome !== "completed" && `outcome=${outcome}${summary ? ` (${clip(summary, 200)})` : ""}`,
    `verification=${view.verification}`,
    `acceptance=${view.acceptance}`,
    attempts > 1 && count(attempts, "attempt"),
    view.overdue && "past its deadline",
    waitsFor.length > 0 && `waits for ${some(waitsFor, 3)}`,
    view.verification === "passed" && (changed.length > 0 ? `changed ${some(changed, 3)}` : "changed no file"),
    ignored.length > 0 &&
      `left out as ignored by git: ${some(ignored, 3)} (kept in ${attemptFile(id, attempts, "ignored")}, in the run's folder under .moot/nexus)`,
  ];
  return `${id}: ${facts.filter(Boolean).join("; ")}`;
}

function layoutFindings({ id, status, findings, patch, replaced, left }: TaskView): Block[] {
  if (replaced) return [notice(describeReplaced(id, replaced))];
  if (status === "accepted") return [];
  const blocks = findings.flatMap(({ message, output }) => layoutProblem(`${id}: ${message}`, output));
  if (left) blocks.push(notice(describeLeftovers(id, left)));
  if (!patch || findings.length === 0) return blocks;
  const kept = `The work of ${id} is kept in ${patch}; "git apply" takes it, with --reject where your own edits clash.`;
  return [...blocks, paragraph(kept)];
}

/** A line for each task, and then what is wrong. In a long run, the tasks with findings go first. */
export function layoutRun(run: string, views: readonly TaskView[], failures: readonly CombinedFailure[]): Block[] {
  const urgency = ({ findings, status, replaced, left }: TaskView): number => {
    if (findings.length > 0 || replaced || left) return 0;
    return status === "accepted" ? 2 : 1;
  };
  const unlisted = views.length - LISTED_TASKS;
  const listed = unlisted > 0 ? views.toSorted((a, b) => urgency(a) - urgency(b)).slice(0, LISTED_TASKS) : views;
  const lines = listed.map(taskLine);
  if (unlisted > 0) lines.push(`… and ${unlisted} more; --json lists them all.`);
  const accepted = views.filter(({ status }) => status === "accepted").length;
  const but = failures.length > 0 ? ", but the combined work fails its checks" : "";
  const title = heading(1, `${run}: ${accepted} of ${count(views.length, "task")} accepted${but}.`);
  return [title, list(lines), ...listed.flatMap(layoutFindings), ...layoutCombined(failures)];
}

const SCOPE_ADVICE = "Moot reverts nothing. Undo such a change, or if it is the user's own, verify with --keep PATH.";

/** One task after a step that was taken by hand. */
export function layoutStep(view: TaskView): Block[] {
  const { status, scope, objective, terms, findings, patch } = view;
  const assignment = [objective, ...terms, `Apart from an answer file, write only in: ${scope.join(", ")}`];
  const blocks = [paragraph(taskLine(view))];
  if (status === "started") blocks.push(verbatim(assignment.join("\n")));
  blocks.push(...layoutFindings(view));
  if (status === "rejected" && !patch && findings.some(({ stray }) => stray)) blocks.push(paragraph(SCOPE_ADVICE));
  return blocks;
}
