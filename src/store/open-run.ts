import type { Call } from "../engine/call.ts";
import type { RecordEvent, RunEvent } from "../engine/events.ts";
import type { Job } from "../engine/jobs.ts";
import type { RunView } from "../engine/procedure.ts";
import { raiseFormat } from "./frozen.ts";

/** A run, and where it is stored. */
export interface Run extends RunView {
  folder: string;
}

export interface WritableRun extends Run {
  /** Stores an event, and applies it to `state`. */
  append(event: RunEvent): void;
}

/** A run whose lock is held. */
export interface OpenRun extends WritableRun {
  /** Stores what a job is about to be sent. */
  keepSent(job: Job, call: Call): void;
}

/** The record which says that an answer counts only once Nexus accepts its work. */
export const UNDER_NEXUS = "guarded";

export const isUnderNexus = ({ state }: Run): boolean => state.records.has(UNDER_NEXUS);

/** Gives a run further jobs. */
export function addToRun(run: OpenRun, records: RecordEvent[]): void {
  if (records.length) raiseFormat(run.folder, run.study.manifest);
  for (const record of records) run.append(record);
}
