import * as z from "zod";
import { FEWEST_TEXTS, newPiles, type SortingRequest, sortedSubject } from "../engine/added/piles.ts";
import { TEXTS_PER_JOB } from "../engine/added/sorting.ts";
import type { RecordEvent } from "../engine/events.ts";
import { addedJobs, type RunView, type Subject } from "../engine/procedure.ts";
import { isOwed, reasonOf } from "../engine/state.ts";
import { refuseProblems } from "../error.ts";
import type { DriveResult } from "../kinds/drive.ts";
import { type ExtendResult, extendRun, viewExtendResult } from "../kinds/extend.ts";
import { readRun } from "../kinds/index.ts";
import type { Context } from "../runner/context.ts";
import { driveFlags } from "../runner/flags.ts";
import { type Codebook, type CodebookInput, parseCodebook } from "../spec/codebook.ts";
import { fileOption, toggle } from "../spec/option.ts";
import { invalidInput } from "../spec/source.ts";
import { loadTable } from "../store/documents.ts";
import { runName } from "../store/runs.ts";
import { encodingInput } from "../store/text.ts";
import { clip, quoted, some, suggestion } from "../text/words.ts";
import { operation } from "./operation.ts";

const { themes: _, ...flags } = driveFlags;

async function loadCodebook(context: Context, file: string): Promise<Codebook> {
  const { codebook, notes } = parseCodebook(await loadTable(context, file));
  for (const text of notes) context.onProgress?.({ type: "note", text });
  return codebook;
}

function themesIn(codebook: Codebook, subjects: Subject[]): SortingRequest["codebook"] {
  if (subjects.some(({ grain }) => grain === "points"))
    throw invalidInput("A council's points are not sorted by a codebook. Leave out --codebook.");
  if (Array.isArray(codebook)) return () => codebook;
  const known = subjects.map(({ id }) => id);
  const unknown = Object.keys(codebook).filter((id) => !known.includes(id));
  const advice = (id: string): string => suggestion(id, known) || ` It has: ${some(known, 30)}.`;
  refuseProblems(
    unknown.map((id) => `The codebook names ${quoted(id)}, which is no open question of the run.${advice(id)}`),
  );
  return (subject) => (Object.hasOwn(codebook, subject) ? codebook[subject] : undefined);
}

function pilesFor(run: RunView, codebook?: Codebook, isFresh?: boolean): RecordEvent[] {
  const subjects = run.procedure.sorting?.subjects(run.state) ?? [];
  if (subjects.every(({ texts }) => texts.length === 0)) {
    const advice = subjects.some(({ awaited }) => awaited > 0) ? " yet. Finish it first" : "";
    throw invalidInput(`${run.study.manifest.id} has no open answers to sort${advice}.`);
  }
  return newPiles(run, { codebook: codebook && themesIn(codebook, subjects), isFresh });
}

const NOTHING_SORTED = `Nothing was sorted. A question needs ${FEWEST_TEXTS} different answers, and a council at most ${TEXTS_PER_JOB.points} statements.`;

/** What to say of texts that a backend has left unsorted. */
function shortfallOf(run: RunView, codebook?: Codebook, again?: boolean): Partial<DriveResult> {
  const { procedure, state } = run;
  const unanswered = [...addedJobs(run)].filter(({ id, added }) => added?.isOptional && !state.jobs.get(id)?.answer);
  const isOwing = unanswered.some(({ id }) => isOwed(state.jobs.get(id)));
  if (isOwing || pilesFor(run, codebook).length > 0) {
    const reason = clip(reasonOf(state.jobs.get(unanswered.at(-1)?.id ?? ""), state), 400);
    const advice = `Some answers are not sorted: ${reason}\nTry again, or name another --model.`;
    // With no job owed, --again would begin anew and lose what was sorted.
    const isRestart = again && !isOwing;
    return { status: "incomplete", advice, next: `the same command ${isRestart ? "without --again" : "again"}` };
  }
  if (procedure.sorting?.subjects(state).some(({ id }) => sortedSubject(state, id))) return {};
  return { advice: NOTHING_SORTED };
}

export const themes = operation({
  summary: "sort a run's open answers into themes, and count them",
  example: "themes latest --codebook themes.txt",
  section: "run",
  tool: "moot_run",
  input: z.strictObject({
    run: runName,
    codebook: fileOption<CodebookInput>("your own themes: one to a line, in YAML or JSON, or as a table"),
    again: toggle("name the themes afresh, as with a better model"),
    encoding: encodingInput,
    ...flags,
  }),
  async run({ run, codebook: file, again, encoding, ...rest }, context): Promise<ExtendResult> {
    const codebook = file === undefined ? undefined : await loadCodebook({ ...context, encoding }, file);
    const recordsFor = (open: RunView): RecordEvent[] => pilesFor(open, codebook, again);
    const result = await extendRun(run, { adds: "sorting", recordsFor }, { ...rest, themes: false }, context);
    if (!("valid" in result) || result.status === "paused") return result;
    return { ...result, ...shortfallOf(readRun(context, result.run as string), codebook, again) } as ExtendResult;
  },
  view: (result, project) =>
    "advice" in result && result.advice === NOTHING_SORTED ? NOTHING_SORTED : viewExtendResult(result, project),
});
