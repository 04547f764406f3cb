import { byKey, mapValues, tidied } from "../../../analysis/describe.ts";
import { typical } from "../../../analysis/typical.ts";
import { type SortedSubject, sortedSubject } from "../../../engine/added/piles.ts";
import type { Respondent } from "../../../engine/events.ts";
import type { JobState, State } from "../../../engine/state.ts";
import { type Card, cardText } from "../../../spec/card.ts";
import { parseGrouping } from "../../../spec/cut.ts";
import type { Poll } from "../definition.ts";
import { given, type VariantAnswers } from "../tally/answers.ts";
import type { Quote } from "../tally/figures.ts";
import { byGroup, type Frame, type Groups } from "../tally/groups.ts";
import { type OpenField, openFields, yesPart } from "./fields.ts";
import { answeredFollowUps, type FollowUpFigures, followUpFigures } from "./follow-up.ts";

const THEME_QUOTES = 2;
const PLAIN_QUOTES = 3;
const TRAITS_NAMED = 3;

/** A quote, with a few traits of the card that gave it. */
export interface TypicalQuote extends Quote {
  traits: Record<string, string>;
}

export interface ThemeCount {
  /** How many cards gave it. One answer may give several themes. */
  count: number;
  /** Of those whose answers are sorted. Under shares, each card weighs as the part of it that the answer speaks for. */
  share: number | null;
}

export interface ThemeCounts {
  /** How many answers were sorted. */
  sorted: number;
  /** The commonest first. The last has no name, and is what fits no theme. */
  themes: (ThemeCount & { name: string | null })[];
}

export interface CountedTheme extends ThemeCount {
  /** Null for the answers that fit no theme. */
  name: string | null;
  quotes: TypicalQuote[];
  /** Under votes: its count among those who said yes to the leading question, and among the others. */
  sides?: Record<"yes" | "no", ThemeCount>;
  groups: Groups<ThemeCount>;
}

/** The answers to one open question, or the reasons of one side. */
export interface OpenFigures extends Pick<OpenField, "ask" | "reasonsOf"> {
  /** How many cards said something, and for how many of them it has been sorted. */
  answers: number;
  sorted: number;
  /** The commonest first, and last what fits none. Empty until the answers are sorted. */
  themes: CountedTheme[];
  /** The most typical of all the answers. */
  quotes: TypicalQuote[];
  sortedBy?: Respondent[];
  /** The themes are the user's own. */
  isCodebook?: true;
}

/** Stands for no theme. */
const NONE = -1;

/** What one card said, and for each of its texts that is sorted the places of its themes. */
interface Entry {
  texts: string[];
  weight: number;
  card: Card;
  job: JobState;
  places: (number[] | undefined)[];
  /** All those places, each once. */
  themes: number[];
}

const isSorted = (entry?: Entry): entry is Entry => entry !== undefined && entry.themes.length > 0;

/** Counts every theme in one pass, and gives the function that looks one up by its place. */
function countAmong(entries: (Entry | undefined)[]): (place: number) => ThemeCount {
  const totals = new Map<number, { count: number; weight: number }>();
  let whole = 0;
  for (const entry of entries) {
    if (!isSorted(entry)) continue;
    whole += entry.weight;
    for (const place of entry.themes) {
      const total = totals.get(place) ?? { count: 0, weight: 0 };
      total.count += 1;
      total.weight += entry.weight;
      totals.set(place, total);
    }
  }
  return (place) => {
    const { count = 0, weight = 0 } = totals.get(place) ?? {};
    return { count, share: whole ? tidied(weight / whole) : null };
  };
}

function quotesFrom({ definition }: Frame, said: [string, Card][], most: number, title?: string): TypicalQuote[] {
  const traits = definition.tally.groupBy.slice(0, TRAITS_NAMED).map((written) => parseGrouping(written).field);
  const texts = said.map(([text]) => text);
  return typical(texts, most, title).map((at) => {
    const [text, card] = said[at] as [string, Card];
    return { unit: card.id, text, traits: byKey(traits, (name) => cardText(card[name])) };
  });
}

const commonestFirst = (a: ThemeCount, b: ThemeCount): number => (b.share ?? 0) - (a.share ?? 0);

