import fs from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { apply, type State } from "../engine/state.ts";
import type { Manifest } from "../engine/study.ts";
import type { JournalRead } from "./journal.ts";
import { journalPath, readEvents } from "./lines.ts";
import type { Run } from "./open-run.ts";

// A large run is kept in memory, so that looking at it again costs only the lines that its journal has gained.

const FEWEST_CALLS = 1000;
const MOST_RUNS = 3;

export interface LoadedRun {
  run: Run;
  read: JournalRead;
}

interface Kept extends LoadedRun {
  journal: fs.Stats;
}

/** Events replace a job's state and never change it, so the jobs themselves are shared. */
const copyOf = ({ jobs, stage, spend, respondents, records, warnings }: State): State => ({
  jobs: new Map(jobs),
  stage,
  spend: { ...spend },
  respondents: structuredClone(respondents),
  records: new Map(records),
  warnings: [...warnings],
});

const isSound = ({ damaged, unterminated }: JournalRead): boolean => damaged.length === 0 && !unterminated;

/** Nothing unless the run has only gained sound lines. */
function caughtUp(kept: Kept, manifest: Manifest, journal: fs.Stats): LoadedRun | undefined {
  const { run, read, journal: before } = kept;
  const isUntouched = journal.size === before.size && journal.mtimeMs === before.mtimeMs;
  const hasOnlyGrown = journal.ino === before.ino && (isUntouched || journal.size > before.size);
  if (!hasOnlyGrown || !isDeepStrictEqual(manifest, run.study.manifest)) return undefined;
  const added = readEvents(run.folder, (event) => apply(run.state, event), read.bytes);
  return isSound(added) ? { run, read: added } : undefined;
}

/** A run as `load` would give it. Its state is the caller's own. */
export function keptRun(
  runs: Map<string, unknown>,
  folder: string,
  manifest: Manifest,
  load: () => LoadedRun,
): LoadedRun {
  const kept = runs.get(folder) as Kept | undefined;
  runs.delete(folder);
  const journal = fs.statSync(journalPath(folder), { throwIfNoEntry: false });
  if (!journal || manifest.calls < FEWEST_CALLS) return load();
  const { run, read } = (kept && caughtUp(kept, manifest, journal)) ?? load();
  if (isSound(read)) runs.set(folder, { run, read, journal });
  for (const oldest of [...runs.keys()].slice(0, -MOST_RUNS)) runs.delete(oldest);
  return { run: { ...run, state: copyOf(run.state) }, read };
}
