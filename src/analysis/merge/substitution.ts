import { NUMBER_WORDS } from "./lexicon.ts";
import { overlap, type Roots, type Word, type Wording } from "./wording.ts";

/** The longest name that is looked for, in words. */
const MAX_WORDS = 3;
/**
 * How alike the rest of two statements must be, where their phrases describe the same word, and where they only lie
 * between the same two words. Below that, different words are more often synonyms.
 */
const NEEDED_OVERLAP = { sameDescribedWord: 0.8, sameNeighbours: 0.9 };

/** A run of words that the other statement does not have. */
interface Phrase {
  words: Word[];
  before?: Word;
  after?: Word;
}

/** Stricter than a shared root, which "signup" and "signin" have: only the shorter word's last letter may differ. */
function isSameWord(a: Word, b: Word): boolean {
  if (a.root !== b.root) return false;
  const stem = Math.min(a.text.length, b.text.length) - 1;
  return a.text.slice(0, stem) === b.text.slice(0, stem);
}

/** Paths and numbers can be written in several ways, so specifics.ts compares those. */
const isPlain = ({ root, text }: Word): boolean => root !== "" && !/[./\d]/.test(text) && !NUMBER_WORDS.includes(text);

function ownPhrases({ words }: Wording, other: Wording): Phrase[] {
  const isOwn = words.map((word) => isPlain(word) && !other.words.some((theirs) => isSameWord(word, theirs)));
  const phrases: Phrase[] = [];
  for (const start of words.keys()) {
    if (!isOwn[start] || isOwn[start - 1]) continue;
    let end = start;
    while (isOwn[end]) end++;
    phrases.push({ words: words.slice(start, end), before: words[start - 1], after: words[end] });
  }
  return phrases.filter((phrase) => phrase.words.length <= MAX_WORDS);
}

const isSameNeighbour = (a?: Word, b?: Word): boolean => (a?.root || a?.text) === (b?.root || b?.text);

function neededOverlap(ours: Phrase, theirs: Phrase): number {
  if (!isSameNeighbour(ours.after, theirs.after)) return Infinity;
  if (ours.after?.root) return NEEDED_OVERLAP.sameDescribedWord;
  return isSameNeighbour(ours.before, theirs.before) ? NEEDED_OVERLAP.sameNeighbours : Infinity;
}

function without({ words }: Wording, phrase: Phrase): Roots {
  const rest = words.filter((word) => word.root && !phrase.words.includes(word));
  return { roots: new Set(rest.map(({ root }) => root)) };
}

/** Whether two statements are worded alike but for one phrase: "the login handler", and "the search handler". */
export function nameDifferentThings(a: Wording, b: Wording, sharedRoots: number): boolean {
  const fewestLeft = Math.max(1, a.roots.size + b.roots.size - 2 * MAX_WORDS);
  // Whichever phrases are taken out, the rest is too unlike.
  if ((2 * sharedRoots) / fewestLeft < NEEDED_OVERLAP.sameDescribedWord) return false;
  const theirPhrases = ownPhrases(b, a);
  return ownPhrases(a, b).some((ours) =>
    theirPhrases.some((theirs) => {
      const needed = neededOverlap(ours, theirs);
      return needed <= 1 && overlap(without(a, ours), without(b, theirs)) >= needed;
    }),
  );
}
