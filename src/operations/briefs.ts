import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { happensTo } from "../engine/events.ts";
import type { Job } from "../engine/jobs.ts";
import { addedJobs, canClose, isFinished, openJobs } from "../engine/procedure.ts";
import { isOwed, isSettled, reasonOf } from "../engine/state.ts";
import { MootError } from "../error.ts";
import { readRun, withRun } from "../kinds/index.ts";
import type { Context, Result } from "../runner/context.ts";
import { option, size, toggle } from "../spec/option.ts";
import { answerPath, briefPath, writeBriefFiles } from "../store/answer-files.ts";
import { isUnderNexus, type OpenRun, type Run } from "../store/open-run.ts";
import { runName } from "../store/runs.ts";
import { lines } from "../text/escape.ts";
import { count, some } from "../text/words.ts";
import { operation } from "./operation.ts";

export interface BriefsResult extends Result {
  status: "briefed" | "complete" | "incomplete";
  run: string;
  /** Jobs in the open stage, and how many of them need a sub-agent. */
  jobs: number;
  owed: number;
  /** For a council. */
  round?: number;
  wave: number;
  waves: number;
  /** Every wave of a short run. Of a long one, the next wave: later ones are counted. */
  briefs: { job: string; unit: string; wave: number; brief: string; answer: string }[];
  instruction: string;
  disclosure: string;
  warnings: string[];
}

/** Briefs are written this far ahead, so that a huge run does not fill the disk with copies of its context. */
const WRITTEN_AHEAD = 1000;
const LISTED_WHOLE = 50;

const isHandedOut = (run: Run, { id }: Job): boolean => run.state.jobs.has(id) || fs.existsSync(briefPath(run, id));

/** How many of the jobs there are, up to the last one that was tried. */
const reachedIn = ({ state }: Run, stage: Job[]): number => stage.findLastIndex(({ id }) => state.jobs.has(id)) + 1;

/**
 * Records that the host gave up on the open jobs, which lets a council's round close without them. A stage that was
 * never handed out is left alone: a late answer can close the one that the host meant.
 */
function skipOpen(run: OpenRun, wave = run.study.manifest.wave): Run {
  const { procedure, state, study } = run;
  const { id } = study.manifest;
  const stage = [...openJobs(run)].filter((job) => isHandedOut(run, job));
  if (stage.length === 0 || isUnderNexus(run)) return run;
  if (!stage.some((job) => state.jobs.get(job.id)?.answer || procedure.isOptional?.(job))) {
    const advice = `Launch the briefs of "moot briefs ${id}" first.`;
    throw new MootError("refused", `No agent has answered in this round yet. ${advice}`);
  }
  // Of a long run only the next wave is listed, so nobody was launched for the later ones.
  const launched = stage.length > LISTED_WHOLE ? stage.slice(0, reachedIn(run, stage) + wave) : stage;
  const open = launched.filter((job) => !isSettled(state.jobs.get(job.id)));
  if (open.length > 0) state.warnings.push(`Gave up on ${some(open.map((job) => job.id))}.`);
  for (const job of open) {
    const reason = `skipped by the host: ${reasonOf(state.jobs.get(job.id))}`;
    run.append({ type: "skipped", ...happensTo(job), reason });
  }
  if (canClose(run)) run.append({ type: "close", stage: state.stage });
  return run;
}

/** Jobs beyond the last one that was tried go first, so a silent or failing unit holds up no later wave. */
function owedInOrder(run: Run, stage: Job[]): Job[] {
  const reached = reachedIn(run, stage);
  return [...stage.slice(reached), ...stage.slice(0, reached)].filter(({ id }) => isOwed(run.state.jobs.get(id)));
}

function nameOpenStage(run: string, context: Context): string | undefined {
  const { procedure, state } = readRun(context, run, { peek: true });
  return procedure.nameStage?.(state.stage);
}

function view(result: BriefsResult, context: Context): string {
  const { run, round, owed, jobs, wave, waves, briefs: listed, warnings } = result;
  if (!listed[0]) return lines(`${run}: no job needs a sub-agent.`, ...warnings);
  const stage = round ? `${nameOpenStage(run, context)}, ` : "";
  const text = [`${run}: ${stage}${owed} of ${jobs} jobs need a sub-agent, in waves of ${wave}.`];
  for (const [i, { job, brief, wave: number }] of listed.entries()) {
    if (i % wave === 0) text.push(`Wave ${number}:`);
    text.push(`  ${job} ${brief}`);
  }
  const folder = path.dirname(listed[0].brief);
  const later = `${owed - listed.length} more follow in ${count(waves - 1, "wave")}, from ${folder}. Run "moot briefs ${run}" again after each wave.`;
  const notes = [`Each sub-agent: ${result.instruction}`, `Disclosure: ${result.disclosure}`, ...warnings];
  return [...text, lines(listed.length < owed && later, ...notes)].join("\n");
}

export const briefs = operation({
  summary: "write a brief for each job that needs a sub-agent",
  example: "briefs latest",
  section: "host",
  tool: "moot_host",
  isRepeatable: true,
  input: z.strictObject({
    run: runName,
    wave: option(size, "<size>", "how many briefs make a wave"),
    skipMissing: toggle("give up on the jobs that were handed out and have no answer"),
  }),
  async run(options, context): Promise<BriefsResult> {
    const skip = (open: OpenRun): Run => skipOpen(open, options.wave);
    const run = options.skipMissing ? await withRun(context, options.run, skip) : readRun(context, options.run);
    const { procedure, state, study } = run;
    const { id } = study.manifest;
    if (isUnderNexus(run) && !procedure.complete(state)) {
      const why = `The units of ${id} are Nexus tasks, and an answer counts only once its task is accepted.`;
      throw new MootError("refused", `${why}\nNext: moot nexus inspect ${id}`);
    }
    const wave = options.wave ?? study.manifest.wave;
    const added = [...addedJobs(run)];
    const isStaged = added.length === 0 || !procedure.complete(state);
    const stage = isStaged ? [...openJobs(run)] : added;
    const complete = isFinished(run);
    const wanted = stage.filter(({ added }) => added || !complete);
    const owed = owedInOrder(run, wanted);
    fs.mkdirSync(path.join(run.folder, "answers"), { recursive: true });
    writeBriefFiles(run, owed.slice(0, Math.max(wave, WRITTEN_AHEAD)));
    const listed = owed.slice(0, owed.length <= LISTED_WHOLE ? undefined : wave).map(({ id: job, card }, i) => ({
      job,
      unit: card.id,
      wave: Math.floor(i / wave) + 1,
      brief: briefPath(run, job),
      answer: answerPath(run, job),
    }));
    const ending = complete ? "complete" : "incomplete";
    return {
      status: owed.length ? "briefed" : ending,
      run: id,
      jobs: stage.length,
      owed: owed.length,
      round: procedure.nameStage && isStaged ? stage[0]?.round : undefined,
      wave,
      waves: Math.ceil(owed.length / wave),
      briefs: listed,
      instruction: "Read the brief and follow it exactly; it is your whole instruction.",
      disclosure: study.definition.disclosure,
      warnings: state.warnings,
      next: `moot ${owed.length ? "check" : "tally"} ${id}`,
    };
  },
  view,
});
