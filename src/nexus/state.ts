import type { Respondent } from "../engine/state.ts";
import { inScope, type Plan, type Task } from "../spec/nexus-plan.ts";
import type { Finding } from "./checks/finding.ts";

export const OUTCOMES = ["completed", "failed", "blocked", "ambiguous"] as const;
export type AttemptOutcome = (typeof OUTCOMES)[number];

/** A file's mode and content, before and after. Null means that there is no file. */
export interface FileChange {
  path: string;
  before: string | null;
  after: string | null;
}

/** The files that had uncommitted changes when a task changed them, and the patch that undoes the task. */
export interface Replaced {
  paths: string[];
  undo: string;
}

/** A copy of a scope, made before an attempt by hand because it held uncommitted files. */
export interface SavedScope {
  attempt: number;
  uncommitted: string[];
}

/** A check that passed on its tasks' own work, and fails on the combined work. */
export interface CombinedFailure extends Finding {
  /** The tasks that have this check. */
  tasks: string[];
  /** The other tasks whose work it had not seen. */
  acceptedSince: string[];
}

export type Step = { task: string } & (
  | { type: "started"; unattended?: boolean; saved?: SavedScope }
  | { type: "recorded"; outcome: AttemptOutcome; summary?: string }
  /** `staged` is work from a worktree that waits to be applied; `ignored` is what git's ignore rules left out of it. */
  | {
      type: "verified";
      reply?: string;
      by?: Respondent;
      staged?: FileChange[];
      ignored?: string[];
      patch?: string;
      replaced?: Replaced;
      recheck?: boolean;
    }
  /** `final` means that another attempt would not help. `paths` are the files that it changed in its worktree. */
  | {
      type: "rejected";
      findings: Finding[];
      paths?: string[];
      patch?: string;
      final?: boolean;
      outcome?: AttemptOutcome;
    }
  /** An unattended attempt ended without a reply, so it does not count. */
  | { type: "interrupted"; reason: string; patch?: string }
  /** `changed` means that it changed a file, which may affect the other tasks' checks. */
  | { type: "accepted"; changed?: boolean; replaced?: Replaced }
  | { type: "retried" | "cancelled" }
);

export type NexusEvent =
  | Step
  /** What changed in the project since the last command, or else while a task's checks ran. */
  | { type: "observed"; changes: FileChange[]; checking?: boolean }
  /** The user says that these changes are not the tasks' doing. */
  | { type: "kept"; paths: string[] }
  /** The accepted tasks' checks ran on the combined work. */
  | { type: "combined"; failures: CombinedFailure[] }
  | { type: "approved"; seal: string };

export type Phase = "ready" | "started" | "recorded" | "verified" | "rejected" | "accepted" | "cancelled";

export interface TaskState {
  task: Task;
  phase: Phase;
  attempts: number;
  /** The latest attempt was made in a worktree. */
  unattended: boolean;
  /** It may write to its scope in the project itself: from `start` until `accept` or `cancel`. */
  holding: boolean;
  startedAt?: string;
  outcome?: AttemptOutcome;
  summary?: string;
  findings: Finding[];
  final?: boolean;
  /** The files that the last rejected attempt changed in its worktree. */
  rejectedPaths?: string[];
  interruption?: string;
  reply?: string;
  by?: Respondent;
  staged?: FileChange[];
  ignored?: string[];
  patch?: string;
  saved?: SavedScope;
  replaced?: Replaced;
  /** Its checks relied on what `setup` installed, which its agent could have altered unseen. */
  recheck?: boolean;
  /** How much of the run's `applied` its checks have seen. */
  appliedSeen: number;
  /** By path, what a file was before this task changed it. */
  changed: Map<string, string | null>;
  /** The same, for files outside every started scope that changed while this task was open. */
  outOfScopeChanges: Map<string, string | null>;
}

export interface NexusState {
  tasks: Map<string, TaskState>;
  seal?: string;
  /** The accepted tasks that changed a file, in order. */
  applied: string[];
  combinedFailures: CombinedFailure[];
  /** Files that checks write. A later check may write them again. */
  byproducts: Set<string>;
  /** The latest change seen at each path. A command that is killed and repeated sees it twice. */
  latest: Map<string, string>;
}

export function emptyNexusState({ tasks }: Plan): NexusState {
  const fresh = (task: Task): TaskState => ({
    task,
    phase: "ready",
    attempts: 0,
    unattended: false,
    holding: false,
    appliedSeen: 0,
    findings: [],
    changed: new Map(),
    outOfScopeChanges: new Map(),
  });
  return {
    tasks: new Map(tasks.map((task) => [task.id, fresh(task)])),
    applied: [],
    combinedFailures: [],
    byproducts: new Set(),
    latest: new Map(),
  };
}

/** Where, in the run's folder, an attempt's files that git ignores are kept. */
export const ignoredFolder = (task: string, attempt: number): string => `${task}-attempt-${attempt}.ignored`;

/** The files that a task changed, in a worktree or by hand. */
export const changedPaths = ({ staged, changed }: TaskState): string[] =>
  staged?.map(({ path }) => path) ?? [...changed.keys()];

