import type { Call } from "../engine/call.ts";
import type { RecordEvent, RunEvent } from "../engine/events.ts";
import type { Job } from "../engine/jobs.ts";
import type { RunView } from "../engine/procedure.ts";

/** A run, and where it is stored. */
export interface Run extends RunView {
  folder: string;
}

export interface WritableRun extends Run {
  /** Stores an event, and applies it to `state`. */
  append(event: RunEvent): void;
}

/** A run whose lock is held, or one in memory. The runner reaches the disk only through these methods. */
export interface OpenRun extends WritableRun {
  /** Stores what a job is about to be sent. */
  keepSent(job: Job, call: Call): void;
  /** Stores what the user said about the run, outside the project. */
  keepUserNote(note: object): void;
  /** Takes a host's answer to a job, if one has come since the run was opened. */
  takeAnswerFile(job: Job): void;
  /** Gives the run further jobs. */
  addJobs(records: RecordEvent[]): void;
}

/** The record which says that an answer counts only once Nexus accepts its work. */
export const UNDER_NEXUS = "guarded";

export const isUnderNexus = ({ state }: Run): boolean => state.records.has(UNDER_NEXUS);
