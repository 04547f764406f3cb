import type { RunView } from "../engine/procedure.ts";
import { owedJobs } from "../engine/procedure.ts";
import type { Manifest } from "../engine/study.ts";
import { loadManifest } from "../store/frozen.ts";
import { readEvents } from "../store/lines.ts";
import type { Project } from "../store/project.ts";
import { findRun, runIds } from "../store/runs.ts";
import { count } from "../text/words.ts";
import { cacheKeyFor } from "./calls.ts";
import type { BackendPool } from "./pool.ts";
import type { EarlierAnswer, SessionSettings } from "./session.ts";

/** The run that `--reuse` names. One that was refused for its size has no answers, so `latest` passes over it. */
export function reusedRun(project: Project, typed: string, ids = runIds(project)): Manifest {
  const manifest = loadManifest(findRun(project, typed, ids));
  if (typed !== "latest" || manifest.approval !== "pending") return manifest;
  const others = ids.filter((id) => id !== manifest.id);
  return reusedRun(project, typed, others);
}

/** An earlier run's answers, by cache key. Each is handed out once, so two like jobs never share one answer. */
export function earlierAnswers(project: Project, from: string): NonNullable<SessionSettings["reuse"]> {
  const answers = new Map<string, EarlierAnswer[]>();
  readEvents(findRun(project, from), (event) => {
    if (event.type !== "call" && event.type !== "reused") return;
    const { at, by, cacheKey } = event;
    const result = event.type === "call" ? event.result : event;
    if (!cacheKey || !("answer" in result)) return;
    const earlier = { from, at, by, reply: result.reply, answer: result.answer };
    answers.set(cacheKey, [...(answers.get(cacheKey) ?? []), earlier]);
  });
  return (cacheKey) => answers.get(cacheKey)?.shift();
}

/** Which of the open jobs need no call, and that in words. A council's later rounds cannot be known beforehand. */
export function estimateReuse(
  project: Project,
  id: string,
  run: RunView,
  { clientOf }: BackendPool,
): { covered: Set<string>; note: string } {
  const take = earlierAnswers(project, id);
  const owed = [...owedJobs(run)];
  const covered = new Set(owed.filter((job) => take(cacheKeyFor(run, job, clientOf(job)))).map((job) => job.id));
  const why = covered.size ? "" : " The card, the brief and the model must all be unchanged.";
  return { covered, note: `${id} has answers for ${covered.size} of the ${count(owed.length, "open job")}.${why}` };
}
