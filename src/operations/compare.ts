import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { MootError } from "../error.ts";
import { respondentName } from "../plan/provenance.ts";
import type { State } from "../plan/state.ts";
import { isPoll, type Poll } from "../plan/study.ts";
import { parseInput } from "../spec/problems.ts";
import { readRun } from "../store/run.ts";
import { type Arm, armsOf } from "../tally/arms.ts";
import { type Comparison, comparisonOf, outcomeOf } from "../tally/comparison.ts";
import { optionsOf } from "../tally/figures.ts";
import { verdictOf } from "../tally/finding.ts";
import { frameOf, groupsOf, type Tally } from "../tally/tally.ts";
import { either, quoted } from "../text/words.ts";
import type { Context, Result } from "./context.ts";
import { runName } from "./run-input.ts";

export const compareInput = z.strictObject({ a: runName, b: runName });

export interface CompareResult extends Result, Pick<Tally, "disclosure" | "groups"> {
  status: "compared";
  /** Its variants are named by the two runs' ids. */
  comparison: Comparison;
  finding: string;
  /** By run id: the files that it showed, as `NAME=FILE`. */
  shown: Record<string, string[]>;
  /** What else differs between the runs, and so may be behind a gap. */
  warnings: string[];
}

interface Compared {
  id: string;
  study: Poll;
  state: State;
}

const refuse = (message: string): MootError => new MootError("refused", message);

function readCompared(context: Context, typed: string): Compared {
  const { study, state } = readRun(context, typed);
  const { id, variants } = study.manifest;
  if (!isPoll(study)) throw refuse(`${id} is a council, which has no cards to pair. Read it with: moot tally ${id}`);
  if (variants.length > 1) throw refuse(`${id} has variants of its own. They are compared by: moot tally ${id}`);
  if (!outcomeOf(study.definition))
    throw refuse(`${id} tallies no rate, number or counts, so there is nothing to test. Read the two tallies instead.`);
  return { id, study, state };
}

function question({ definition }: Poll): string {
  const { field = "", measure } = outcomeOf(definition) ?? {};
  const options = optionsOf(definition, field).toSorted();
  return options.length ? `${field} as ${either(options.map(quoted))}` : `the ${measure} of ${field}`;
}

const contextsOf = ({ manifest }: Poll): string[] =>
  manifest.arguments.filter((_, i, all) => all[i - 1] === "--context");

function refuseUnlike(a: Compared, b: Compared): void {
  if (a.id === b.id) throw refuse(`Both names lead to ${a.id}. Name two runs: "moot list" shows them.`);
  const people = ({ study }: Compared): unknown => [study.cards, study.manifest.population?.rows];
  if (!isDeepStrictEqual(people(a), people(b))) {
    const [first, second] = [a, b].map(({ id, study: { manifest } }) => {
      return `${id} (${manifest.n} units${manifest.seed === null ? "" : `, seed ${manifest.seed}`})`;
    });
    throw refuse(
      `${first} and ${second} have different cards, so their answers do not pair. ` +
        "Give both the same units (for a panel: the same audience, --n and --seed), or use --variant in one run.",
    );
  }
  const [first, second] = [a, b].map(({ study }) => question(study));
  if (first !== second)
    throw refuse(`${a.id} tallies ${first}, and ${b.id} ${second}. Compare runs that ask the same question.`);
}

function differences(a: Compared, b: Compared, { mixedModels }: Comparison): string[] {
  const who = ({ id, state }: Compared): string =>
    `${id} was answered by ${either([...state.respondents.values()].map(respondentName).sort(), "and")}`;
  const same = (part: (study: Poll) => unknown): boolean => isDeepStrictEqual(part(a.study), part(b.study));
  const sameBrief = same(({ template, definition }) => [template, definition.answer]);
  const hasUnknown = [a, b].some(({ state }) => [...state.respondents.values()].some(({ model }) => !model));
  return [
    mixedModels > 0 && `A different model answered, so a gap may be the model's doing: ${who(a)}; ${who(b)}.`,
    !mixedModels && hasUnknown && "The model is not recorded. The comparison holds only if one model answered both.",
    !sameBrief && "The runs' templates or answer fields differ, so a gap may come from the wording of the question.",
    sameBrief && !mixedModels && same(({ contexts }) => contexts) && "Both runs showed the same text: a gap is noise.",
    ...a.state.warnings,
    ...b.state.warnings,
  ].filter((warning) => warning !== false);
}

/** Compares two runs of the same cards, pair by pair. */
export async function compare(input: z.input<typeof compareInput>, context: Context): Promise<CompareResult> {
  const options = parseInput(compareInput, input);
  const [a, b] = [readCompared(context, options.a), readCompared(context, options.b)];
  refuseUnlike(a, b);
  const { tally, disclosure } = a.study.definition;
  const numbers = tally.numbers.filter((field) => b.study.definition.tally.numbers.includes(field));
  const frame = frameOf({ ...a.study, definition: { ...a.study.definition, tally: { ...tally, numbers } } });
  const arms = [a, b].map(({ id, study, state }) => ({ ...(armsOf(study, state)[0] as Arm), name: id }));
  const comparison = comparisonOf(frame, arms) as Comparison;
  return {
    status: "compared",
    disclosure,
    finding: verdictOf(comparison),
    shown: Object.fromEntries([a, b].map(({ id, study }) => [id, contextsOf(study)])),
    warnings: differences(a, b, comparison),
    comparison,
    groups: groupsOf(frame),
    next: `moot tally ${comparison.winner ?? b.id}`,
  };
}
