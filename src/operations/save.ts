import fs from "node:fs";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import type { Job } from "../engine/jobs.ts";
import { findJobs, openJobs } from "../engine/procedure.ts";
import { parseReply } from "../engine/reply.ts";
import { MootError } from "../error.ts";
import { readRun } from "../kinds/index.ts";
import type { Context, Result } from "../runner/context.ts";
import { argument, option, someText } from "../spec/option.ts";
import { pathKey } from "../spec/scope.ts";
import { invalidInput, MAX_REPLY_BYTES } from "../spec/source.ts";
import { answerPath } from "../store/answer-files.ts";
import { createAtomic, prettyJson, writeAtomic } from "../store/files.ts";
import { isUnderNexus, type Run } from "../store/open-run.ts";
import { loadInput, partsInProject } from "../store/project.ts";
import { runName } from "../store/runs.ts";
import { encodingInput } from "../store/text.ts";
import { some } from "../text/words.ts";
import { operation } from "./operation.ts";

const input = z
  .strictObject({
    run: runName,
    unit: argument(someText, "the unit's id, or the job's where a unit has several"),
    input: option(someText, "<file>", "the reply, word for word; - is standard input", { isRequired: true }),
    encoding: encodingInput,
    reply: option(z.string(), "<text>", "the reply itself, word for word, in place of a file", { programOnly: true }),
  })
  .refine(
    ({ input, reply }) => (input === undefined) !== (reply === undefined),
    "needs the reply, once: give --input FILE",
  );

export interface SaveResult extends Result {
  status: "saved";
  run: string;
  job: string;
  path: string;
}

function loadReply(context: Context, typed: string): string {
  const state = partsInProject(context, typed)?.find((part) => [".moot", ".bmad-plus"].includes(pathKey(part)));
  const advice = "Put the reply in a project file, or pipe it in with -.";
  if (state) throw invalidInput(`--input may not be under ${state}. ${advice}`);
  return loadInput(context, typed, MAX_REPLY_BYTES).text;
}

/** A council's agent names its job of the open round. */
function openJob(run: Run, typed: string): Job {
  const named = findJobs(run, typed).map(({ id }) => id);
  const open = [...openJobs(run)].filter(({ id }) => named.includes(id));
  // After a follow-up, a unit's id names that and not its first answer.
  const followUps = open.filter(({ id, added }) => added && !run.state.jobs.get(id)?.answer);
  const [job, ...others] = followUps.length ? followUps : open;
  if (!job) throw new MootError("refused", `The round of ${typed} is closed, and takes no more answers.`);
  if (others.length === 0) return job;
  const ids = [job, ...others].map(({ id }) => id);
  throw invalidInput(`${typed} has several jobs: ${some(ids)}. Name the one that this reply is for.`);
}

export const save = operation({
  summary: "file a reply that a sub-agent printed",
  example: "save latest B005 --input inbox/B005.txt",
  section: "host",
  tool: "moot_host",
  input,
  async run(options, context): Promise<SaveResult> {
    const text = options.reply ?? loadReply({ ...context, encoding: options.encoding }, options.input ?? "");
    const run = readRun(context, options.run);
    const { id } = run.study.manifest;
    const job = openJob(run, options.unit);
    const refuse = (reason: string) => new MootError("refused", `Reply of ${job.id} refused: ${reason}`, { run: id });
    const taken = "it already has a valid answer, and the first one stands.";
    const before = run.state.jobs.get(job.id);
    if (before?.answer) throw refuse(taken);
    const schema = run.procedure.answerSchema(job);
    const { answer, problems } = parseReply(schema, { text }, { unit: job.card.id, needsId: true });
    if (problems) throw refuse(problems.join(" "));

    // The file needs no lock, so a busy run cannot lose the reply. Whoever next holds the lock journals it.
    const file = answerPath(run, job.id);
    const json = prettyJson({ id: job.card.id, ...answer });
    const replaces = (before?.file !== undefined || isUnderNexus(run)) && fs.existsSync(file);
    if (replaces) writeAtomic(file, json, { durable: true });
    else if (!createAtomic(file, json)) throw refuse(taken);
    if (!isUnderNexus(run) && !isDeepStrictEqual(readRun(context, id).state.jobs.get(job.id)?.answer, answer))
      throw refuse(taken);
    const next = isUnderNexus(run) ? `moot nexus done ${id} ${job.id}` : `moot check ${id}`;
    return { status: "saved", run: id, job: job.id, path: file, next };
  },
  view: ({ run, job, path }) => `${run}: answer of ${job} filed at ${path}`,
});
