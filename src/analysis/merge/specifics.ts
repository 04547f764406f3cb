import { NUMBER_WORDS, UNITS } from "./lexicon.ts";

/** The ways to write one thing, the fullest first: `src/login.ts` and `login.ts`; `30 day` and `30`. */
type Spellings = [full: string, ...shorter: string[]];

interface Name {
  spellings: Spellings;
  /** A path or an identifier. Otherwise only a capital marks it, as in `Stripe`, `GDPR` or any German noun. */
  isCode: boolean;
  /** The words before and after it. */
  place: string;
}

/** The particular things that a statement speaks of, in lower case. */
export interface Specifics {
  names: Name[];
  numbers: Spellings[];
  /** The full spelling of each name and number. */
  full: Set<string>;
  /** All their spellings, and every plain word, since one agent's `limit` may be another's limit. */
  mentioned: Set<string>;
}

// Scripts without spaces would run into a name, so they count only before a file's ending.
const LETTER = "[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}\\p{M}\\p{Nd}_]";
const FILE_STEM = "[\\p{sc=Han}\\p{sc=Hangul}\\p{sc=Katakana}ー]+(?=\\.[a-z])";
const TOKEN = new RegExp(`(?:${FILE_STEM})?(?:--|[./])?${LETTER}+(?:(?:::|[-./\\\\#])${LETTER}+)*`, "gu");
const SEPARATOR = /::|[./\\#]/;
const MAX_PARTS = 20;
const QUOTED = /`[^`]+`|(?<!\p{L})["'“‘][^\s"'“”‘’]+["'”’]/gu;

/** An amount such as `49/month` or `30-day`, or a phrase that only looks like code. */
const NO_NAME = /^(?:\p{Nd}+(?:[-./]\p{Nd}+)*(?:[-/]?\p{L}+)?|e\.g|i\.e|and\/or)$/iu;
/** A separator, an underscore, a digit, a flag's dashes, an inner capital, or the likes of `Makefile`. */
const CODE = /[./\\#:_\p{Nd}]|^--|\p{Ll}-?\p{Lu}|\p{Lu}{2}\p{Ll}{2}|^\p{Lu}.{2,}file$/u;

const NUMERAL = `(?:(?<!\\S)-)?\\p{Nd}+(?:[.,]\\p{Nd}+)*|(?:${NUMBER_WORDS.join("|")})\\b`;
const NUMBER = new RegExp(`(?<!${LETTER})(${NUMERAL})(?:[ -]?(%|(?:${UNITS.join("|")})(?=s?\\b)))?`, "gu");

function spellingsOf(token: string): Spellings {
  const parts = token.toLowerCase().split(SEPARATOR).filter(Boolean).slice(-MAX_PARTS);
  return parts.map((_, i) => parts.slice(i).join(".")) as Spellings;
}

function namesIn(text: string): Name[] {
  const quoted = new Set(text.match(QUOTED)?.flatMap((span) => span.match(TOKEN) ?? []));
  const tokens = [...text.matchAll(TOKEN)];
  const names = tokens.flatMap(({ 0: token, index }, i): Name[] => {
    const isCalled = text[index + token.length] === "(";
    const isCode = isCalled || quoted.has(token) || CODE.test(token);
    const opensSentence = /(?:^|[.?!] )$/.test(text.slice(Math.max(0, index - 2), index));
    const hasCapital = /\p{Lu}/u.test(opensSentence ? token.slice(1) : token);
    if (NO_NAME.test(token) || !(isCode || hasCapital)) return [];
    const place = `${tokens[i - 1]?.[0] ?? ""} ${tokens[i + 1]?.[0] ?? ""}`.toLowerCase();
    return [{ spellings: spellingsOf(token), isCode, place }];
  });
  // A short spelling beside the full name would match another file of that name.
  const shortSpellings = new Set(names.flatMap(({ spellings }) => spellings.slice(1)));
  return names.filter(({ spellings }) => !shortSpellings.has(spellings[0]));
}

function numbersIn(text: string): Spellings[] {
  return [...text.toLowerCase().matchAll(NUMBER)].map(([, written = "", unit]) => {
    const spelled = NUMBER_WORDS.indexOf(written);
    const value = spelled >= 0 ? String(spelled) : written.replace(/,(?=\d{3}\b)/g, "");
    // No name starts with #, so a number never passes for a part of one.
    return unit ? [`#${value} ${unit}`, `#${value}`] : [`#${value}`];
  });
}

export function specificsOf(statement: string): Specifics {
  const text = statement.normalize("NFKC");
  const [names, numbers] = [namesIn(text), numbersIn(text)];
  const all = [...names.map(({ spellings }) => spellings), ...numbers];
  const words = text.toLowerCase().match(TOKEN) ?? [];
  return { names, numbers, full: new Set(all.map(([full]) => full)), mentioned: new Set([...all.flat(), ...words]) };
}

/** A statement that has `login.ts` does not lack `src/login.ts`. One that has `lib/login.ts` does. */
const lacks = ({ full, mentioned }: Specifics, spellings: Spellings): boolean =>
  !mentioned.has(spellings[0]) && !spellings.some((spelling) => full.has(spelling));

const ownNames = (a: Specifics, b: Specifics): Name[] => a.names.filter(({ spellings }) => lacks(b, spellings));

const hasOwnNumber = (a: Specifics, b: Specifics): boolean => a.numbers.some((spellings) => lacks(b, spellings));

/**
 * Whether each has a number, or each a path or an identifier, that the other lacks; or they have two names in one place.
 * A statement that only adds detail does not differ.
 */
export function specificsDiffer(a: Specifics, b: Specifics): boolean {
  if (hasOwnNumber(a, b) && hasOwnNumber(b, a)) return true;
  const [ours, theirs] = [ownNames(a, b), ownNames(b, a)];
  if (ours.some(({ isCode }) => isCode) && theirs.some(({ isCode }) => isCode)) return true;
  const places = new Set(ours.map(({ place }) => place));
  return theirs.some(({ place }) => places.has(place));
}
