import { NUMBER_WORDS, UNITS } from "./lexicon.ts";

/** In lower case, with the part that a short form keeps at the end: `src/login.ts` is src, login, ts. */
type Parts = readonly string[];

interface Name {
  parts: Parts;
  /** A path or an identifier. Otherwise only a capital marks it, as in `Stripe`, `GDPR` or any German noun. */
  isCode: boolean;
  /** The words before and after it. */
  place: string;
}

/** The particular things that a statement speaks of. */
export interface Specifics {
  names: Name[];
  /** `30 days` is day, 30. */
  numbers: Parts[];
  /** Every word, since one agent's `limit` may be another's limit. */
  words: Set<string>;
}

// Scripts without spaces would run into a name, so they count only before a file's ending.
const LETTER = "[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}\\p{M}\\p{Nd}_]";
const FILE_STEM = "[\\p{sc=Han}\\p{sc=Hangul}\\p{sc=Katakana}ー]+(?=\\.[a-z])";
const TOKEN = new RegExp(`(?:${FILE_STEM})?(?:--|[./])?${LETTER}+(?:(?:::|[-./\\\\#])${LETTER}+)*`, "gu");
const SEPARATOR = /::|[./\\#]/;
const QUOTED = /`[^`]+`|(?<!\p{L})["'“‘][^\s"'“”‘’]+["'”’]/gu;

/** An amount such as `49/month` or `30-day`, or a phrase that only looks like code. */
const NO_NAME = /^(?:\p{Nd}+(?:[-./]\p{Nd}+)*(?:[-/]?\p{L}+)?|e\.g|i\.e|and\/or)$/iu;
/** A separator, an underscore, a digit, a flag's dashes, an inner capital, or the likes of `Makefile`. */
const CODE = /[./\\#:_\p{Nd}]|^--|\p{Ll}-?\p{Lu}|\p{Lu}{2}\p{Ll}{2}|^\p{Lu}.{2,}file$/u;

const NUMERAL = `(?:(?<!\\S)-)?\\p{Nd}+(?:[.,]\\p{Nd}+)*|(?:${NUMBER_WORDS.join("|")})\\b`;
const NUMBER = new RegExp(`(?<!${LETTER})(${NUMERAL})(?:[ -]?(%|(?:${UNITS.join("|")})(?=s?\\b)))?`, "gu");

const endsWith = (whole: Parts, end: Parts): boolean =>
  end.every((part, i) => part === whole[whole.length - end.length + i]);

/** `login.ts` matches `src/login.ts`; `lib/login.ts` does not. */
const matches = (a: Parts, b: Parts): boolean => endsWith(a, b) || endsWith(b, a);

function namesIn(text: string): Name[] {
  const quoted = new Set(text.match(QUOTED)?.flatMap((span) => span.match(TOKEN) ?? []));
  const tokens = [...text.matchAll(TOKEN)];
  const names = tokens.flatMap(({ 0: token, index }, i): Name[] => {
    const isCalled = text[index + token.length] === "(";
    const isCode = isCalled || quoted.has(token) || CODE.test(token);
    const opensSentence = /(?:^|[.?!] )$/.test(text.slice(Math.max(0, index - 2), index));
    const hasCapital = /\p{Lu}/u.test(opensSentence ? token.slice(1) : token);
    if (NO_NAME.test(token) || !(isCode || hasCapital)) return [];
    const parts = token.toLowerCase().split(SEPARATOR).filter(Boolean);
    const place = `${tokens[i - 1]?.[0] ?? ""} ${tokens[i + 1]?.[0] ?? ""}`.toLowerCase();
    return [{ parts, isCode, place }];
  });
  // A short form beside the full name would match another file of that name.
  const isShortForm = ({ parts }: Name): boolean =>
    names.some((other) => other.parts.length > parts.length && endsWith(other.parts, parts));
  return names.filter((name) => !isShortForm(name));
}

function numbersIn(text: string): Parts[] {
  return [...text.toLowerCase().matchAll(NUMBER)].map(([, written = "", unit]) => {
    const spelled = NUMBER_WORDS.indexOf(written);
    const value = spelled >= 0 ? String(spelled) : written.replace(/,(?=\d{3}\b)/g, "");
    return unit ? [unit, value] : [value];
  });
}

export function specificsOf(statement: string): Specifics {
  const text = statement.normalize("NFKC");
  return { names: namesIn(text), numbers: numbersIn(text), words: new Set(text.toLowerCase().match(TOKEN)) };
}

/** The names of `a` that `b` does not mention. */
const ownNames = (a: Specifics, b: Specifics): Name[] =>
  a.names.filter(({ parts }) => !b.words.has(parts.join(".")) && !b.names.some((name) => matches(name.parts, parts)));

const hasOwnNumber = (a: Specifics, b: Specifics): boolean =>
  a.numbers.some((number) => !b.numbers.some((other) => matches(number, other)));

/**
 * Whether each has a number, or each a path or an identifier, that the other lacks; or they have two names in one place.
 * A statement that only adds detail does not differ.
 */
export function specificsDiffer(a: Specifics, b: Specifics): boolean {
  if (hasOwnNumber(a, b) && hasOwnNumber(b, a)) return true;
  const [ours, theirs] = [ownNames(a, b), ownNames(b, a)];
  if (ours.some(({ isCode }) => isCode) && theirs.some(({ isCode }) => isCode)) return true;
  return ours.some(({ place }) => theirs.some((name) => name.place === place));
}
