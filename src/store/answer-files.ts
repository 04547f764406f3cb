import fs from "node:fs";
import path from "node:path";
import { jsonSchemaOf } from "../engine/answer-schema.ts";
import { renderBriefFile } from "../engine/briefs.ts";
import { happensTo, type RunEvent, replyResult } from "../engine/events.ts";
import type { Job } from "../engine/jobs.ts";
import { addedJobs, canClose } from "../engine/procedure.ts";
import { parseAnswerFile } from "../engine/reply.ts";
import { MootError, systemCode } from "../error.ts";
import { digest } from "../text/digest.ts";
import { clip, some } from "../text/words.ts";
import { listFolder, loadFile, writeAtomic } from "./files.ts";
import { isUnderNexus, type Run, type WritableRun } from "./open-run.ts";
import { openSentLog } from "./sent.ts";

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

/** What a job's answer file says, unless the journal has seen it as it is. */
function readAnswerFile(run: Run, job: Job): RunEvent | undefined {
  const { text, problem } = loadAnswerFile(answerPath(run, job.id));
  const file = digest(problem ?? text);
  if (run.state.jobs.get(job.id)?.file === file) return undefined;
  const schema = run.procedure.answerSchema(job);
  const parsed = problem ? { problems: [problem] } : parseAnswerFile(schema, text, job.card.id);
  return { type: "file", ...happensTo(job), digest: file, result: replyResult(clip(text, KEPT_CHARACTERS), parsed) };
}

/** Journals one job's answer file, if it has come since the run was opened. */
export function ingestAnswerFile(run: WritableRun, job: Job): void {
  if (isUnderNexus(run) || !fs.existsSync(answerPath(run, job.id))) return;
  const event = readAnswerFile(run, job);
  if (event) run.append(event);
}

/** Journals new answer files, closing each stage that they settle, and warns of files that change nothing. */
export function ingestAnswerFiles(run: WritableRun): void {
  const { procedure, state } = run;
  const names = isUnderNexus(run) ? [] : listFolder(path.join(run.folder, "answers"));
  const unread = new Set(names.filter((name) => /^[^.].*\.json$/.test(name)));
  const edited: string[] = [];
  const late: string[] = [];
  function ingest(jobs: Iterable<Job>, isClosed: boolean): void {
    for (const job of unread.size ? jobs : []) {
      const event = unread.delete(`${job.id}.json`) && readAnswerFile(run, job);
      if (!event) continue;
      if (state.jobs.get(job.id)?.answer) edited.push(job.id);
      else if (isClosed) late.push(job.id);
      else run.append(event);
    }
  }
  for (let stage = 0; stage <= state.stage; stage++) {
    ingest(procedure.jobs(stage, state), stage < state.stage);
    if (stage === state.stage && canClose(run)) run.append({ type: "close", stage });
  }
  ingest(addedJobs(run), false);
  // The files of a pile that another has replaced were counted in their time.
  for (const name of unread) if (state.jobs.has(path.basename(name, ".json"))) unread.delete(name);
  const warnings: [string, string[]][] = [
    ["The first valid answer stands; these answer files were edited or written after it, and change nothing", edited],
    ["These answer files came after their round was closed, and are not counted", late],
    ["These files in answers/ belong to no open job, and are not counted", [...unread]],
  ];
  for (const [text, files] of warnings) if (files.length) state.warnings.push(`${text}: ${some(files)}.`);
}

export const briefPath = ({ folder }: Run, job: string): string => path.join(folder, "briefs", `${job}.md`);

/** Writes the brief files that a host hands to its sub-agents. */
export function writeBriefFiles(run: Run, jobs: Iterable<Job>): void {
  const sent = openSentLog(run.folder, run.state);
  try {
    for (const job of jobs) {
      const file = briefPath(run, job.id);
      const brief = renderBriefFile(run, job, answerPath(run, job.id), run.state.jobs.get(job.id)?.rejected);
      const text = brief.shared + brief.own;
      if (fs.existsSync(file) && fs.readFileSync(file, "utf8") === text) continue;
      sent.keep(job.id, "host", { brief, schema: jsonSchemaOf(run.procedure.answerSchema(job)) });
      writeAtomic(file, text);
    }
  } finally {
    sent.close();
  }
}
