import { inScope, type Plan, type Task } from "../spec/nexus-plan.ts";
import type { CheckFinding } from "./checks/finding.ts";
import type {
  AttemptOutcome,
  CombinedFailure,
  FileChange,
  NexusEvent,
  SavedScope,
  Step,
  VerifiedWork,
} from "./events.ts";

export type Phase = "ready" | "started" | "recorded" | "verified" | "rejected" | "accepted" | "cancelled";

export interface TaskState extends VerifiedWork {
  task: Task;
  phase: Phase;
  attempts: number;
  /** The latest attempt was made in a worktree. */
  unattended: boolean;
  /** It may write to its scope in the project itself: from `start` until `accept` or `cancel`. */
  isOpen: boolean;
  startedAt?: string;
  outcome?: AttemptOutcome;
  summary?: string;
  findings: CheckFinding[];
  final?: boolean;
  /** The files that the last rejected attempt changed in its worktree. */
  rejectedPaths?: string[];
  interruption?: string;
  saved?: SavedScope;
  /** How many of the tasks in the run's `applied` list had been applied when its checks ran. */
  appliedSeen: number;
  /** By path, what a file was before this task changed it. */
  changed: Map<string, string | null>;
  /** The same, for files outside every started scope that changed while this task was open. */
  outOfScopeChanges: Map<string, string | null>;
  /** The same as `changed`, since the task was last accepted. */
  unaccepted: Map<string, string | null>;
  /** In order. A task that was reopened may have changed a file twice. */
  acceptedChanges: FileChange[];
  acceptedAt?: string;
  /** The patch that undoes what is in `unaccepted`. */
  undo?: string;
}

export interface NexusState {
  tasks: Map<string, TaskState>;
  /** Identifies the copy of the manifest that the user consented to. */
  seal?: string;
  /** The accepted tasks that changed a file, in order. */
  applied: string[];
  /** Every task that was ever accepted. */
  acceptanceOrder: Set<string>;
  combinedFailures: CombinedFailure[];
  /** Files that checks write. A later check may write them again. */
  byproducts: Set<string>;
  /** The latest change seen at each path. A command that is killed and repeated sees it twice. */
  lastChanges: Map<string, string>;
}

export function emptyNexusState({ tasks }: Plan): NexusState {
  const untried = (task: Task): TaskState => ({
    task,
    phase: "ready",
    attempts: 0,
    unattended: false,
    isOpen: false,
    appliedSeen: 0,
    findings: [],
    changed: new Map(),
    outOfScopeChanges: new Map(),
    unaccepted: new Map(),
    acceptedChanges: [],
  });
  const byId = new Map(tasks.map((task) => [task.id, untried(task)]));
  return {
    tasks: byId,
    applied: [],
    acceptanceOrder: new Set(),
    combinedFailures: [],
    byproducts: new Set(),
    lastChanges: new Map(),
  };
}

/** The name of a file or folder, in the run's folder, that belongs to one attempt. */
export const attemptFile = (task: string, attempt: number, ending: string): string =>
  `${task}-attempt-${attempt}.${ending}`;

/** The files that a task changed, in a worktree or by hand. */
export const changedPaths = ({ staged, changed }: TaskState): string[] =>
  staged?.map(({ path }) => path) ?? [...changed.keys()];

/** What a task changed by hand and has not had accepted, each path with what it was. A check's or the user's file is not its work. */
export const unacceptedWork = ({ byproducts }: NexusState, { unaccepted }: TaskState): [string, string | null][] =>
  [...unaccepted].filter(([name]) => !byproducts.has(name));

/** The files that an attempt by hand, which ended unaccepted, left changed in the project. */
export interface Leftovers {
  paths: string[];
  undo?: string;
}

export function leftoversOf(state: NexusState, taskState: TaskState): Leftovers | undefined {
  const { phase, outcome, undo } = taskState;
  const isUnderWay = phase === "started" || phase === "verified" || (phase === "recorded" && outcome === "completed");
  const paths = isUnderWay ? [] : unacceptedWork(state, taskState).map(([name]) => name);
  return paths.length > 0 ? { paths, undo } : undefined;
}

export const openTasks = ({ tasks }: NexusState): TaskState[] => [...tasks.values()].filter(({ isOpen }) => isOpen);

export const isFinished = ({ phase }: TaskState): boolean => phase === "accepted" || phase === "cancelled";

export const allFinished = ({ tasks }: NexusState): boolean => [...tasks.values()].every(isFinished);

