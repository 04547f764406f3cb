import { MootError } from "../../error.ts";
import { count, quoted, some, suggestion } from "../../text/words.ts";
import { tasksToRecheck } from "../checks/combined.ts";
import { describeFindings } from "../checks/finding.ts";
import { isFinished, type Phase, type TaskState } from "../state.ts";
import type { Nexus } from "../store.ts";

type Verb = "start" | "record" | "verify" | "accept" | "retry" | "cancel";

export const phaseInWords = (phase: Phase): string => (phase === "ready" ? "not started" : phase);

export function taskOf({ id, state }: Nexus, name: string): TaskState {
  const taskState = state.tasks.get(name);
  if (taskState) return taskState;
  const names = [...state.tasks.keys()];
  const hint = suggestion(name, names) || ` Its tasks: ${some(names)}.`;
  throw new MootError("not-found", `${id} has no task ${quoted(name)}.${hint}`);
}

/** The dependencies that are not accepted yet. */
export const awaited = (nexus: Nexus, { task }: TaskState): TaskState[] =>
  task.dependsOn.map((id) => taskOf(nexus, id)).filter(({ phase }) => phase !== "accepted");

export const hasAttemptLeft = ({ attempts, task }: TaskState): boolean => attempts < task.maxAttempts;

/** What a task's phase allows. The first is the step forward. */
function allowedVerbs({ phase, outcome, unattended }: TaskState): Verb[] {
  const checkable = outcome === "completed" && !unattended;
  const unverified: Verb[] = checkable ? ["verify", "retry", "cancel"] : ["retry", "cancel"];
  const byPhase: Record<Phase, Verb[]> = {
    ready: ["start", "cancel"],
    started: [unattended ? "retry" : "record", "cancel"],
    recorded: unverified,
    rejected: unverified,
    verified: checkable ? ["accept", "verify", "retry", "cancel"] : [],
    accepted: [],
    cancelled: ["retry"],
  };
  return byPhase[phase];
}

/** The task that must move before this one can start. */
function blocker(nexus: Nexus, taskState: TaskState): TaskState | undefined {
  if (taskState.phase !== "ready") return undefined;
  const busy = [...nexus.state.tasks.values()].filter(({ phase }) => phase === "started");
  const holdsSlot = busy.length >= nexus.plan.maxParallel ? busy[0] : undefined;
  return awaited(nexus, taskState)[0] ?? holdsSlot;
}

/** What follows once no task is open. */
function lastCommand({ id, plan, state }: Nexus): string {
  const [unchecked] = tasksToRecheck(state);
  if (unchecked) return unchecked.unattended ? `moot nexus run ${id}` : `moot nexus verify ${id} ${unchecked.task.id}`;
  return plan.fanout ? `moot tally ${id}` : `moot nexus inspect ${id}`;
}

/** The command that moves this task on; for a finished task, or with none given, the one that moves the run on. */
export function nextCommand(nexus: Nexus, taskState?: TaskState): string {
  const unfinished = [...nexus.state.tasks.values()].find((other) => !isFinished(other));
  let subject = taskState && taskState.phase !== "accepted" ? taskState : unfinished;
  if (!subject) return lastCommand(nexus);
  for (let other = blocker(nexus, subject); other; other = blocker(nexus, subject)) subject = other;
  const needsNoPerson = subject.unattended && ["ready", "started", "verified"].includes(subject.phase);
  if (needsNoPerson) return `moot nexus run ${nexus.id}`;
  const [forward] = allowedVerbs(subject);
  // Verifying the same work again would fail the same check.
  const failedCheck = forward === "verify" && subject.findings.some(({ check }) => check);
  const afterFailure = hasAttemptLeft(subject) ? "retry" : "cancel";
  const verb = failedCheck ? afterFailure : forward;
  const extra = verb === "retry" && !hasAttemptLeft(subject) ? " --extra" : "";
  // `done` records, verifies and accepts in one step.
  const command = verb === "record" ? "done" : verb;
  return `moot nexus ${command} ${nexus.id} ${subject.task.id}${extra}`;
}

function describePhase({ phase, outcome, findings, unattended }: TaskState): string {
  if (phase === "started" && !unattended) return "it is started, and its outcome is not recorded";
  if (phase !== "recorded") return `it is ${phaseInWords(phase)}`;
  if (outcome !== "completed") return `it is recorded as ${outcome}`;
  return findings.length > 0 ? "it must be verified again" : "it is recorded and not verified";
}

function reasonToRefuse(nexus: Nexus, taskState: TaskState, verb: Verb): string | undefined {
  const findings = verb === "accept" ? describeFindings(taskState.findings) : "";
  if (!allowedVerbs(taskState).includes(verb)) return `${describePhase(taskState)}. ${findings}`.trim();
  if (verb !== "start" || !blocker(nexus, taskState)) return undefined;
  const first = awaited(nexus, taskState).map(({ task }) => task.id);
  if (first.length > 0) return `it depends on ${some(first)}, which must be accepted first.`;
  return `maxParallel allows ${count(nexus.plan.maxParallel, "task")} at a time.`;
}

/** Refuses a step that is out of order, and names the right one. */
export function requireOrder(nexus: Nexus, taskState: TaskState, verb: Verb): void {
  const reason = reasonToRefuse(nexus, taskState, verb);
  if (reason) throw refusal(`Cannot ${verb} ${taskState.task.id}: ${reason}`, nextCommand(nexus, taskState));
}

export const refusal = (reason: string, next: string): MootError =>
  new MootError("refused", `${reason}\nNext: ${next}`);
