import { MootError } from "../../error.ts";
import type { Plan } from "../../spec/nexus-plan.ts";
import { count, quoted, some, suggestion } from "../../text/words.ts";
import { tasksToRecheck } from "../checks/combined.ts";
import { describeFindings } from "../checks/finding.ts";
import { isFinished, type NexusState, type Phase, type TaskState } from "../state.ts";

type Verb = "start" | "record" | "verify" | "accept" | "retry" | "cancel";

/** A Nexus run, as far as the order of its steps goes. */
export interface NexusRun {
  id: string;
  plan: Plan;
  state: NexusState;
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

export function taskOf({ id, state }: NexusRun, name: string): TaskState {
  const taskState = state.tasks.get(name);
  if (taskState) return taskState;
  const names = [...state.tasks.keys()];
  const hint = suggestion(name, names) || ` Its tasks: ${some(names)}.`;
  throw new MootError("not-found", `${id} has no task ${quoted(name)}.${hint}`);
}

/** The dependencies that are not accepted yet. */
export const awaited = (nexus: NexusRun, { task }: TaskState): TaskState[] =>
  task.dependsOn.map((id) => taskOf(nexus, id)).filter(({ phase }) => phase !== "accepted");

export const hasAttemptLeft = ({ attempts, task }: TaskState): boolean => attempts < task.maxAttempts;

/** What a task's phase allows. The first is the step forward. */
function allowedVerbs({ phase, outcome, unattended }: TaskState): Verb[] {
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
function blocker(nexus: NexusRun, taskState: TaskState): TaskState | undefined {
  if (taskState.phase !== "ready") return undefined;
  const busy = [...nexus.state.tasks.values()].filter(({ phase }) => phase === "started");
  const holdsSlot = busy.length >= nexus.plan.maxParallel ? busy[0] : undefined;
  return awaited(nexus, taskState)[0] ?? holdsSlot;
}

/** What follows once no task is open. */
function lastCommand({ id, plan, state }: NexusRun): string {
  const [unchecked] = tasksToRecheck(state);
  if (unchecked) return unchecked.unattended ? `moot nexus run ${id}` : `moot nexus verify ${id} ${unchecked.task.id}`;
  return plan.fanout ? `moot tally ${id}` : `moot nexus inspect ${id}`;
}

/** The command that moves this task on; for a finished task, or with none given, the one that moves the run on. */
export function nextCommand(nexus: NexusRun, taskState?: TaskState): string {
  const unfinished = [...nexus.state.tasks.values()].find((other) => !isFinished(other));
  let subject = taskState && taskState.phase !== "accepted" ? taskState : unfinished;
  if (!subject) return lastCommand(nexus);
  for (let other = blocker(nexus, subject); other; other = blocker(nexus, subject)) subject = other;
  if (subject.unattended && ["ready", "started", "verified"].includes(subject.phase))
    return `moot nexus run ${nexus.id}`;
  const [verb] = allowedVerbs(subject);
  const extra = verb === "retry" && !hasAttemptLeft(subject) ? " --extra" : "";
  return `moot nexus ${verb} ${nexus.id} ${subject.task.id}${extra}`;
}

function describePhase({ phase, outcome, findings, unattended }: TaskState): string {
  if (phase === "started" && !unattended) return "it is started, and its outcome is not recorded";
  if (phase !== "recorded") return `it is ${PHASE_WORDS[phase]}`;
  if (outcome !== "completed") return `it is recorded as ${outcome}`;
  return findings.length > 0 ? "it must be verified again" : "it is recorded and not verified";
}

function reasonToRefuse(nexus: NexusRun, taskState: TaskState, verb: Verb): string | undefined {
  const findings = verb === "accept" ? describeFindings(taskState.findings) : "";
  if (!allowedVerbs(taskState).includes(verb)) return `${describePhase(taskState)}. ${findings}`.trim();
  if (verb !== "start" || !blocker(nexus, taskState)) return undefined;
  const first = awaited(nexus, taskState).map(({ task }) => task.id);
  if (first.length > 0) return `it depends on ${some(first)}, which must be accepted first.`;
  return `maxParallel allows ${count(nexus.plan.maxParallel, "task")} at a time.`;
}

/** Refuses a step that is out of order, and names the right one. */
export function requireOrder(nexus: NexusRun, taskState: TaskState, verb: Verb): void {
  const reason = reasonToRefuse(nexus, taskState, verb);
  if (reason) throw refusal(`Cannot ${verb} ${taskState.task.id}: ${reason}`, nextCommand(nexus, taskState));
}

export const refusal = (reason: string, next: string): MootError =>
  new MootError("refused", `${reason}\nNext: ${next}`);
