import { begunJobs, type RunView } from "./procedure.ts";
import { type JobStatus, reasonOf, statusOf } from "./state.ts";

interface Gap {
  job: string;
  unit: string;
  standing: Exclude<JobStatus, "valid">;
  reason: string;
}

/** How the jobs that have begun stand. */
export interface JobCounts extends Record<JobStatus, number> {
  jobs: number;
  /** The first few jobs of each status that have no answer. */
  gaps: Gap[];
}

/** Jobs that sort answers are no answers themselves, so they count only `withSorting`. */
export function countJobs(run: RunView, shown = 0, withSorting = false): JobCounts {
  const counts: JobCounts = { jobs: 0, valid: 0, invalid: 0, failed: 0, missing: 0, gaps: [] };
  for (const { id, card, added } of begunJobs(run)) {
    if (added?.isOptional && !withSorting) continue;
    const job = run.state.jobs.get(id);
    const status = statusOf(job);
    counts.jobs += 1;
    counts[status] += 1;
    if (status !== "valid" && counts[status] <= shown)
      counts.gaps.push({ job: id, unit: card.id, standing: status, reason: reasonOf(job, run.state) });
  }
  return counts;
}
