import { begunJobs, type Procedure } from "./procedure.ts";
import { type JobStatus, reasonOf, type State, statusOf } from "./state.ts";

export interface Gap {
  job: string;
  unit: string;
  standing: Exclude<JobStatus, "valid">;
  reason: string;
}

/** How the jobs that have begun stand. */
export interface JobCounts extends Record<JobStatus, number> {
  jobs: number;
  /** The first few jobs of each standing that have no answer. */
  gaps: Gap[];
}

export function countJobs(procedure: Procedure, state: State, shown = 0): JobCounts {
  const counts: JobCounts = { jobs: 0, valid: 0, invalid: 0, failed: 0, missing: 0, gaps: [] };
  for (const { id, card } of begunJobs(procedure, state)) {
    const job = state.jobs.get(id);
    const standing = statusOf(job);
    counts.jobs += 1;
    counts[standing] += 1;
    if (standing !== "valid" && counts[standing] <= shown)
      counts.gaps.push({ job: id, unit: card.id, standing, reason: reasonOf(job, state) });
  }
  return counts;
}
