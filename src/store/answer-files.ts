import fs from "node:fs";
import path from "node:path";
import { attemptOf } from "../engine/attempt.ts";
import type { RunView } from "../engine/briefs.ts";
import type { Job } from "../engine/jobs.ts";
import { closing } from "../engine/procedure.ts";
import { parseAnswerFile } from "../engine/reply.ts";
import type { Attempt, RunEvent } from "../engine/state.ts";
import { MootError, systemCode } from "../error.ts";
import { digest } from "../text/digest.ts";
import { clip, some } from "../text/words.ts";
import { listFolder, loadFile } from "./files.ts";

export interface Run extends RunView {
  folder: string;
}

/** A run that takes entries. `append` also applies them to `state`. */
export interface OpenRun extends Run {
  append(entry: RunEvent): void;
}

const KEPT_CHARACTERS = 100_000;

export const answerPath = ({ folder }: Run, job: string): string => path.join(folder, "answers", `${job}.json`);

/** The text of an answer file, or why it has none. */
export function loadAnswerFile(file: string): { text: string; problem?: string } {
  if (fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink())
    return { text: "", problem: "the answer file is a link." };
  try {
    return loadFile(file, "the answer file");
  } catch (error) {
    if (!(error instanceof MootError) && systemCode(error) !== "EACCES") throw error;
    return { text: "", problem: (error as Error).message };
  }
}

/** What a job's answer file amounts to, unless the journal has seen it as it is. */
function newAttempt(run: Run, job: Job): Attempt | undefined {
  const { text, problem } = loadAnswerFile(answerPath(run, job.id));
  const file = digest(problem ?? text);
  if (run.state.jobs.get(job.id)?.file === file) return undefined;
  const reading = problem
    ? { problems: [problem] }
    : parseAnswerFile(run.procedure.answerSchema(job), text, job.card.id);
  return attemptOf(job, {
    at: new Date().toISOString(),
    backend: "host",
    reply: clip(text, KEPT_CHARACTERS),
    file,
    ...reading,
  });
}

/** Under Nexus an answer counts only once its work is accepted, so a file alone is not taken in. */
export const isUnderNexus = ({ state }: Run): boolean => state.records.has("guarded");

/** Takes in one job's answer file, if it has come since the run was opened. */
export function ingestAnswerFile(run: OpenRun, job: Job): void {
  const attempt = !isUnderNexus(run) && fs.existsSync(answerPath(run, job.id)) && newAttempt(run, job);
  if (attempt) run.append(attempt);
}

/** Takes in new answer files, closing each stage that they settle, and warns of files that change nothing. */
export function ingestAnswerFiles(run: OpenRun): void {
  const { procedure, state } = run;
  const waiting = new Set(
    isUnderNexus(run) ? [] : listFolder(path.join(run.folder, "answers")).filter((name) => /^[^.].*\.json$/.test(name)),
  );
  const ignored = { edited: [] as string[], late: [] as string[] };
  for (let stage = 0; stage <= state.stage; stage++) {
    for (const job of waiting.size ? procedure.jobs(stage) : []) {
      const attempt = waiting.delete(`${job.id}.json`) && newAttempt(run, job);
      if (!attempt) continue;
      if (state.jobs.get(job.id)?.answer) ignored.edited.push(job.id);
      else if (stage < state.stage) ignored.late.push(job.id);
      else run.append(attempt);
    }
    const close = stage === state.stage && closing(procedure, state);
    if (close) run.append(close);
  }
  const warn = (names: string[], text: string): unknown =>
    names.length && state.warnings.push(`${text}: ${some(names)}.`);
  warn(
    ignored.edited,
    "The first valid answer stands; these answer files were edited or written after it, and change nothing",
  );
  warn(ignored.late, "These answer files came after their round was closed, and are not counted");
  warn([...waiting], "These files in answers/ belong to no open job, and are not counted");
}
