import { MIN_ANSWERS } from "../../../analysis/apart.ts";
import { mapValues } from "../../../analysis/describe.ts";
import { type Doc, heading, notice, paragraph, shortTable, traced } from "../../../render/doc.ts";
import { levelAmong } from "../../../render/figures.ts";
import { parseFilter } from "../../../spec/cut.ts";
import { capitalized, count, either, inQuotes, some, spokenName, wholePercent, withStop } from "../../../text/words.ts";
import type { Preference, SegmentGap, Segments } from "../tally/segments.ts";
import { SMALL_BASE, type Tally } from "../tally/tally.ts";
import {
  type FigureRow,
  fieldMeant,
  figureText,
  filterTexts,
  markedGroupText,
  shownGroups,
  whoHead,
  yesTo,
} from "./wording.ts";

const SPLITS_NAMED = 4;

function winnerText({ ladder, groups }: Tally, { by, value, winner }: Preference): string {
  const group = markedGroupText(groups, by, value);
  return ladder ? `${winner} brings in most from ${group}` : `${inQuotes(winner as string)} wins among ${group}`;
}

/** Where groups want different things, that matters more than who wins overall. */
export function splitHeadline(tally: Tally): string | undefined {
  const { segments, ladder } = tally;
  const chosen = segments?.split?.map((own) => winnerText(tally, own));
  const differ = ladder ? `suit a different ${ladder.context}` : "prefer different versions";
  return chosen && withStop(`Groups ${differ}: ${some(chosen, SPLITS_NAMED)}`);
}

/** `inWords` tells the filters as a sentence would, and not as they were typed. */
export function layoutCut({ cut, method, units, words, variants }: Tally, { inWords = false } = {}): Doc {
  if (!cut?.where.length) return [];
  const small = units.valid < SMALL_BASE[method] ? " That is a small base." : "";
  const isByAnswer = method === "votes" && cut.where.some((typed) => fieldMeant(words, parseFilter(typed).field));
  const always = variants && isByAnswer ? " for every version or price below" : "";
  const kept = `Only ${cut.cards} of the ${count(cut.of, words.who)} ${cut.cards === 1 ? "is" : "are"} looked at`;
  const who = inWords ? either(filterTexts(words, cut.where), "and") : `those with ${either(cut.where, "and")}`;
  return [notice(`${kept}: ${who}${always}.${small}`)];
}

function gapText({ words, groups, variants, ladder }: Tally, segments: Segments, gap: SegmentGap): string {
  const { by, option, high, low } = gap;
  const style = variants && segments.measure === "rate" ? "share" : segments.measure;
  const [more, less] = [high, low].map(({ n, level }) => levelAmong(level, n, style, wholePercent));
  const opening = variants ? `Over all ${ladder ? "prices" : "versions"}, among` : "Among";
  const figure = figureText(words, segments, more as string, option);
  const [higher, lower] = [high, low].map(({ value }) => markedGroupText(groups, by, value));
  return withStop(`${opening} ${higher}, ${figure}, against ${less} among ${lower}`);
}

/** A winning version's figure in a group, against the next best. */
function leadText({ ladder, segments }: Tally, { levels, n }: Preference): string {
  if (ladder || !segments) return "";
  const ranked = levels.toSorted((a, b) => (b ?? 0) - (a ?? 0));
  const [first, second] = ranked.map((level) => levelAmong(level, n, segments.measure, wholePercent));
  return `, with ${first} against ${second}`;
}

/** The groups that name a winner of their own, where it is not that of all. */
function ownWinners(tally: Tally): string[] {
  const overall = (tally.ladder?.revenue ?? tally.comparison)?.winner;
  const others = tally.segments?.preferences.filter(({ winner }) => winner !== null && winner !== overall) ?? [];
  return others.map((own) => withStop(winnerText(tally, own) + leadText(tally, own)));
}

/** What the tests found between groups, or that they found nothing. Empty where there is nothing to test. */
export function groupFindings(tally: Tally): string[] {
  const { segments, groups, variants, ladder, units } = tally;
  if (!segments || units.valid === 0) return [];
  const found = [...ownWinners(tally), ...segments.gaps.map((gap) => gapText(tally, segments, gap))];
  if (found.length) return found;
  // Groups that are made by the leading question are never tested on it.
  const fields = Object.entries(groups).filter(([field, { ask }]) => !(ask && field === segments.field));
  if (fields.length === 0) return [];
  if (fields.every(([, { values }]) => values < 2)) return ["There is only one group, so nothing to compare it with."];
  const missing = (field: string, value: string): number =>
    units.bunched.find((own) => own.field === field && own.value === value)?.skipped ?? 0;
  const tested = fields.filter(
    ([field, { sizes }]) =>
      Object.entries(sizes).filter(([value, size]) => size - missing(field, value) >= MIN_ANSWERS).length > 1,
  );
  if (tested.length === 0) return [`The groups are too small to compare: each needs ${MIN_ANSWERS} or more.`];
  const names = tested.map(([field, { ask }]) => (ask ? inQuotes(ask) : spokenName(field)));
  const rival = ladder ? `another ${ladder.context}` : "another version";
  const prefers = variants && segments.preferences.length ? ` or prefers ${rival}` : "";
  const untested = fields.length > tested.length ? " Other groups are too small to compare." : "";
  return [`No group clearly differs${prefers} (compared by ${either(names, "and")}).${untested}`];
}

export const TOO_CLOSE = "too close to call";

export const undecidedText = (n: number): string => (n < MIN_ANSWERS ? "too few to tell" : TOO_CLOSE);

/** The preferences of the groups that a table shows. */
export function shownPreferences(groups: Tally["groups"], preferences: Preference[]): FigureRow<Preference>[] {
  const byField = mapValues(groups, (_, by) =>
    Object.fromEntries(preferences.filter((own) => own.by === by).map((own) => [own.value, own])),
  );
  return shownGroups(groups, byField).filter(([, own]) => own !== undefined);
}

/** How each group takes the versions or prices. */
export function layoutPreferences({ segments, groups, variants = [], ladder, words }: Tally): Doc {
  if (!segments?.preferences.length) return [];
  const { preferences, measure } = segments;
  const rows = shownPreferences(groups, preferences).map(([name, own, group]) => {
    const behind = { ...group, ...yesTo(words, segments), paired: "versions" as const };
    const levels = own.levels.map((level, i) =>
      traced(levelAmong(level, own.n, measure), { ...behind, variant: variants[i]?.name }),
    );
    return [name, own.n, ...levels, own.winner ?? undecidedText(own.n)];
  });
  const head = ["group", whoHead(words), ...variants.map(({ name }) => name), ladder ? "most revenue" : "winner"];
  const what = paragraph(withStop(capitalized(figureText(words, segments, measure === "mean" ? "this" : "How many"))));
  return rows.length ? [heading(2, "By group"), what, ...shortTable(head, rows)] : [];
}

export const GROUP_TESTS =
  "The tests between groups allow for every group that was looked at here, though not for other cuts that you have tried. " +
  `A group of under ${MIN_ANSWERS} is not tested.`;
