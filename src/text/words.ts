import { distance } from "fastest-levenshtein";

export const count = (n: number, noun: string, plural = `${noun}s`): string => `${n} ${n === 1 ? noun : plural}`;

export const percent = (fraction: number | null): string =>
  fraction === null ? "n/a" : `${(fraction * 100).toFixed(1)}%`;

/** For Moot's own nouns, whose first letter gives their sound. */
export const withArticle = (noun: string): string => `${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`;

/** A little is never rounded to nothing, nor nearly all to all. */
export function wholePercent(fraction: number | null): string {
  if (fraction === null) return "n/a";
  if (fraction > 0 && fraction < 0.005) return "under 1%";
  return fraction >= 0.995 && fraction < 1 ? "over 99%" : `${Math.round(fraction * 100)}%`;
}

/** A gap between two fractions, in whole percentage points. */
export const points = (gap: number): string => count(Math.round(gap * 100), "point");

/** A measured number, without the noise of binary fractions. */
export const figure = (value: number | null): string =>
  value === null ? "n/a" : String(Number(Math.abs(value) < 1 ? value.toPrecision(2) : value.toFixed(2)));

/** An amount to the cent, or finer where cents would round it away. Half a cent rounds up, as on paper. */
export const money = (value: number | null): string =>
  value === 0 || (value && Math.abs(value) >= 0.1) ? (value * (1 + 1e-12)).toFixed(2) : figure(value);

export const dollars = (usd: number): string => `$${money(usd)}`;

export const clip = (text: string, max: number): string =>
  text.length <= max ? text : `${text.slice(0, max).replace(/[\ud800-\udbff]$/, "")}…`;

/** "a, b or c". */
export function either(items: readonly string[], word = "or"): string {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} ${word} ${items.at(-1)}`;
}

/** The first few items, and a count of the rest. */
export function some(items: readonly string[], shown = 10): string {
  return items.slice(0, shown).join(", ") + (items.length > shown ? ` and ${items.length - shown} more` : "");
}

/** The parts that have text, with an empty line between them. */
export const paragraphs = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join("\n\n");

/** A value as an error message quotes it. */
export function quoted(value: unknown): string {
  if (Array.isArray(value)) return "a list";
  if (value !== null && typeof value === "object") return "an object";
  return typeof value === "string" ? JSON.stringify(clip(value, 60)) : String(value);
}

/** ` Did you mean "x"?` where one of the known words is a near miss, and otherwise nothing. */
export function suggestion(word: string, known: readonly string[]): string {
  const [best] = known
    .map((name) => ({ name, edits: distance(word.slice(0, 100).toLowerCase(), name.toLowerCase()) }))
    .sort((a, b) => a.edits - b.edits);
  return best && best.edits <= Math.max(2, best.name.length / 3) ? ` Did you mean "${best.name}"?` : "";
}

export const inQuotes = (text: string): string => `“${text}”`;

/** A quoted question may end a sentence by itself. */
export const withStop = (text: string): string => (/[.?!。？]”?$/.test(text) ? text : `${text}.`);

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** A field's or a role's name as ordinary words. */
export const spokenName = (name: string): string =>
  name.replace(/[_-]+/g, " ").replace(/(\p{Ll})(\p{Lu})/gu, (_, last, next) => `${last} ${next.toLowerCase()}`);

const OPENING_MAX = 60;

/** A text's heading or first sentence, cut between words. */
export function openingOf(text: string): string {
  const head = text.trim().slice(0, 200);
  const [sentence = ""] = head.replace(/^#+ */, "").split(/\n|(?<=[.!?])\s/);
  if (sentence.length <= OPENING_MAX) return sentence;
  const start = [...sentence].slice(0, OPENING_MAX).join("");
  return `${start.replace(/\s\S*$/, "")}…`;
}