function countThemes(
  frame: Frame,
  question: OpenField,
  sorted: SortedSubject,
  entries: (Entry | undefined)[],
): CountedTheme[] {
  const yes = frame.definition.method === "shares" || question.reasonsOf ? undefined : yesPart(frame.definition);
  const onSide = (side: number) => given(entries).filter(({ job }) => yes?.(job.answer ?? {}) === side);
  const sides = yes && { yes: countAmong(onSide(1)), no: countAmong(onSide(0)) };
  const all = countAmong(entries);
  const groups = byGroup(frame.groupings, entries, countAmong);
  const countTheme = (name: string | null, place: number): CountedTheme => {
    const givers = entries.filter((entry): entry is Entry => entry?.themes.includes(place) === true);
    const saying = (fits: (places: number[]) => boolean): [string, Card][] =>
      givers.flatMap(({ texts, places, card }) =>
        texts.flatMap((text, i): [string, Card][] => (fits(places[i] ?? []) ? [[text, card]] : [])),
      );
    const mainly = saying(([main]) => main === place);
    const said = mainly.length ? mainly : saying((places) => places.includes(place));
    return {
      name,
      ...all(place),
      quotes: quotesFrom(frame, said, THEME_QUOTES, name ?? ""),
      sides: sides && { yes: sides.yes(place), no: sides.no(place) },
      groups: mapValues(groups, (values) => mapValues(values, (countOf) => countOf(place))),
    };
  };
  const named = sorted.themes.map(({ name }, place) => countTheme(name, place));
  return [...named.sort(commonestFirst), countTheme(null, NONE)];
}

function entriesOf(
  frame: Frame,
  question: OpenField,
  sorted: SortedSubject | undefined,
  variant: VariantAnswers,
): (Entry | undefined)[] {
  const placesOf = (text: string): number[] | undefined => {
    const places = sorted?.placesOf.get(text);
    return places?.length === 0 ? [NONE] : places;
  };
  return frame.cards.map((card, i): Entry | undefined => {
    const job = variant.counted[i];
    const said = question.observe(job);
    if (!job || !said) return undefined;
    const { value: texts, weight } = said;
    const places = texts.map(placesOf);
    const themes = places.length === 1 ? (places[0] ?? []) : [...new Set(given(places).flat())];
    return { texts, weight, card, job, places, themes };
  });
}

/** A variant's themes as counts alone, which spares the choice of quotes. */
export function themeCounts(
  frame: Frame,
  question: OpenField,
  subject: SortedSubject,
  variant: VariantAnswers,
): ThemeCounts {
  const entries = entriesOf(frame, question, subject, variant);
  const countOf = countAmong(entries);
  const named = subject.themes.map(({ name }, place) => ({ name, ...countOf(place) }));
  const themes = [...named.sort(commonestFirst), { name: null, ...countOf(NONE) }];
  return { sorted: entries.filter(isSorted).length, themes };
}

function openFigures(
  frame: Frame,
  question: OpenField,
  sorted: SortedSubject | undefined,
  variant: VariantAnswers,
): OpenFigures {
  const entries = entriesOf(frame, question, sorted, variant);
  const all = given(entries).flatMap(({ texts, card }) => texts.map((text): [string, Card] => [text, card]));
  return {
    ask: question.ask,
    reasonsOf: question.reasonsOf,
    answers: given(entries).length,
    sorted: entries.filter(isSorted).length,
    themes: sorted ? countThemes(frame, question, sorted, entries) : [],
    quotes: quotesFrom(frame, all, PLAIN_QUOTES),
    sortedBy: sorted?.by,
    isCodebook: sorted?.isGiven || undefined,
  };
}

export interface OpenResults {
  /** By open question: `why_yes` and `why_no`, a text question's id, or a follow-up's. */
  open: Record<string, OpenFigures>;
  /** By id: `follow-up-1` and so on. */
  followUps: Record<string, FollowUpFigures>;
}

/** Reads what was sorted and asked later, once, and gives the function that counts it for a variant. */
export function openCounter(study: Poll, state: State): (frame: Frame, variant: VariantAnswers) => OpenResults {
  const followUps = answeredFollowUps(state);
  const questions = openFields(study.definition, followUps);
  const sorted = questions.map(({ id }) => sortedSubject(state, id));
  return (frame, variant) => ({
    open: Object.fromEntries(questions.map((own, i) => [own.id, openFigures(frame, own, sorted[i], variant)])),
    followUps: Object.fromEntries(followUps.map((own) => [own.id, followUpFigures(frame, variant, own)])),
  });
}
