import { MootError } from "../../error.ts";
import type { Plan } from "../../spec/nexus-plan.ts";
import { count, quoted, some, suggestion } from "../../text/words.ts";
import { tasksToRecheck } from "../checks/combined.ts";
import { describeFindings } from "../checks/finding.ts";
import type { NexusState, Phase, TaskState } from "../state.ts";

export type Verb = "start" | "record" | "verify" | "accept" | "retry" | "cancel";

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
  const one = state.tasks.get(name);
  if (one) return one;
  const names = [...state.tasks.keys()];
  const hint = suggestion(name, names) || ` Its tasks: ${some(names)}.`;
  throw new MootError("not-found", `${id} has no task ${quoted(name)}.${hint}`);
}

/** The dependencies that are not accepted yet. */
export const awaited = (nexus: NexusRun, { task }: TaskState): TaskState[] =>
  task.dependsOn.map((id) => taskOf(nexus, id)).filter(({ phase }) => phase !== "accepted");

export const hasAttemptLeft = ({ attempts, task }: TaskState): boolean => attempts < task.maxAttempts;

const running = ({ state }: NexusRun): TaskState[] =>
  [...state.tasks.values()].filter(({ phase }) => phase === "started");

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
function blocker(nexus: NexusRun, one: TaskState): TaskState | undefined {
  if (one.phase !== "ready") return undefined;
  const busy = running(nexus);
  return awaited(nexus, one)[0] ?? (busy.length >= nexus.plan.maxParallel ? busy[0] : undefined);
}

/** What follows once no task is open. */
function lastCommand({ id, plan, state }: NexusRun): string {
  const [unchecked] = tasksToRecheck(state);
  if (unchecked) return unchecked.unattended ? `moot nexus run ${id}` : `moot nexus verify ${id} ${unchecked.task.id}`;
  return plan.fanout ? `moot tally ${id}` : `moot nexus inspect ${id}`;
}

/** The command that moves this task on; for a finished task, or with none given, the one that moves the run on. */
export function nextCommand(nexus: NexusRun, one?: TaskState): string {
  const open = ({ phase }: TaskState): boolean => phase !== "accepted" && phase !== "cancelled";
  let subject = one && one.phase !== "accepted" ? one : [...nexus.state.tasks.values()].find(open);
  if (!subject) return lastCommand(nexus);
  for (let other = blocker(nexus, subject); other; other = blocker(nexus, subject)) subject = other;
  if (subject.unattended && ["ready", "started", "verified"].includes(subject.phase))
    return `moot nexus run ${nexus.id}`;
  const [verb] = verbsOf(subject);
  const extra = verb === "retry" && !hasAttemptLeft(subject) ? " --extra" : "";
  return `moot nexus ${verb} ${nexus.id} ${subject.task.id}${extra}`;
}

function standing({ phase, outcome, findings, unattended }: TaskState): string {
  if (phase === "started" && !unattended) return "it is started, and its outcome is not recorded";
  if (phase !== "recorded") return `it is ${PHASE_WORDS[phase]}`;
  if (outcome !== "completed") return `it is recorded as ${outcome}`;
  return findings.length > 0 ? "it must be verified again" : "it is recorded and not verified";
}

function obstacle(nexus: NexusRun, one: TaskState, verb: Verb): string | undefined {
  if (!verbsOf(one).includes(verb))
    return `${standing(one)}. ${verb === "accept" ? describeFindings(one.findings) : ""}`.trim();
  if (verb !== "start" || !blocker(nexus, one)) return undefined;
  const first = awaited(nexus, one).map(({ task }) => task.id);
  if (first.length > 0) return `it depends on ${some(first)}, which must be accepted first.`;
  return `maxParallel allows ${count(nexus.plan.maxParallel, "task")} at a time.`;
}

/** Refuses a step that is out of order, and names the right one. */
export function requireOrder(nexus: NexusRun, one: TaskState, verb: Verb): void {
  const reason = obstacle(nexus, one, verb);
  if (!reason) return;
  throw new MootError("refused", `Cannot ${verb} ${one.task.id}: ${reason}\nNext: ${nextCommand(nexus, one)}`);
}
