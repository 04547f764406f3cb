import { isDeepStrictEqual } from "node:util";
import { either, inQuotes, quoted, withArticle, withStop } from "../../text/words.ts";
import type { Poll } from "./definition.ts";
import { leadingField, scoringOf } from "./tally/fields.ts";
import { askOf } from "./tally/words.ts";
import type { PollTraits } from "./traits.ts";

// Whether the answers of two runs can be paired, card by card.

export interface Contender {
  /** What the messages call it. */
  name: string;
  study: Poll;
  /** None for a run that is no poll. */
  traits?: PollTraits;
}

/** Why runs cannot be compared, and what to do: in plain words, and for a terminal. */
interface Obstacle {
  reason: string;
  advice: string;
  inTerminal: string;
}

/** What a run asks under a field's name. */
export function question({ definition }: Poll, field: string): string {
  const { measure, options } = scoringOf(definition, field) ?? {};
  if (options) return `${field} as ${either(options.toSorted().map(quoted))}`;
  const top = definition.questions?.find(({ id }) => id === field)?.top;
  return measure ? `the ${measure} of ${field}${top ? ` as ${either(top.toSorted().map(quoted))}` : ""}` : "";
}

function wordingOf({ definition }: Poll, field: string): { ask: string; options: string[] } {
  const asked = definition.questions?.find(({ id }) => id === field);
  const options = asked && ["yesno", "nps"].includes(asked.type) ? [] : asked?.options;
  return { ask: askOf(definition, field), options: options ?? scoringOf(definition, field)?.options ?? [] };
}

/** Quotes both questions, if their words or options differ. The order of the options is no difference. */
export function rewording(a: Contender, b: Contender, field: string, fieldInB = field): string | undefined {
  const [first, second] = [wordingOf(a.study, field), wordingOf(b.study, fieldInB)];
  const hasSameOptions = isDeepStrictEqual(first.options.toSorted(), second.options.toSorted());
  if (first.ask === second.ask && hasSameOptions) return undefined;
  const told = ({ ask, options }: typeof first): string =>
    inQuotes(ask) + (hasSameOptions || options.length === 0 ? "" : ` (${either(options.map(quoted))})`);
  return withStop(`${a.name} asked ${told(first)}, and ${b.name} asked ${told(second)}`);
}

export function obstacleIn({ name, study: { manifest, definition }, traits }: Contender): Obstacle | undefined {
  const { id, kind, variants } = manifest;
  if (!traits) {
    const reason = `${name} is ${withArticle(kind)}, which has no cards to pair.`;
    return { reason, advice: "Choose a panel, a survey or a jury.", inTerminal: `Read it with: moot tally ${id}` };
  }
  if (variants.length > 1) {
    const reason = `${name} has variants of its own: several versions or prices.`;
    const advice = "Its own report compares them. To test a change, add it to that study as one more version.";
    return { reason, advice, inTerminal: `${advice} --reuse ${id} then asks only what is new.` };
  }
  if (leadingField(definition)) return undefined;
  const reason = `${name} tallies no rate, number or counts, so there is nothing to test.`;
  return { reason, advice: "Read the two reports instead.", inTerminal: "Read the two tallies instead." };
}

const peopleOf = ({ study }: Contender): unknown => [study.cards, study.manifest.population?.rows];

const withDeal = ({ name, study: { manifest } }: Contender): string =>
  `${name} (${manifest.n} cards${manifest.seed === null ? "" : `, seed ${manifest.seed}`})`;

function unlikeness(a: Contender, b: Contender): Obstacle | undefined {
  const { id } = a.study.manifest;
  if (id === b.study.manifest.id) {
    const inTerminal = 'Name two runs: "moot list" shows them.';
    return { reason: `Both names lead to ${id}.`, advice: "Choose two different runs.", inTerminal };
  }
  if (!isDeepStrictEqual(peopleOf(a), peopleOf(b))) {
    return {
      reason: `${withDeal(a)} and ${withDeal(b)} have different cards, so their answers do not pair.`,
      advice: "Copy one to a new study, keep its audience and its number of cards, and run that.",
      inTerminal:
        "Give both the same units (for a panel: the same audience, --n and --seed), or use --variant in one run.",
    };
  }
  const [methodA, methodB] = [a, b].map(({ study }) => study.definition.method ?? "votes");
  if (methodA !== methodB) {
    const reason = `${a.name} asked for ${methodA}, and ${b.name} for ${methodB}.`;
    const inTerminal = "Run one again with the other's --method.";
    return { reason, advice: "Run one again, asking as the other did.", inTerminal };
  }
  const [fieldA = "", fieldB = ""] = [a, b].map(({ study }) => leadingField(study.definition)?.field);
  const [first, second] = [question(a.study, fieldA), question(b.study, fieldB)];
  if (first === second) return undefined;
  const advice = "Compare runs that ask the same question.";
  const reason = rewording(a, b, fieldA, fieldB) ?? `${a.name} tallies ${first}, and ${b.name} ${second}.`;
  return { reason, advice, inTerminal: advice };
}

export const obstacleBetween = (a: Contender, b: Contender): Obstacle | undefined =>
  obstacleIn(a) ?? obstacleIn(b) ?? unlikeness(a, b);
