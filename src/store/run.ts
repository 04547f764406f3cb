import fs from "node:fs";
import path from "node:path";
import type { RunEvent } from "../engine/events.ts";
import type { Procedure } from "../engine/procedure.ts";
import { apply, emptyState } from "../engine/state.ts";
import type { Manifest, Study } from "../engine/study.ts";
import { MootError } from "../error.ts";
import { some } from "../text/words.ts";
import { ingestAnswerFile, ingestAnswerFiles } from "./answer-files.ts";
import { loadManifest, loadStudy, raiseFormat } from "./frozen.ts";
import type { JournalRead } from "./journal.ts";
import { keptRun, type LoadedRun } from "./kept-runs.ts";
import { journalPath, openEvents, readEvents } from "./lines.ts";
import { lock, tryLock } from "./lock.ts";
import { type OpenRun, type Run, UNDER_NEXUS, type WritableRun } from "./open-run.ts";
import type { Project } from "./project.ts";
import { findRun } from "./runs.ts";
import { openSentLog } from "./sent.ts";
import { saveUserNote } from "./user-notes.ts";

export function approvalNeeded({ id, calls, budget, seed }: Manifest): string {
  const again = `--approved${seed === null ? "" : ` --seed ${seed}`}`;
  return `${id}: needs approval. The run needs ${calls} calls or sub-agents, and the budget is ${budget}: ask the user, then repeat the command that made it with ${again}.`;
}

const LARGE_RUN_CALLS = 20_000;

function approvedManifest(project: Project, folder: string): Manifest {
  const manifest = loadManifest(folder);
  if (manifest.approval === "pending")
    throw new MootError("needs-approval", approvalNeeded(manifest), { run: manifest.id });
  if (manifest.calls > LARGE_RUN_CALLS) project.onLargeRun?.();
  return manifest;
}

type ProcedureOf = (study: Study) => Procedure;

function loadRun(folder: string, manifest: Manifest, procedureOf: ProcedureOf): LoadedRun {
  const study = loadStudy(folder, manifest);
  const state = emptyState();
  const read = readEvents(folder, (event) => apply(state, event));
  if (read.damaged.length)
    state.warnings.push(`Damaged lines of journal.jsonl are not counted: ${some(read.damaged.map(String))}.`);
  if (!fs.existsSync(journalPath(folder)))
    state.warnings.push("journal.jsonl is missing, so only answer files are counted. Restore it, or resume the run.");
  // What was lost may be the line which says that only accepted work counts.
  const hasTasks = (): boolean => fs.existsSync(path.join(folder, "../../nexus", path.basename(folder)));
  if (state.warnings.length && hasTasks()) state.records.set(UNDER_NEXUS, true);
  return { run: { folder, study, state, procedure: procedureOf(study) }, read };
}

const appending = (run: Run, write: (event: RunEvent) => void): WritableRun => ({
  ...run,
  append(event) {
    write(event);
    apply(run.state, event);
  },
});

export function journalStamp(folder: string): string {
  const stat = fs.statSync(journalPath(folder), { throwIfNoEntry: false });
  return `${stat?.size} ${stat?.mtimeMs}`;
}

/** Journals the answer files that a reader found, unless another process writes or has written. The files stay. */
function journalIfIdle(folder: string, stamp: string, read: JournalRead, events: RunEvent[]): void {
  const release = tryLock(folder);
  if (!release) return;
  try {
    if (journalStamp(folder) !== stamp) return;
    const journal = openEvents(folder, read);
    events.forEach(journal.append);
    journal.close();
  } finally {
    release();
  }
}

export interface RunStore {
  /** A run as it stands, new answer files included. It never waits for a driver. With `peek` it writes nothing. */
  readRun(project: Project, typed: string, options?: { peek?: boolean }): Run;
  /** Holds a run's lock for as long as `use` takes. */
  withRun<T>(project: Project, typed: string, use: (run: OpenRun) => T | Promise<T>): Promise<T>;
}

export function createRunStore(procedureOf: ProcedureOf): RunStore {
  return {
    readRun(project, typed, { peek = false } = {}) {
      const folder = findRun(project, typed);
      const stamp = journalStamp(folder);
      const manifest = approvedManifest(project, folder);
      const load = (): LoadedRun => loadRun(folder, manifest, procedureOf);
      const { run, read } = peek && project.keptRuns ? keptRun(project.keptRuns, folder, manifest, load) : load();
      const events: RunEvent[] = [];
      ingestAnswerFiles(appending(run, (event) => events.push(event)));
      if (events.length && !peek) journalIfIdle(folder, stamp, read, events);
      return run;
    },

    async withRun(project, typed, use) {
      const folder = findRun(project, typed);
      const manifest = approvedManifest(project, folder);
      const release = await lock(folder);
      try {
        const { run, read } = loadRun(folder, manifest, procedureOf);
        const journal = openEvents(folder, read);
        const sent = openSentLog(folder, run.state);
        try {
          const open = appending(run, journal.append);
          ingestAnswerFiles(open);
          return await use({
            ...open,
            keepSent: (job, call) => sent.keep(job.id, "backend", call),
            keepUserNote: (note) => saveUserNote(project, folder, note),
            takeAnswerFile: (job) => ingestAnswerFile(open, job),
            addJobs(records) {
              if (records.length) raiseFormat(folder, run.study.manifest);
              records.forEach(open.append);
            },
          });
        } finally {
          journal.close();
          sent.close();
        }
      } finally {
        release();
      }
    },
  };
}
