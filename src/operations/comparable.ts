import { nameOf } from "../engine/study.ts";
import { unlessRefused } from "../error.ts";
import { kindOf } from "../kinds/index.ts";
import type { Poll } from "../kinds/poll/definition.ts";
import { type Contender, obstacleBetween, obstacleIn } from "../kinds/poll/pairing.ts";
import { loadManifest, loadStudy } from "../store/frozen.ts";
import type { Project } from "../store/project.ts";
import { findRun, runIds } from "../store/runs.ts";
import { shownFiles } from "./compare.ts";
import { newestFirst } from "./list.ts";

const MOST_OFFERED = 100;

export interface ComparableRun {
  run: string;
  title: string;
  createdAt: string;
  /** What it showed, in a few words each. */
  shown: string[];
  /** It can be compared with the run that was named. */
  pairs: boolean;
}

/** Nothing for a run that cannot be compared with any, or that does not open. */
function loadContender(project: Project, id: string): Contender | undefined {
  return unlessRefused(() => {
    const folder = findRun(project, id);
    const manifest = loadManifest(folder);
    const traits = kindOf(manifest).poll;
    if (!traits || traits.writesFiles || manifest.approval === "pending" || manifest.variants.length > 1)
      return undefined;
    const contender = { name: id, study: loadStudy(folder, manifest) as Poll, traits };
    return obstacleIn(contender) ? undefined : contender;
  });
}

export const isComparable = (project: Project, id: string): boolean => loadContender(project, id) !== undefined;

/** The newest runs that are worth offering for a comparison. No journal is read. */
export function comparableRuns(project: Project, withRun?: string): ComparableRun[] {
  const first = withRun ? loadContender(project, withRun) : undefined;
  const candidates: ComparableRun[] = [];
  for (const stamp of newestFirst(project, runIds(project))) {
    if (candidates.length === MOST_OFFERED) break;
    const own = stamp.run === withRun ? first : loadContender(project, stamp.run);
    if (!own) continue;
    const shown = shownFiles(own.study);
    const pairs = first !== undefined && !obstacleBetween(first, own);
    candidates.push({ ...stamp, title: nameOf(own.study), shown, pairs });
  }
  return candidates;
}
