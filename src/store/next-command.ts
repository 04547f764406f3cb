import * as z from "zod";
import type { Job } from "../engine/jobs.ts";
import { begunJobs, isUnfinished } from "../engine/procedure.ts";
import { isSelfDriven } from "../engine/state.ts";
import { MootError } from "../error.ts";
import { quoted, some, suggestion } from "../text/words.ts";
import type { Run } from "./answer-files.ts";
import { isUnderNexus } from "./answer-files.ts";

export const runName = z.string().min(1).describe("A run's id, a unique prefix of one, or `latest`.");

/** The job with this id, or else every job of the unit with this id. */
export function findJobs({ procedure, state, study }: Run, typed: string): [Job, ...Job[]] {
  const jobs: Job[] = [];
  for (const job of begunJobs(procedure, state)) if (job.id === typed || job.card.id === typed) jobs.push(job);
  const [first, ...rest] = jobs;
  if (first) return [first, ...rest];
  const units = study.cards.slice(0, 1000).map(({ id }) => id);
  const advice = suggestion(typed, units) || ` Its units begin ${some(units.slice(0, 3))}.`;
  throw new MootError("not-found", `${study.manifest.id} has no unit or open job ${quoted(typed)}.${advice}`, {
    run: study.manifest.id,
  });
}

/** The command that carries an unfinished run on, in the way that it was begun. Nothing if it is finished. */
export function nextToFinish(run: Run): string | undefined {
  const { procedure, state, study } = run;
  if (!isUnfinished(procedure, state)) return undefined;
  if (isUnderNexus(run)) return `moot nexus inspect ${study.manifest.id}`;
  return `moot ${isSelfDriven(state) ? "resume" : "briefs"} ${study.manifest.id}`;
}

/** What a host does next. */
export function nextForHost(run: Run): string {
  const { procedure, state, study } = run;
  if (isUnderNexus(run) && !procedure.complete(state)) return `moot nexus inspect ${study.manifest.id}`;
  return `moot ${isUnfinished(procedure, state) ? "briefs" : "tally"} ${study.manifest.id}`;
}
