import fs from "node:fs";
import path from "node:path";
import { apply, emptyState, type RunEvent } from "../engine/state.ts";
import type { Manifest } from "../engine/study.ts";
import { MootError } from "../error.ts";
import { procedureOf } from "../kinds/index.ts";
import { some } from "../text/words.ts";
import { ingestAnswerFiles, type OpenRun, type Run } from "./answer-files.ts";
import { loadManifest, loadStudy } from "./frozen.ts";
import { type JournalRead, openJournal, readJournal } from "./journal.ts";
import { lock, tryLock } from "./lock.ts";
import type { Project } from "./project.ts";
import { findRun } from "./runs.ts";

export type { OpenRun, Run };

export const journalPath = (folder: string): string => path.join(folder, "journal.jsonl");

export function approvalNeeded({ id, calls, budget, seed }: Manifest): string {
  const again = `--approved${seed === null ? "" : ` --seed ${seed}`}`;
  return `${id}: needs approval. The run needs ${calls} calls or sub-agents, and the budget is ${budget}: ask the user, then repeat the "moot init" or "moot run" command with ${again}.`;
}

function approvedManifest(folder: string): Manifest {
  const manifest = loadManifest(folder);
  if (manifest.approval === "pending")
    throw new MootError("needs-approval", approvalNeeded(manifest), { run: manifest.id });
  return manifest;
}

function fold(folder: string, manifest: Manifest): { run: Run; read: JournalRead } {
  const study = loadStudy(folder, manifest);
  const state = emptyState();
  const read = readJournal<RunEvent>(journalPath(folder), (entry) => apply(state, entry));
  if (read.damaged.length)
    state.warnings.push(`Damaged lines of journal.jsonl are not counted: ${some(read.damaged.map(String))}.`);
  if (!fs.existsSync(journalPath(folder)))
    state.warnings.push("journal.jsonl is missing, so only answer files are counted. Restore it, or resume the run.");
  // What was lost may be the line which says that only accepted work counts.
  if (state.warnings.length && fs.existsSync(path.join(folder, "../../nexus", manifest.id)))
    state.records.set("guarded", true);
  return { run: { folder, study, state, procedure: procedureOf(study) }, read };
}

const appending = (run: Run, write: (entry: RunEvent) => void): OpenRun => ({
  ...run,
  append(entry) {
    write(entry);
    apply(run.state, entry);
  },
});

function stampOf(folder: string): string {
  const stat = fs.statSync(journalPath(folder), { throwIfNoEntry: false });
  return `${stat?.size} ${stat?.mtimeMs}`;
}

/** Journals what a reader took in, unless another process writes or has written. The files stay, so nothing is lost. */
function keep(folder: string, stamp: string, read: JournalRead, entries: RunEvent[]): void {
  const release = tryLock(folder);
  if (!release) return;
  try {
    if (stampOf(folder) !== stamp) return;
    const journal = openJournal<RunEvent>(journalPath(folder), read);
    entries.forEach(journal.append);
    journal.close();
  } finally {
    release();
  }
}

/** A run as it stands, new answer files included. It never waits for a driver. With `peek` it writes nothing. */
export function readRun(project: Project, typed: string, { peek = false } = {}): Run {
  const folder = findRun(project, typed);
  const stamp = stampOf(folder);
  const { run, read } = fold(folder, approvedManifest(folder));
  const entries: RunEvent[] = [];
  ingestAnswerFiles(appending(run, (entry) => entries.push(entry)));
  if (entries.length && !peek) keep(folder, stamp, read, entries);
  return run;
}

/** Holds a run's lock for as long as `use` takes. */
export async function withRun<T>(project: Project, typed: string, use: (run: OpenRun) => T | Promise<T>): Promise<T> {
  const folder = findRun(project, typed);
  const manifest = approvedManifest(folder);
  const release = await lock(folder);
  try {
    const { run, read } = fold(folder, manifest);
    const journal = openJournal<RunEvent>(journalPath(folder), read);
    try {
      const open = appending(run, journal.append);
      ingestAnswerFiles(open);
      return await use(open);
    } finally {
      journal.close();
    }
  } finally {
    release();
  }
}
