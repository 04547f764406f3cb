import { frequencies } from "../describe.ts";
import { FILLER, NEGATING_PREFIX, NEGATORS, SCALES } from "./lexicon.ts";

export interface Word {
  text: string;
  /** What its other forms share; empty for a word that says nothing of the subject. */
  root: string;
  negates: boolean;
  /** The ends of scales that it names: +n and -n for scale n. */
  ends: number[];
}

/** A statement, split into words. */
export interface Wording {
  words: Word[];
  roots: Set<string>;
  /** How often each word occurs. */
  counts: Map<string, number>;
}

const SYLLABIC = "\\p{sc=Han}\\p{sc=Hangul}";
const UNSPACED = "\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}";
const KANA = "\\p{sc=Hiragana}\\p{sc=Katakana}ー";

const entries = (list: string): string[] => list.trim().split(/\s+/);
const matcher = (list: string): RegExp => new RegExp(`^(?:${entries(list).join("|").replaceAll("*", ".*")})$`, "u");

/** Overlapping pieces of a run of letters that has no spaces between its words. */
function windows(run: string, size: number): string[] {
  const letters = [...run];
  return Array.from({ length: Math.max(1, letters.length - size + 1) }, (_, i) => letters.slice(i, i + size).join(""));
}

/** Splits text of any script into words, by fixed rules: the result never depends on the machine's dictionaries. */
function splitter(): (text: string) => string[] {
  const joined = new RegExp(`[${SYLLABIC}${UNSPACED}${KANA}]`, "u");
  const known = entries([FILLER, NEGATORS, ...SCALES.flat()].join(" ")).filter((word) => joined.test(word));
  const knownWord = new RegExp(known.sort((a, b) => b.length - a.length).join("|"), "gu");
  const letters = `(?:(?!${joined.source})[\\p{L}\\p{M}\\p{N}])+`;
  const kanaRun = "\\p{sc=Hiragana}+|[\\p{sc=Katakana}ー]+";
  const run = new RegExp(`([${SYLLABIC}]+)|([${UNSPACED}]+)|${kanaRun}|${letters}(?:[._/]${letters})*`, "gu");
  return (text) => {
    const plain = text.normalize("NFKC").toLowerCase();
    const spaced = plain.replace(/\b(?:can|won|(\w+)n)['’]t\b/g, "$1 not").replace(knownWord, " $& ");
    return [...spaced.matchAll(run)].flatMap(([word, syllabic, unspaced]) =>
      (syllabic || unspaced) && !known.includes(word) ? windows(word, syllabic ? 2 : 4) : [word],
    );
  };
}

export function wordingReader(): (text: string) => Wording {
  const split = splitter();
  const [filler, negator] = [matcher(FILLER), matcher(NEGATORS)];
  const scales = SCALES.map((ends) => ends.map(matcher));
  const tooShort = /^(?:\p{sc=Hiragana}+|[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]{1,2})$/u;
  const seen = new Map<string, Word>();
  const read = (text: string): Word => {
    const negates = negator.test(text);
    const root = negates || filler.test(text) || tooShort.test(text) ? "" : text.slice(0, 4);
    const ends = scales.flatMap(([up, down], i) => {
      if (up?.test(text)) return i + 1;
      return down?.test(text) ? -i - 1 : [];
    });
    const word = { text, root, negates, ends };
    seen.set(text, word);
    return word;
  };
  return (text) => {
    const words = split(text).map((word) => seen.get(word) ?? read(word));
    const counts = frequencies(words.map((word) => word.text));
    return { words, counts, roots: new Set(words.map(({ root }) => root).filter(Boolean)) };
  };
}

export type Roots = Pick<Wording, "roots">;

export const sharedRoots = (a: Roots, b: Roots): number => [...a.roots].filter((root) => b.roots.has(root)).length;

/** The share of their roots that two statements have in common, from 0 to 1. */
export const overlap = (a: Roots, b: Roots): number => (2 * sharedRoots(a, b)) / (a.roots.size + b.roots.size);

const uses = ({ counts }: Wording, text: string): number => counts.get(text) ?? 0;

/** The words that `a` has more of than `b`. */
const surplus = (a: Wording, b: Wording): Word[] => a.words.filter(({ text }) => uses(a, text) > uses(b, text));

/** Whether a word of `a` denies something that `b` speaks of: "not" in "will not pay", or "unsafe" beside "safe". */
function denies(word: Word, a: Wording, b: Wording): boolean {
  if (word.negates) {
    const at = a.words.lastIndexOf(word);
    const around = [a.words.slice(0, at).findLast(({ root }) => root), a.words.slice(at).find(({ root }) => root)];
    return overlap(a, b) >= 0.8 || around.every((near) => !near || b.roots.has(near.root));
  }
  const bare = word.text.replace(NEGATING_PREFIX, "");
  return bare !== word.text && b.words.some(({ text }) => text.startsWith(bare.replace(/ed$/, "")));
}

const onlyFirstDenies = (a: Wording, b: Wording): boolean =>
  surplus(a, b).some((word) => denies(word, a, b)) && !surplus(b, a).some((word) => word.negates || denies(word, b, a));

/** Opposite claims in like words: only one of them denies, or they name the two ends of one scale. */
export function opposed(a: Wording, b: Wording): boolean {
  if (overlap(a, b) < 0.5) return false;
  if (onlyFirstDenies(a, b) || onlyFirstDenies(b, a)) return true;
  const ends = surplus(b, a).flatMap((word) => word.ends);
  return surplus(a, b).some((word) => word.ends.some((end) => ends.includes(-end)));
}
