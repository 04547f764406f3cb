import { begunJobs, type Procedure } from "./procedure.ts";
import { reasonOf, type Standing, type State, standingOf } from "./state.ts";

export interface Gap {
  job: string;
  unit: string;
  standing: Exclude<Standing, "valid">;
  reason: string;
}

/** How the jobs that have begun stand. */
export interface Census extends Record<Standing, number> {
  jobs: number;
  /** The first few jobs of each standing that have no answer. */
  gaps: Gap[];
}

export function censusOf(procedure: Procedure, state: State, shown = 0): Census {
  const census: Census = { jobs: 0, valid: 0, invalid: 0, failed: 0, missing: 0, gaps: [] };
  for (const { id, card } of begunJobs(procedure, state)) {
    const job = state.jobs.get(id);
    const standing = standingOf(job);
    census.jobs += 1;
    census[standing] += 1;
    if (standing !== "valid" && census[standing] <= shown)
      census.gaps.push({ job: id, unit: card.id, standing, reason: reasonOf(job, state) });
  }
  return census;
}
