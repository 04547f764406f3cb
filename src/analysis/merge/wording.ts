import { FILLER, NEGATING_PREFIX, NEGATORS, SCALES } from "./lexicon.ts";

export interface Word {
  text: string;
  /** What its other forms share; empty for a word that says nothing of the subject. */
  root: string;
  negates: boolean;
  /** The ends of scales that it names: +n and -n for scale n. */
  ends: number[];
  /** Given where a prefix may make it an opposite: how the word that it denies begins. */
  denied?: string;
}

/** A statement, split into words. */
export interface Wording {
  words: Word[];
  roots: Set<string>;
  /** The words that can turn its claim around, with repeats. */
  turning: Word[];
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

/** Splits lower-case text of any script into words, by fixed rules: the result never depends on the machine's dictionaries. */
function splitter(): (text: string) => string[] {
  const joined = new RegExp(`[${SYLLABIC}${UNSPACED}${KANA}]`, "u");
  const known = entries([FILLER, NEGATORS, ...SCALES.flat()].join(" ")).filter((word) => joined.test(word));
  const knownWord = new RegExp(known.sort((a, b) => b.length - a.length).join("|"), "gu");
  const letters = `(?:(?!${joined.source})[\\p{L}\\p{M}\\p{N}])+`;
  const kanaRun = "\\p{sc=Hiragana}+|[\\p{sc=Katakana}ー]+";
  const run = new RegExp(`([${SYLLABIC}]+)|([${UNSPACED}]+)|${kanaRun}|${letters}(?:[._/]${letters})*`, "gu");
  return (plain) => {
    const spaced = plain.replace(/\b(?:can|won|(\w+)n)['’]t\b/g, "$1 not").replace(knownWord, " $& ");
    return [...spaced.matchAll(run)].flatMap(([word, syllabic, unspaced]) =>
      (syllabic || unspaced) && !known.includes(word) ? windows(word, syllabic ? 2 : 4) : [word],
    );
  };
}

const canTurn = ({ negates, ends, denied }: Word): boolean => negates || ends.length > 0 || denied !== undefined;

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
    const bare = text.replace(NEGATING_PREFIX, "");
    const word = { text, root, negates, ends, denied: bare === text ? undefined : bare.replace(/ed$/, "") };
    seen.set(text, word);
    return word;
  };
  // What stands between two spaces mostly recurs, and is split once.
  const byRun = new Map<string, Word[]>();
  const readRun = (run: string): Word[] => {
    const words = split(run).map((word) => seen.get(word) ?? read(word));
    byRun.set(run, words);
    return words;
  };
  return (text) => {
    const words: Word[] = [];
    const roots = new Set<string>();
    for (const run of text.normalize("NFKC").toLowerCase().split(" ")) {
      for (const word of byRun.get(run) ?? readRun(run)) {
        words.push(word);
        if (word.root) roots.add(word.root);
      }
    }
    return { words, roots, turning: words.filter(canTurn) };
  };
}

export type Roots = Pick<Wording, "roots">;

export const sharedRoots = (a: Roots, b: Roots): number => [...a.roots].filter((root) => b.roots.has(root)).length;

/** The share of their roots that two statements have in common, from 0 to 1. */
export const overlap = (a: Roots, b: Roots, shared = sharedRoots(a, b)): number =>
  (2 * shared) / (a.roots.size + b.roots.size);

const uses = ({ turning }: Wording, word: Word): number => turning.reduce((sum, own) => sum + Number(own === word), 0);

/** The turning words that `a` has more of than `b`. */
const surplus = (a: Wording, b: Wording): Word[] => a.turning.filter((word) => uses(a, word) > uses(b, word));

/** Whether a word of `a` denies something that `b` speaks of: "not" in "will not pay", or "unsafe" beside "safe". */
function denies(word: Word, a: Wording, b: Wording, alike: number): boolean {
  const { negates, denied } = word;
  if (!negates) return denied !== undefined && b.words.some(({ text }) => text.startsWith(denied));
  if (alike >= 0.8) return true;
  const at = a.words.lastIndexOf(word);
  const around = [a.words.slice(0, at).findLast(({ root }) => root), a.words.slice(at).find(({ root }) => root)];
  return around.every((near) => !near || b.roots.has(near.root));
}

/** Opposite claims in like words: only one of them denies, or they name the two ends of one scale. */
export function opposed(a: Wording, b: Wording, shared: number): boolean {
  const alike = overlap(a, b, shared);
  if (alike < 0.5) return false;
  const [ours, theirs] = [surplus(a, b), surplus(b, a)];
  if (ours.some(({ ends }) => ends.some((end) => theirs.some((word) => word.ends.includes(-end))))) return true;
  const weDeny = ours.some((word) => denies(word, a, b, alike));
  const theyDeny = theirs.some((word) => denies(word, b, a, alike));
  return weDeny !== theyDeny && !(weDeny ? theirs : ours).some(({ negates }) => negates);
}
