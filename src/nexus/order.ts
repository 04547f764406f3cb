import { MootError } from "../error.ts";
import type { Plan } from "../spec/nexus-plan.ts";
import { count, quoted, some, suggestion } from "../text/words.ts";
import { tasksToRecheck } from "./combined.ts";
import { inWords } from "./finding.ts";
import type { Phase, State, TaskState } from "./state.ts";

export type Verb = "start" | "record" | "verify" | "accept" | "retry" | "cancel";

/** A Nexus run, as far as the order of its steps goes. */
export interface Board {
  id: string;
  plan: Plan;
  state: State;
}

export const PHASE_WORDS: Record<Phase, string> = {
  ready: "not started",
  started: "started",
  recorded: "recorded",
  verified: "verified",
  rejected: "rejected",
  accepted: "accepted",
  cancelled: "cancelled",
};

export function taskOf({ id, state }: Board, name: string): TaskState {
  const one = state.tasks.get(name);
  if (one) return one;
  const names = [...state.tasks.keys()];
  const hint = suggestion(name, names) || ` Its tasks: ${some(names)}.`;
  throw new MootError("not-found", `${id} has no task ${quoted(name)}.${hint}`);
}

/** The dependencies that are not accepted yet. */
export const awaited = (board: Board, { task }: TaskState): TaskState[] =>
  task.dependsOn.map((id) => taskOf(board, id)).filter(({ phase }) => phase !== "accepted");

export const hasAttemptLeft = ({ attempts, task }: TaskState): boolean => attempts < task.maxAttempts;

const running = ({ state }: Board): TaskState[] => [...state.tasks.values()].filter(({ phase }) => phase === "started");

/** What a task's phase allows. The first is the step forward. */
function verbsOf({ phase, outcome, unattended }: TaskState): Verb[] {
  const checkable = outcome === "completed" && !unattended;
  switch (phase) {
    case "ready":
      return ["start", "cancel"];
    case "started":
      return unattended ? ["retry", "cancel"] : ["record", "cancel"];
    case "recorded":
    case "rejected":
      return checkable ? ["verify", "retry", "cancel"] : ["retry", "cancel"];
    case "verified":
      return checkable ? ["accept", "verify", "retry", "cancel"] : [];
    case "cancelled":
      return ["retry"];
    default:
      return [];
  }
}

/** The task that must move before this one can start. */
function blocker(board: Board, one: TaskState): TaskState | undefined {
  if (one.phase !== "ready") return undefined;
  const busy = running(board);
  return awaited(board, one)[0] ?? (busy.length >= board.plan.maxParallel ? busy[0] : undefined);
}

/** What follows once no task is open. */
function lastCommand({ id, plan, state }: Board): string {
  const [unchecked] = tasksToRecheck(state);
  if (unchecked) return unchecked.unattended ? `moot nexus run ${id}` : `moot nexus verify ${id} ${unchecked.task.id}`;
  return plan.fanout ? `moot tally ${id}` : `moot nexus inspect ${id}`;
}

/** The command that moves this task on; for a finished task, or with none given, the one that moves the run on. */
export function nextCommand(board: Board, one?: TaskState): string {
  const open = ({ phase }: TaskState): boolean => phase !== "accepted" && phase !== "cancelled";
  let subject = one && one.phase !== "accepted" ? one : [...board.state.tasks.values()].find(open);
  if (!subject) return lastCommand(board);
  for (let other = blocker(board, subject); other; other = blocker(board, subject)) subject = other;
  if (subject.unattended && ["ready", "started", "verified"].includes(subject.phase))
    return `moot nexus run ${board.id}`;
  const [verb] = verbsOf(subject);
  const extra = verb === "retry" && !hasAttemptLeft(subject) ? " --extra" : "";
  return `moot nexus ${verb} ${board.id} ${subject.task.id}${extra}`;
}

function standing({ phase, outcome, findings, unattended }: TaskState): string {
  if (phase === "started" && !unattended) return "it is started, and its outcome is not recorded";
  if (phase !== "recorded") return `it is ${PHASE_WORDS[phase]}`;
  if (outcome !== "completed") return `it is recorded as ${outcome}`;
  return findings.length > 0 ? "it must be verified again" : "it is recorded and not verified";
}

function obstacle(board: Board, one: TaskState, verb: Verb): string | undefined {
  if (!verbsOf(one).includes(verb)) return `${standing(one)}. ${verb === "accept" ? inWords(one.findings) : ""}`.trim();
  if (verb !== "start" || !blocker(board, one)) return undefined;
  const first = awaited(board, one).map(({ task }) => task.id);
  if (first.length > 0) return `it depends on ${some(first)}, which must be accepted first.`;
  return `maxParallel allows ${count(board.plan.maxParallel, "task")} at a time.`;
}

/** Refuses a step that is out of order, and names the right one. */
export function requireOrder(board: Board, one: TaskState, verb: Verb): void {
  const reason = obstacle(board, one, verb);
  if (!reason) return;
  throw new MootError("refused", `Cannot ${verb} ${one.task.id}: ${reason}\nNext: ${nextCommand(board, one)}`);
}
