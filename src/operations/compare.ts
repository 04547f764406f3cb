import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { respondentName } from "../engine/provenance.ts";
import type { State } from "../engine/state.ts";
import { MootError } from "../error.ts";
import { kindOf, readRun } from "../kinds/index.ts";
import type { Poll } from "../kinds/poll/definition.ts";
import { type Contender, obstacleBetween, question, rewording } from "../kinds/poll/pairing.ts";
import { answersByVariant, type VariantAnswers } from "../kinds/poll/tally/answers.ts";
import { auditsOf, marginOf } from "../kinds/poll/tally/audits.ts";
import { type Comparison, comparisonOf } from "../kinds/poll/tally/comparison.ts";
import { type TestedField, testedFields } from "../kinds/poll/tally/fields.ts";
import { frameOf } from "../kinds/poll/tally/groups.ts";
import { answersOf, groupsOf, type Tally } from "../kinds/poll/tally/tally.ts";
import { askOf, type Words, wordsOf } from "../kinds/poll/tally/words.ts";
import type { PollTraits } from "../kinds/poll/traits.ts";
import { auditNotes, failedAudits, measuredErrors, plainAudits } from "../kinds/poll/view/audits.ts";
import { layoutComparison, layoutDifferences, layoutOthers } from "../kinds/poll/view/comparison.ts";
import { soFar } from "../kinds/poll/view/headline.ts";
import { figuresApart, verdictOf } from "../kinds/poll/view/verdict.ts";
import { type Doc, list, methodSection, notice, paragraph } from "../render/doc.ts";
import type { Result } from "../runner/context.ts";
import { nextToFinish } from "../store/next-command.ts";
import type { Run } from "../store/open-run.ts";
import { runName } from "../store/runs.ts";
import { oneLine } from "../text/escape.ts";
import { clip, either, inQuotes } from "../text/words.ts";
import { operation } from "./operation.ts";

const NO_WINNER = "No winner is named, since the runs asked different questions.";
const EXCERPT_MAX = 60;

export interface CompareResult extends Result, Pick<Tally, "disclosure" | "groups"> {
  status: "compared";
  /** Its variants are named by the two runs' ids. */
  words: Words;
  comparison: Comparison;
  finding: string;
  /** The words or options of the leading question differ, so there is no winner. */
  isReworded: boolean;
  /** False while either run still owes answers. */
  complete: boolean;
  /** By run id: the files that it showed, as `NAME=FILE`. For a survey, the start of each text. */
  shown: Record<string, string[]>;
  /** What else differs between the runs, and so may be behind a gap. */
  warnings: string[];
  /** For panels: what is known of each model that answered, in words. */
  audits: string[];
}

interface Compared extends Contender {
  state: State;
  /** The command that gets the answers that it still owes. */
  finish?: string;
}

export const contenderOf = (run: Run, name = run.study.manifest.id): Compared => ({
  name,
  study: run.study as Poll,
  traits: kindOf(run.study.manifest).poll,
  state: run.state,
  finish: nextToFinish(run),
});

const contextsOf = ({ manifest }: Poll): string[] =>
  manifest.arguments.filter((_, i, all) => all[i - 1] === "--context");

/** A survey's file says nothing of what it shows, so its texts are told by how they start. */
export function shownFiles(study: Poll): string[] {
  const { definition, manifest, contexts, pictures = {} } = study;
  if (!definition.questions) return contextsOf(study).map((given) => path.basename(given.replace(/^.*?=/, "")));
  return Object.values(manifest.variants[0]?.files ?? {}).map((key) =>
    Object.hasOwn(pictures, key)
      ? path.basename(pictures[key]?.file ?? key)
      : inQuotes(clip(oneLine(contexts[key] ?? "").trim(), EXCERPT_MAX)),
  );
}

function differences(a: Compared, b: Compared, { mixedModels }: Comparison): string[] {
  const who = ({ name, state }: Compared): string =>
    `${name} was answered by ${either([...state.respondents.values()].map(respondentName).sort(), "and")}`;
  const same = (part: (study: Poll) => unknown): boolean => isDeepStrictEqual(part(a.study), part(b.study));
  const sameBrief = same(({ template, definition }) => [template, definition.answer]);
  const sameTarget = same(({ manifest: { audience } }) => (audience?.sent ? audience.text : undefined));
  const sameShown = same(({ contexts, pictures }) => [contexts, pictures]);
  const isSameMaterial = sameBrief && sameTarget && sameShown;
  const hasUnknown = [a, b].some(({ state }) => [...state.respondents.values()].some(({ model }) => !model));
  return [
    mixedModels > 0 && `A different model answered, so a gap may be the model's doing: ${who(a)}; ${who(b)}.`,
    !mixedModels && hasUnknown && "The model is not recorded. The comparison holds only if one model answered both.",
    !sameBrief && "The runs' templates or answer fields differ, so a gap may come from the wording of the question.",
    sameBrief && !sameTarget && "The briefs name different audiences, so a gap may come from that.",
    !sameShown && same(shownFiles) && "What they showed differs, although it has the same name or opening.",
    isSameMaterial &&
      !mixedModels &&
      `Both runs showed the same ${a.study.pictures ? "material" : "text"}: a gap is noise.`,
    ...a.state.warnings,
    ...b.state.warnings,
  ].filter((warning) => warning !== false);
}