function afterStep(state: NexusState, before: TaskState, step: Step & { at?: string }): Partial<TaskState> {
  const { attempts, patch } = before;
  switch (step.type) {
    case "started": {
      const { unattended = false, at: startedAt } = step;
      const cleared = { outcome: undefined, summary: undefined, interruption: undefined, staged: undefined };
      const baseline = { saved: before.isOpen ? before.saved : step.saved, appliedSeen: state.applied.length };
      const attempt = { attempts: attempts + 1, unattended, isOpen: !unattended, startedAt };
      return { phase: "started", ...cleared, ...baseline, ...attempt };
    }
    case "recorded":
      return { phase: "recorded", outcome: step.outcome, summary: step.summary, findings: [] };
    case "verified": {
      const { reply, by, staged, ignored, replaced, recheck } = step;
      const work = { reply, by, staged, ignored, replaced, recheck, patch: step.patch };
      // A worktree holds the project as it was at the start.
      const appliedSeen = before.unattended ? before.appliedSeen : state.applied.length;
      return { phase: "verified", findings: [], appliedSeen, ...work };
    }
    case "rejected": {
      const { findings, final, outcome = before.outcome } = step;
      return { phase: "rejected", findings, final, outcome, rejectedPaths: step.paths, patch: step.patch ?? patch };
    }
    case "accepted": {
      const acceptedChanges = [...before.acceptedChanges, ...(step.changes ?? before.staged ?? [])];
      const work = { acceptedChanges, acceptedAt: step.at, unaccepted: new Map() };
      return { phase: "accepted", isOpen: false, replaced: step.replaced ?? before.replaced, ...work };
    }
    case "interrupted":
      return { phase: "ready", attempts: attempts - 1, interruption: step.reason, patch: step.patch ?? patch };
    case "retried":
      return { phase: "ready" };
    default:
      return { phase: step.type, isOpen: false };
  }
}

/** Notes a change in one of a task's lists. A task that was verified must then be verified again. */
function noteChange(
  taskState: TaskState,
  list: "changed" | "unaccepted" | "outOfScopeChanges",
  change: FileChange,
): void {
  const { path, before, after } = change;
  const originals = taskState[list];
  if (!originals.has(path)) originals.set(path, before);
  if (originals.get(path) === after) originals.delete(path);
  if (taskState.phase !== "verified") return;
  taskState.phase = "recorded";
  taskState.findings = [{ message: `${path} changed after the task was verified.`, paths: [path] }];
}

/** A change belongs to the open task whose scope holds it. Outside their scopes, it counts against every open task. */
function attribute(state: NexusState, open: TaskState[], change: FileChange, checking: boolean): void {
  const { path, before, after } = change;
  const all = [...state.tasks.values()];
  const byproduct = checking && (before === null || state.byproducts.has(path));
  if (byproduct) state.byproducts.add(path);
  // Undoing what a cancelled task left is no fault of the open ones.
  const restored = all.find(({ unaccepted }) => unaccepted.get(path) === after);
  const owner = open.find(({ task }) => inScope(task, path)) ?? restored;
  const undone = all.some(({ outOfScopeChanges }) => outOfScopeChanges.get(path) === after);
  if (undone) excuse(state, path);
  if (owner) {
    noteChange(owner, "changed", change);
    noteChange(owner, "unaccepted", change);
  }
  if (owner || undone) return;
  // A check's own output is nobody's fault, but an agent that is still at work may have written it instead.
  const isCheckOutput = byproduct && !all.some(({ task }) => inScope(task, path));
  const suspects = isCheckOutput ? open.filter(({ phase }) => phase === "started") : open;
  for (const suspect of suspects) noteChange(suspect, "outOfScopeChanges", change);
}

/** The change at this path no longer counts against any task. */
function excuse({ tasks }: NexusState, path: string): void {
  for (const { outOfScopeChanges } of tasks.values()) outOfScopeChanges.delete(path);
}

function noteObserved(state: NexusState, changes: readonly FileChange[], checking: boolean): void {
  const open = openTasks(state);
  for (const change of changes) {
    const key = `${change.before} ${change.after}`;
    if (state.lastChanges.get(change.path) !== key) attribute(state, open, change, checking);
    state.lastChanges.set(change.path, key);
  }
}

function noteKept(state: NexusState, paths: readonly string[]): void {
  for (const path of paths) {
    state.byproducts.add(path);
    excuse(state, path);
  }
}

function noteCombined(state: NexusState, failures: CombinedFailure[]): void {
  state.combinedFailures = failures;
  if (failures.length > 0) return;
  for (const taskState of state.tasks.values()) {
    if (taskState.phase !== "accepted") continue;
    taskState.appliedSeen = state.applied.length;
    taskState.recheck = false;
  }
}

function noteStep(state: NexusState, step: Step & { at?: string }): void {
  const beginsWatch = step.type === "started" && state.lastChanges.size > 0 && openTasks(state).length === 0;
  if (beginsWatch) state.lastChanges.clear();
  const taskState = state.tasks.get(step.task);
  if (!taskState) return;
  Object.assign(taskState, afterStep(state, taskState, step));
  if (step.type !== "retried") taskState.undo = step.undo;
  if (step.type !== "accepted") return;
  state.acceptanceOrder.add(step.task);
  if (step.changed) state.applied.push(step.task);
}

/** Updates the state in place. */
export function applyNexusEvent(state: NexusState, entry: NexusEvent & { at?: string }): void {
  if (entry.type === "approved") state.seal = entry.seal;
  else if (entry.type === "observed") noteObserved(state, entry.changes, entry.checking === true);
  else if (entry.type === "kept") noteKept(state, entry.paths);
  else if (entry.type === "combined") noteCombined(state, entry.failures);
  else noteStep(state, entry);
}
