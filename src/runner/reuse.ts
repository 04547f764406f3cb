import type { RunView } from "../engine/briefs.ts";
import { owedJobs } from "../engine/procedure.ts";
import type { Attempt, RunEvent } from "../engine/state.ts";
import type { Manifest } from "../engine/study.ts";
import { loadManifest } from "../store/frozen.ts";
import { readJournal } from "../store/journal.ts";
import type { Project } from "../store/project.ts";
import { journalPath } from "../store/run.ts";
import { findRun, runIds } from "../store/runs.ts";
import { count } from "../text/words.ts";
import { cacheKeyOf } from "./calls.ts";
import type { BackendPool } from "./pool.ts";
import type { SessionSettings } from "./session.ts";

/** The run that `--reuse` names. One that was refused for its size has no answers, so `latest` passes over it. */
export function reusedRun(project: Project, typed: string, ids = runIds(project)): Manifest {
  const manifest = loadManifest(findRun(project, typed, ids));
  if (typed !== "latest" || manifest.approval !== "pending") return manifest;
  return reusedRun(
    project,
    typed,
    ids.filter((id) => id !== manifest.id),
  );
}

/** An earlier run's answers, by question. Each is handed out once, so two like jobs never share one answer. */
export function earlierAnswers(project: Project, id: string): NonNullable<SessionSettings["reuse"]> {
  const answers = new Map<string, Attempt[]>();
  readJournal<RunEvent>(journalPath(findRun(project, id)), (entry) => {
    if (entry.type !== "attempt" || !entry.answer || !entry.question) return;
    answers.set(entry.question, [...(answers.get(entry.question) ?? []), { ...entry, reusedFrom: id }]);
  });
  return (_job, question) => answers.get(question)?.shift();
}

/** Which of the open jobs need no call, and that in words. A council's later rounds cannot be known beforehand. */
export function estimateReuse(
  project: Project,
  id: string,
  runView: RunView,
  { clientOf }: BackendPool,
): { covered: Set<string>; note: string } {
  const take = earlierAnswers(project, id);
  const owed = [...owedJobs(runView.procedure, runView.state)];
  const covered = new Set(
    owed.filter((job) => take(job, cacheKeyOf(runView, job, clientOf(job)))).map((job) => job.id),
  );
  const why = covered.size ? "" : " The card, the brief and the model must all be unchanged.";
  return { covered, note: `${id} has answers for ${covered.size} of the ${count(owed.length, "open job")}.${why}` };
}
