import { sum } from "../../analysis/describe.ts";
import { randomStream, shuffled } from "../../analysis/random.ts";
import type { RecordEvent, Respondent } from "../events.ts";
import type { Job } from "../jobs.ts";
import type { RunView, Subject } from "../procedure.ts";
import { isOwed, recordsOf, type State } from "../state.ts";
import { nextNumber } from "./numbers.ts";
import {
  isReadable,
  type Pile,
  portionsOf,
  sortedTexts,
  sortingJobs,
  TEXTS_PER_JOB,
  type Theme,
  themesOf,
} from "./sorting.ts";

// Which texts a run has had sorted, and which it has yet to.

const PILE_RECORD = "pile:";
/** Fewer different texts than this can be read as they are. */
export const FEWEST_TEXTS = 4;
/** A run with fewer than this in all makes no call to sort them, unless it is asked to. */
export const FEWEST_UNASKED = 10;
const TYPICAL_TEXT = "word ".repeat(24);

/** A pile, and those that continue it under the same themes. */
type Series = [Pile, ...Pile[]];

const isSame = (a?: Theme[], b?: Theme[]): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Every series of the run, the oldest first. */
function allSeries(state: State): Series[] {
  const all: Series[] = [];
  for (const pile of recordsOf<Pile>(state, PILE_RECORD)) {
    const last = all.findLast(([first]) => first.subject === pile.subject);
    if (!pile.continues && isReadable(pile, state)) all.push([pile]);
    else if (pile.continues && last && isSame(pile.themes, themesOf(last[0], state))) last.push(pile);
  }
  return all;
}

/** By subject: its latest series, which alone has jobs. */
export const currentPiles = (state: State): Map<string, Series> =>
  new Map(allSeries(state).map((series) => [series[0].subject, series]));

export interface SortedSubject {
  themes: Theme[];
  /** By text: its themes' places in `themes`, the main one first. A text that is not sorted is absent. */
  placesOf: Map<string, number[]>;
  /** The themes are the user's. */
  isGiven: boolean;
  by: Respondent[];
}

/** Nothing until one of the subject's jobs has been answered. Old themes stand until new ones have an answer. */
export function sortedSubject(state: State, subject: string): SortedSubject | undefined {
  const hasAnswer = (series: Series): boolean =>
    series.flatMap(portionsOf).some(({ id }) => state.jobs.get(id)?.answer);
  const piles = allSeries(state).findLast((series) => series[0].subject === subject && hasAnswer(series));
  if (!piles) return undefined;
  const placesOf = new Map(piles.flatMap((pile) => [...sortedTexts(pile, state)]));
  const answeredBy = piles.flatMap(portionsOf).flatMap(({ id }) => state.jobs.get(id)?.by ?? []);
  const by = [...new Map(answeredBy.map((own) => [`${own.backend} ${own.model}`, own])).values()];
  return { themes: themesOf(piles[0], state) ?? [], placesOf, isGiven: piles[0].themes !== undefined, by };
}

/** What `moot themes` asks for, beyond what a run does by itself. */
export interface SortingRequest {
  /** The user's own themes for a subject. */
  codebook?(subject: string): Theme[] | undefined;
  /** Replace the themes that there are. */
  isFresh?: boolean;
}

type NewPile = Pick<Pile, "texts" | "themes" | "continues" | "isFresh">;

/** Only a request asks again for texts whose job was invalid twice. */
function nextPile(subject: Subject, state: State, request?: SortingRequest): NewPile | undefined {
  const texts = [...new Set(subject.texts)];
  const piles = currentPiles(state).get(subject.id);
  const given = request?.codebook?.(subject.id);
  const fewest = given ? 1 : FEWEST_TEXTS;
  const most = subject.grain === "points" ? TEXTS_PER_JOB.points : Infinity;
  const whole = texts.length >= fewest && texts.length <= most ? { texts, themes: given } : undefined;
  const hasOtherThemes = given && !isSame(given, piles?.[0].themes);
  if (request?.isFresh) return whole && { ...whole, isFresh: true };
  if (!piles || hasOtherThemes) return whole;

  const isLost = ({ id }: { id: string }): boolean => !state.jobs.get(id)?.answer && !isOwed(state.jobs.get(id));
  const portions = piles.flatMap(portionsOf).filter((portion) => !(request && isLost(portion)));
  const covered = new Set(portions.flatMap((portion) => portion.texts));
  const missing = texts.filter((text) => !covered.has(text));
  if (missing.length === 0) return undefined;
  if (subject.grain === "points") return whole;
  const themes = themesOf(piles[0], state);
  if (themes) return { texts: missing, themes, continues: true };
  return request && portionsOf(piles[0]).some(isLost) ? whole : undefined;
}

function subjectsOf({ procedure, state }: RunView, isAsked: boolean): Subject[] {
  const subjects = procedure.sorting?.subjects(state) ?? [];
  const total = sum(subjects.map(({ texts, awaited }) => new Set(texts).size + awaited));
  return isAsked || total >= FEWEST_UNASKED ? subjects : [];
}

function isRenaming(state: State): boolean {
  const fresh = [...currentPiles(state).values()].filter(([first]) => first.isFresh).flat();
  return fresh.some((pile) => [...sortingJobs(pile, state)].some(({ id }) => isOwed(state.jobs.get(id))));
}

/** The records that would put the run's unsorted texts into piles. */
export function newPiles(run: RunView, asked?: SortingRequest): RecordEvent[] {
  const { study, state } = run;
  const request = asked?.isFresh && isRenaming(state) ? { ...asked, isFresh: false } : asked;
  let number = nextNumber(state, PILE_RECORD, /^themes\+(\d+)\./) - 1;
  return subjectsOf(run, request !== undefined).flatMap((subject): RecordEvent[] => {
    const next = nextPile(subject, state, request);
    if (!next) return [];
    const { id, about, grain } = subject;
    // The first job names the themes, so it must see a fair sample.
    const texts = grain === "themes" ? shuffled(next.texts, randomStream(`${study.manifest.seed}:${id}`)) : next.texts;
    number += 1;
    const pile: Pile = { number, subject: id, about, grain, ...next, texts };
    return [{ type: "record", key: PILE_RECORD + number, value: pile }];
  });
}

/** Jobs of the size of those that cannot be written yet: they wait for names or, where a run `sortsByItself`, for texts. */
export function foreseenJobs(run: RunView, sortsByItself: boolean): Job[] {
  const { state } = run;
  const { sorting } = run.procedure;
  const current = currentPiles(state);
  const named = (pile: Pile): Job[] => [...sortingJobs({ ...pile, themes: pile.themes ?? [] }, state, sorting?.card)];
  const awaitsNames = (pile: Pile): boolean =>
    !themesOf(pile, state) && isOwed(state.jobs.get(portionsOf(pile)[0]?.id ?? ""));
  const waiting = [...current.values()].flatMap(([first]) => (awaitsNames(first) ? named(first).slice(1) : []));
  const coming = (sortsByItself ? subjectsOf(run, false) : []).flatMap((subject) => {
    const { id, about, grain, awaited } = subject;
    const known = current.has(id) ? (nextPile(subject, state)?.texts ?? []) : [...new Set(subject.texts)];
    const texts = [...known, ...Array(awaited).fill(TYPICAL_TEXT)];
    if (!current.has(id) && texts.length < FEWEST_TEXTS) return [];
    return named({ number: 0, subject: id, about, grain, texts }).slice(0, grain === "points" ? 1 : undefined);
  });
  return [...waiting, ...coming];
}
