import type { Pair } from "../../../analysis/pairs.ts";
import type { Behind } from "../../../render/behind.ts";
import { type Block, paragraph } from "../../../render/doc.ts";
import { isNumber, parseFilter } from "../../../spec/cut.ts";
import { capitalized, clip, either, inQuotes, money, spokenName } from "../../../text/words.ts";
import type { ComparedPrice } from "../offers.ts";
import type { OpenResults } from "../open/themes.ts";
import type { TestedField } from "../tally/fields.ts";
import type { Figures } from "../tally/figures.ts";
import type { Groups } from "../tally/groups.ts";
import type { Ladder } from "../tally/ladder.ts";
import type { Tally } from "../tally/tally.ts";
import type { Words } from "../tally/words.ts";

/** A row of figures, and whose answers they are. */
export type FigureRow<T> = [label: string, figures: T, behind: Behind];

const GROUPS_SHOWN = 12;

const SMALL_MARK = " (small base)";

export const TARGET_NOT_SENT =
  "The profile's target is printed as the audience, but no brief holds it. To send it, put {{target}} in the template.";

/** How a ladder's prices were read, so that a slip shows. */
export const amountsText = (context: string, amounts: number[]): string =>
  `The ${context} is read as ${either(amounts.map(String), "and")}.`;

export const comparedText = ({ context, name }: ComparedPrice): string =>
  `The versions are compared at ${name}: the middle ${context}, or the lower of two.`;

/** What a pair compares, for the method: the field, or one option of it. */
export const subjectOf = (field: string, { option }: Pick<Pair, "option">): string =>
  option === undefined ? field : `${field} = ${clip(option, 60)}`;

export const groupName = (field: string, value: string): string =>
  `${spokenName(field)}: ${clip(value, 60) || "(blank)"}`;

/** A group within a sentence. One that is made by an answer is named by its question. */
export function groupText(groups: Tally["groups"], field: string, value: string): string {
  const ask = groups[field]?.ask;
  return ask ? `those who said ${inQuotes(value)} to ${inQuotes(ask)}` : inQuotes(groupName(field, value));
}

/** A group whose figure a sentence gives. */
export const markedGroupText = (groups: Tally["groups"], field: string, value: string): string =>
  groupText(groups, field, value) + (groups[field]?.small?.includes(value) ? SMALL_MARK : "");

export const askIn = ({ asked }: Words, field: string): string => asked[field]?.ask ?? spokenName(field);

/** The word for a column that counts cards: "respondents". */
export const whoHead = ({ who }: Words): string => `${who.split(" ").at(-1)}s`;

/** Puts a field's figure into words: 42% would say yes to “…”, or the average answer to “…” is 4.2. */
export function figureText(words: Words, { field, measure }: TestedField, figure: string, option?: string): string {
  const { top, isNps } = words.asked[field] ?? {};
  const ask = inQuotes(askIn(words, field));
  if (measure === "mean") return `the ${isNps ? "net promoter score for" : "average answer to"} ${ask} is ${figure}`;
  const options = option === undefined ? top : [option];
  return `${figure} ${measure === "share" ? "would say" : "said"} ${options ? either(options.map(inQuotes)) : "yes"} to ${ask}`;
}

/** The answers behind a field's figure: those that count as yes, or all where it is an average. */
export function yesTo({ asked }: Words, { field, measure }: TestedField): Behind {
  return { question: field, option: measure === "mean" ? undefined : (asked[field]?.top ?? ["yes"]) };
}

/** Writes an amount with the sign that the ladder's prices have before them. */
export function moneyOf({ rungs }: Ladder): (amount: number | null) => string {
  const price = rungs.at(-1)?.name ?? "";
  const before = /^[^\d\s]{1,3}(?=\d)/.exec(price)?.[0] ?? "";
  const after = /(?<=\d)\s?(\p{Sc}|[A-Z]{3}\b)/u.exec(price)?.[0] ?? "";
  return (amount) => (amount === null ? "n/a" : before + money(amount) + after);
}

/** Puts numbers in their order, and a band that starts with "under" first. */
function sortKey(value: string): string {
  const lowered = value.toLowerCase().replace(/^under /, " ");
  return lowered.replace(/(?<![\d.])\d+/g, (digits) => digits.padStart(16, "0"));
}

/** Each field's largest groups, labelled, and in the order in which a reader would look for them. */
export function shownGroups<T>(known: Tally["groups"], groups: Groups<T>, most = GROUPS_SHOWN): FigureRow<T>[] {
  return Object.entries(known).flatMap(([field, { sizes, small, ask }]) => {
    const bySize = Object.entries(sizes).sort((a, b) => b[1] - a[1]);
    const largest = bySize.slice(0, most).sort(([a], [b]) => (sortKey(a) < sortKey(b) ? -1 : 1));
    return largest.map(([value]): FigureRow<T> => {
      const name = ask ? `${ask} ${value}` : groupName(field, value);
      const label = small?.includes(value) ? name + SMALL_MARK : name;
      return [label, groups[field]?.[value] as T, { group: `${field}=${value}` }];
    });
  });
}

export function hiddenGroups(known: Tally["groups"]): Block[] {
  const large = Object.entries(known).filter(([, { values }]) => values > GROUPS_SHOWN);
  const advice = `the ${GROUPS_SHOWN} largest groups are shown. The exported data has them all.`;
  return large.map(([field, { values }]) =>
    paragraph(`${capitalized(spokenName(field))} has ${values} values; ${advice}`),
  );
}

export const yesOrNo = (said: unknown): string => (said ? "yes" : "no");

/** One row for each variant, or else one for all. `question` is what they answered. */
export function rowsFor<T>(
  tally: Tally,
  question: string,
  choose: (figures: Figures & OpenResults) => T,
): FigureRow<T>[] {
  if (!tally.variants) return [["all", choose(tally), { question }]];
  return tally.variants.map((variant) => [variant.name, choose(variant), { variant: variant.name, question }]);
}

/** One row for each group. Variants have rows of their own, and then groups have none. */
export function groupRows<T>(tally: Tally, question: string, groups: Groups<T>, most?: number): FigureRow<T>[] {
  const rows = tally.variants ? [] : shownGroups(tally.groups, groups, most);
  return rows.map(([label, figures, behind]) => [label, figures, { ...behind, question }]);
}

/** The heading above the labels of such rows. */
export const labelHeadOf = ({ ladder, variants }: Tally): string => ladder?.context ?? (variants ? "version" : "group");

/** The answer field that a filter names, if it names one. */
export function fieldMeant({ asked }: Words, typed: string): string | undefined {
  const name = typed.replace(/^answer\./, "").toLowerCase();
  return Object.keys(asked).find((field) => field.toLowerCase() === name);
}

const SIGNS: Record<string, string> = {
  "=": "",
  "!=": "anything but ",
  "<": "under ",
  "<=": "at most ",
  ">": "over ",
  ">=": "at least ",
};

/** Those who pass each filter. */
export function filterTexts(words: Words, where: string[]): string[] {
  return where.map(parseFilter).map(({ field: typed, sign, value }) => {
    const field = fieldMeant(words, typed);
    // A comma before a space or three digits is taken to be part of one value.
    const wanted =
      SIGNS[sign] + either(value.split(/,(?! |\d{3}\b)/).map((own) => (isNumber(own) ? own : inQuotes(own))));
    return field
      ? `those who said ${wanted} to ${inQuotes(askIn(words, field))}`
      : `those whose ${spokenName(typed)} is ${wanted}`;
  });
}
