import type { Respondent } from "../engine/events.ts";
import type { CheckFinding } from "./checks/finding.ts";

// The lines of a Nexus journal. Every release must read them.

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
export interface CombinedFailure extends CheckFinding {
  /** The tasks that have this check. */
  tasks: string[];
  /** The other tasks whose work it had not seen. */
  acceptedSince: string[];
}

export interface VerifiedWork {
  reply?: string;
  by?: Respondent;
  /** Changes from a worktree that wait to be applied, and the files that git's ignore rules left out of them. */
  staged?: FileChange[];
  ignored?: string[];
  patch?: string;
  replaced?: Replaced;
  /** Its checks relied on what `setup` installed, which its agent could have altered unseen. */
  recheck?: boolean;
}

/** What happens to one task. */
export type Step = {
  task: string;
  /** Where work by hand ends unaccepted: the patch that takes it out of the project. */
  undo?: string;
} & (
  | { type: "started"; unattended?: boolean; saved?: SavedScope }
  | { type: "recorded"; outcome: AttemptOutcome; summary?: string }
  | ({ type: "verified" } & VerifiedWork)
  /** `final` means that another attempt would not help. `paths` are the files that it changed in its worktree. */
  | {
      type: "rejected";
      findings: CheckFinding[];
      paths?: string[];
      patch?: string;
      final?: boolean;
      outcome?: AttemptOutcome;
    }
  /** An unattended attempt ended without a reply, so it does not count. */
  | { type: "interrupted"; reason: string; patch?: string }
  /** `changed` means that it changed a file, which may affect the other tasks' checks. `changes` were made by hand. */
  | { type: "accepted"; changed?: boolean; replaced?: Replaced; changes?: FileChange[] }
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
