import { groupBy } from "../describe.ts";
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
  /** The names that are code. */
  code: Spellings[];
  /** All names, by their place. */
  places: Map<string, Name[]>;
  numbers: Spellings[];
  /** The full spelling of each name and number. */
  full: Set<string>;
  /** All their spellings, and the plain words that are names elsewhere, since one agent's `limit` may be another's limit. */
  mentioned: Set<string>;
}

// Scripts without spaces would run into a name, so they count only before a file's ending.
const LETTER = "[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}\\p{M}\\p{Nd}_]";
const FILE_STEM = "[\\p{sc=Han}\\p{sc=Hangul}\\p{sc=Katakana}ー]+(?=\\.[a-z])";
const NUMERAL = `(?:(?<!\\S)-)?\\p{Nd}+(?:[.,]\\p{Nd}+)*|(?:${NUMBER_WORDS.join("|")})\\b`;
const SEPARATOR = /::|[./\\#]/;
const MAX_PARTS = 20;
const PLAIN_WORD = /^[a-z]+$/;

/** These take milliseconds to make, which a command that merges nothing should not spend. */
const makePatterns = () => ({
  token: new RegExp(`(?:${FILE_STEM})?(?:--|[./])?${LETTER}+(?:(?:::|[-./\\\\#])${LETTER}+)*`, "gu"),
  quoted: /`[^`]+`|(?<!\p{L})["'“‘][^\s"'“”‘’]+["'”’]/gu,
  /** An amount such as `49/month` or `30-day`, or a phrase that only looks like code. */
  noName: /^(?:\p{Nd}+(?:[-./]\p{Nd}+)*(?:[-/]?\p{L}+)?|e\.g|i\.e|and\/or)$/iu,
  /** A separator, an underscore, a digit, a flag's dashes, an inner capital, or the likes of `Makefile`. */
  code: /[./\\#:_\p{Nd}]|^--|\p{Ll}-?\p{Lu}|\p{Lu}{2}\p{Ll}{2}|^\p{Lu}.{2,}file$/u,
  number: new RegExp(`(?<!${LETTER})(${NUMERAL})(?:[ -]?(%|(?:${UNITS.join("|")})(?=s?\\b)))?`, "gu"),
});

type Patterns = ReturnType<typeof makePatterns>;

function spellingsOf(token: string): Spellings {
  const parts = token.toLowerCase().split(SEPARATOR).filter(Boolean).slice(-MAX_PARTS);
  return parts.map((_, i) => parts.slice(i).join(".")) as Spellings;
}

function namesIn(text: string, patterns: Patterns): Name[] {
  const quoted = new Set(text.match(patterns.quoted)?.flatMap((span) => span.match(patterns.token) ?? []));
  const tokens = text.match(patterns.token) ?? [];
  const names: Name[] = [];
  let end = 0;
  for (let i = 0; i < tokens.length; i++) {
    const token = tokens[i] as string;
    const start = text.indexOf(token, end);
    end = start + token.length;
    const isMarked = text[end] === "(" || (quoted.size > 0 && quoted.has(token));
    if (!isMarked && PLAIN_WORD.test(token)) continue;
    const isCode = isMarked || patterns.code.test(token);
    const opensSentence = /(?:^|[.?!] )$/.test(text.slice(Math.max(0, start - 2), start));
    const hasCapital = /\p{Lu}/u.test(opensSentence ? token.slice(1) : token);
    if (!(isCode || hasCapital) || patterns.noName.test(token)) continue;
    const place = `${tokens[i - 1] ?? ""} ${tokens[i + 1] ?? ""}`.toLowerCase();
    names.push({ spellings: spellingsOf(token), isCode, place });
  }
  // A short spelling beside the full name would match another file of that name.
  const shortSpellings = new Set(names.flatMap(({ spellings }) => spellings.slice(1)));
  return names.filter(({ spellings }) => !shortSpellings.has(spellings[0]));
}

function numbersIn(text: string, patterns: Patterns): Spellings[] {
  return [...text.toLowerCase().matchAll(patterns.number)].map(([, written = "", unit]) => {
    const spelled = NUMBER_WORDS.indexOf(written);
    const value = spelled >= 0 ? String(spelled) : written.replace(/,(?=\d{3}\b)/g, "");
    // No name starts with #, so a number never passes for a part of one.
    return unit ? [`#${value} ${unit}`, `#${value}`] : [`#${value}`];
  });
}

function specificsIn(text: string, patterns: Patterns): Specifics {
  const [names, numbers] = [namesIn(text, patterns), numbersIn(text, patterns)];
  const all = [...names.map(({ spellings }) => spellings), ...numbers];
  return {
    code: names.filter(({ isCode }) => isCode).map(({ spellings }) => spellings),
    places: groupBy(names, ({ place }) => place),
    numbers,
    full: new Set(all.map(([full]) => full)),
    mentioned: new Set(all.flat()),
  };
}

/** Of each of the statements that are to be compared. */
export function specificsOf(statements: readonly string[]): Specifics[] {
  const texts = statements.map((statement) => statement.normalize("NFKC"));
  const patterns = makePatterns();
  const all = texts.map((text) => specificsIn(text, patterns));
  const named = new Set(all.flatMap(({ full }) => [...full]));
  for (const [i, text] of texts.entries())
    for (const word of text.toLowerCase().match(patterns.token) ?? []) if (named.has(word)) all[i]?.mentioned.add(word);
  return all;
}

/** A statement that has `login.ts` does not lack `src/login.ts`. One that has `lib/login.ts` does. */
function lacks({ full, mentioned }: Specifics, spellings: Spellings): boolean {
  if (mentioned.has(spellings[0])) return false;
  for (let i = 1; i < spellings.length; i++) if (full.has(spellings[i] as string)) return false;
  return true;
}

const lacksAny = (specifics: Specifics, all: Spellings[]): boolean =>
  all.some((spellings) => lacks(specifics, spellings));

const lacksName = (specifics: Specifics, names: Name[]): boolean =>
  names.some(({ spellings }) => lacks(specifics, spellings));

/**
 * Whether each has a number, or each a path or an identifier, that the other lacks; or they have two names in one place.
 * A statement that only adds detail does not differ.
 */
export function specificsDiffer(a: Specifics, b: Specifics): boolean {
  if (lacksAny(b, a.numbers) && lacksAny(a, b.numbers)) return true;
  if (lacksAny(b, a.code) && lacksAny(a, b.code)) return true;
  for (const place of a.places.keys()) {
    const theirs = b.places.get(place);
    if (theirs && lacksName(a, theirs) && lacksName(b, a.places.get(place) ?? [])) return true;
  }
  return false;
}