export const openTasks = ({ tasks }: NexusState): TaskState[] => [...tasks.values()].filter(({ holding }) => holding);

export const allFinished = ({ tasks }: NexusState): boolean =>
  [...tasks.values()].every(({ phase }) => phase === "accepted" || phase === "cancelled");

function afterStep(state: NexusState, one: TaskState, step: Step & { at?: string }): Partial<TaskState> {
  const { attempts, patch } = one;
  switch (step.type) {
    case "started": {
      const { unattended = false, at: startedAt } = step;
      const cleared = { outcome: undefined, summary: undefined, interruption: undefined, staged: undefined };
      const found = { saved: one.holding ? one.saved : step.saved, appliedSeen: state.applied.length };
      return {
        ...cleared,
        ...found,
        phase: "started",
        attempts: attempts + 1,
        unattended,
        holding: !unattended,
        startedAt,
      };
    }
    case "recorded":
      return { phase: "recorded", outcome: step.outcome, summary: step.summary, findings: [] };
    case "verified": {
      const { reply, by, staged, ignored, replaced, recheck } = step;
      // A worktree holds the project as it was at the start.
      const appliedSeen = one.unattended ? one.appliedSeen : state.applied.length;
      return {
        phase: "verified",
        findings: [],
        reply,
        by,
        staged,
        ignored,
        replaced,
        recheck,
        appliedSeen,
        patch: step.patch,
      };
    }
    case "rejected": {
      const { findings, final, outcome = one.outcome } = step;
      return { phase: "rejected", findings, final, outcome, rejectedPaths: step.paths, patch: step.patch ?? patch };
    }
    case "accepted":
      return { phase: "accepted", holding: false, replaced: step.replaced ?? one.replaced };
    case "interrupted":
      return { phase: "ready", attempts: attempts - 1, interruption: step.reason, patch: step.patch ?? patch };
    case "retried":
      return { phase: "ready" };
    default:
      return { phase: step.type, holding: false };
  }
}

/** Notes a change against a task. A verification holds only for the content that it saw. */
function charge(one: TaskState, originals: Map<string, string | null>, { path, before, after }: FileChange): void {
  if (!originals.has(path)) originals.set(path, before);
  if (originals.get(path) === after) originals.delete(path);
  if (one.phase !== "verified") return;
  one.phase = "recorded";
  one.findings = [{ message: `${path} changed after the task was verified.`, paths: [path] }];
}

/** The open tasks cannot change between two commands, so each change is put down to exactly those. */
function attribute(state: NexusState, open: TaskState[], change: FileChange, checking: boolean): void {
  const { path, before, after } = change;
  const all = [...state.tasks.values()];
  const byproduct = checking && (before === null || state.byproducts.has(path));
  if (byproduct) state.byproducts.add(path);
  const owner = open.find(({ task }) => inScope(task, path));
  const undone = all.some(({ outOfScopeChanges }) => outOfScopeChanges.get(path) === after);
  if (undone) for (const { outOfScopeChanges } of all) outOfScopeChanges.delete(path);
  if (owner) charge(owner, owner.changed, change);
  if (owner || undone) return;
  // A check's own output is nobody's fault, but an agent that is still at work may have written it instead.
  const excused = byproduct && !all.some(({ task }) => inScope(task, path));
  for (const one of open) if (!excused || one.phase === "started") charge(one, one.outOfScopeChanges, change);
}

function observe(state: NexusState, changes: readonly FileChange[], checking: boolean): void {
  const open = openTasks(state);
  for (const change of changes) {
    const key = `${change.before} ${change.after}`;
    if (state.latest.get(change.path) !== key) attribute(state, open, change, checking);
    state.latest.set(change.path, key);
  }
}

function keep(state: NexusState, path: string): void {
  state.byproducts.add(path);
  for (const { outOfScopeChanges } of state.tasks.values()) outOfScopeChanges.delete(path);
}

function noteCombined(state: NexusState, failures: CombinedFailure[]): void {
  state.combinedFailures = failures;
  if (failures.length > 0) return;
  for (const one of state.tasks.values()) {
    if (one.phase !== "accepted") continue;
    one.appliedSeen = state.applied.length;
    one.recheck = false;
  }
}

/** Updates the state in place. */
export function applyNexusEvent(state: NexusState, entry: NexusEvent & { at?: string }): void {
  if (entry.type === "approved") state.seal = entry.seal;
  else if (entry.type === "observed") observe(state, entry.changes, entry.checking === true);
  else if (entry.type === "kept") for (const path of entry.paths) keep(state, path);
  else if (entry.type === "combined") noteCombined(state, entry.failures);
  else {
    if (entry.type === "started" && state.latest.size > 0 && openTasks(state).length === 0) state.latest.clear();
    const one = state.tasks.get(entry.task);
    if (one) Object.assign(one, afterStep(state, one, entry));
    if (entry.type === "accepted" && entry.changed) state.applied.push(entry.task);
  }
}
