import type { Manifest } from "../engine/study.ts";
import { loadManifest } from "../store/frozen.ts";
import { readEvents } from "../store/lines.ts";
import type { Project } from "../store/project.ts";
import { findRun, runIds } from "../store/runs.ts";
import type { EarlierAnswer, SessionSettings } from "./session.ts";

/** The run that `--reuse` names. One that was refused for its size has no answers, so `latest` passes over it. */
export function reusedRun(project: Project, typed: string, ids = runIds(project)): Manifest {
  const manifest = loadManifest(findRun(project, typed, ids));
  if (typed !== "latest" || manifest.approval !== "pending") return manifest;
  const others = ids.filter((id) => id !== manifest.id);
  return reusedRun(project, typed, others);
}

/** An earlier run's answers, by cache key. Each is handed out once, so two identical jobs never share one answer. */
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