/** The fields that either run counts. Those that both ask alike can be tested. */
function sharedFields(a: Compared, b: Compared): { outcomes: TestedField[]; untested: string[] } {
  const both = [a, b].flatMap(({ study }) => testedFields(study.definition));
  const counted = both.filter(({ field }, i) => both.findIndex((other) => other.field === field) === i);
  // The leading field stays, so that both of its figures can be told.
  const isAlike = (tested: TestedField): boolean =>
    tested === counted[0] ||
    (question(a.study, tested.field) === question(b.study, tested.field) && !rewording(a, b, tested.field));
  const untested = counted.filter((outcome) => !isAlike(outcome)).map(({ field }) => field);
  return { outcomes: counted.filter(isAlike), untested };
}

/** For two runs with no obstacle between them. With `isPlain`, it is worded for a reader who has no terminal. */
export function compareRuns(a: Compared, b: Compared, { isPlain = false } = {}): CompareResult {
  const traits = a.traits as PollTraits;
  const { outcomes, untested } = sharedFields(a, b);
  const audits = traits.isSample ? [a, b].flatMap(({ study, state }) => auditsOf(study, state)) : [];
  const frame = frameOf(a.study, traits, marginOf(a.study, audits));
  const variants = [a, b].map(({ name, study, state }) => ({ ...answersByVariant(study, state)[0], name }));
  const tested = comparisonOf(frame, variants as VariantAnswers[], outcomes) as Comparison;
  const reworded = rewording(a, b, tested.field);
  const comparison = reworded ? { ...tested, winner: null, switched: [] } : tested;
  const [first, second] = [answersOf(a.study, a.state), answersOf(b.study, b.state)];
  const answers = { planned: first.planned + second.planned, owed: first.owed + second.owed };
  const words = wordsOf(a.study, traits);
  const sentences = reworded
    ? [NO_WINNER, reworded, ...figuresApart([words, wordsOf(b.study, traits)], comparison)]
    : verdictOf(words, comparison);
  const verdict = soFar(sentences.join(" "), answers);
  const unlike = untested.map((field) => {
    const [asker = a, other] = [a, b].filter(({ study }) => Object.hasOwn(study.definition.answer.fields, field));
    const name = isPlain ? inQuotes(askOf(asker.study.definition, field)) : field;
    const both = other && rewording(a, b, field);
    return `${name} is not tested, since the two runs do not ask it alike.${both ? ` ${both}` : ""}`;
  });
  return {
    status: "compared",
    disclosure: a.study.definition.disclosure,
    finding: [...new Set([...failedAudits(audits), verdict, ...measuredErrors(audits)])].join(" "),
    isReworded: reworded !== undefined,
    complete: answers.owed === 0,
    shown: Object.fromEntries(
      [a, b].map(({ name, study }) => [name, (isPlain || study.definition.questions ? shownFiles : contextsOf)(study)]),
    ),
    warnings: [...differences(a, b, comparison), ...unlike],
    audits: [...new Set((isPlain ? plainAudits : auditNotes)(audits))],
    words,
    comparison,
    groups: groupsOf(frame),
    next: a.finish ?? b.finish ?? `moot tally ${comparison.winner ?? b.name}`,
  };
}

function layoutTests(result: CompareResult): Doc {
  const tests = result.isReworded ? layoutOthers(result.comparison) : layoutComparison(result);
  return tests.length ? methodSection(tests) : [];
}

export const layoutCompared = (result: CompareResult): Doc => [
  notice(result.disclosure),
  paragraph(result.finding),
  list(Object.entries(result.shown).map(([run, files]) => `${run} showed ${files.join(", ") || "no context"}`)),
  ...result.audits.map(paragraph),
  ...result.warnings.map(notice),
  ...layoutDifferences(result),
  ...layoutTests(result),
];

export const compare = operation({
  summary: "test two runs of the same cards against each other",
  example: "compare buyer-panel-20270102-k3x9 latest",
  section: "read",
  tool: "moot_result",
  isRepeatable: true,
  input: z.strictObject({ a: runName, b: runName }),
  async run(options, context): Promise<CompareResult> {
    const a = contenderOf(readRun(context, options.a));
    const b = contenderOf(readRun(context, options.b));
    const obstacle = obstacleBetween(a, b);
    if (obstacle) throw new MootError("refused", `${obstacle.reason} ${obstacle.inTerminal}`);
    return compareRuns(a, b);
  },
  view: layoutCompared,
});
