import type { Pair } from "../../../analysis/pairs.ts";
import { type Block, paragraph } from "../../../render/doc.ts";
import { clip, either } from "../../../text/words.ts";
import type { ComparedPrice } from "../offers.ts";
import type { Groups } from "../tally/groups.ts";
import type { Tally } from "../tally/tally.ts";

const GROUPS_SHOWN = 12;

const SMALL_MARK = " (small base)";

export const TARGET_NOT_SENT =
  "The profile's target is printed as the audience, but no brief holds it. To send it, put {{target}} in the template.";

/** How a ladder's prices were read, so that a slip shows. */
export const amountsText = (context: string, amounts: number[]): string =>
  `The ${context} is read as ${either(amounts.map(String), "and")}.`;

export const comparedText = ({ context, name }: ComparedPrice): string =>
  `The versions are compared at the middle ${context}, ${name}.`;

/** What a pair compares: the field, or one option of it. */
export const subjectOf = (field: string, { option }: Pick<Pair, "option">): string =>
  option === undefined ? field : groupName(field, option);

export const groupName = (field: string, value: string): string => `${field} = ${clip(value, 60) || "(blank)"}`;

/** Each field's largest groups, labelled, and in the order in which a reader would look for them. */
export function shownGroups<T>(known: Tally["groups"], groups: Groups<T>, most = GROUPS_SHOWN): [string, T][] {
  const padded = (value: string): string =>
    value
      .toLowerCase()
      .replace(/^under /, " ")
      .replace(/(?<![\d.])\d+/g, (n) => n.padStart(16, "0"));
  return Object.entries(known).flatMap(([field, { sizes, small }]) =>
    Object.entries(sizes)
      .sort((a, b) => b[1] - a[1])
      .slice(0, most)
      .sort(([a], [b]) => (padded(a) < padded(b) ? -1 : 1))
      .map(([value]): [string, T] => [
        groupName(field, value) + (small?.includes(value) ? SMALL_MARK : ""),
        groups[field]?.[value] as T,
      ]),
  );
}

export function hiddenGroups(known: Tally["groups"]): Block[] {
  const large = Object.entries(known).filter(([, { values }]) => values > GROUPS_SHOWN);
  const advice = `the ${GROUPS_SHOWN} largest groups are shown. moot export has them all.`;
  return large.map(([field, { values }]) => paragraph(`${field} has ${values} values; ${advice}`));
}

export const yesOrNo = (said: unknown): string => (said ? "yes" : "no");

/** By the field that holds them under shares: whose reasons they are. */
export const REASON_TITLES: Record<string, string | undefined> = Object.assign(Object.create(null), {
  why_yes: "Why some would",
  why_no: "Why others would not",
  why_most: "Why most answer as they do",
  why_others: "Why others differ",
});
