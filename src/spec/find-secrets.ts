import { rules } from "@secretlint/secretlint-rule-preset-recommend";

/** A secret value in a text. It lies within one line. */
export interface Found {
  start: number;
  value: string;
}

/** A name splits into words. Random text splits into short pieces, many of them digits or without a vowel. */
function looksRandom(value: string): boolean {
  const words = value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  const odd = words.filter((word) => !/[aeiouy]/i.test(word));
  return value.length < 3.5 * words.length && odd.length >= 2;
}

// A key's first marker, PuTTY's header, or the first bytes of an RSA key that has no marker.
const KEY_START =
  /(?<!END[A-Z0-9 ]{0,24})PRIVATE KEY(?: BLOCK)? ?-{4}|Private-Lines: \d+|\bMII(?=[\w+/]{2}[AQgw]IBA[AD])/g;
const KEY_END = /-{4} ?END|END[A-Z0-9 ]{0,24}PRIVATE KEY/;
const LONGEST_KEY = 32_000;
// An escaped line break, or a run of Base64 in which JSON may have escaped some signs.
const KEY_PIECE = /\\[nrt]|((?:[A-Za-z0-9+/]|\\\/|\\u00[23][BbDdFf]){1,4096}={0,2})/g;
const ENDS_A_LINE = /^(?:[\\"'`<&]|[ \t]*(?:\r|\n|-{4}|$))/;
const ONLY_BASE64_LINES = /^-*(?:(?:\\n|\r?\n)[ \t]*[A-Za-z0-9+/=]*)+-*$/;

/** The Base64 of one key, however it is quoted, joined or commented out. Code between its markers is not part of it. */
function keyPieces(body: string, closed: boolean): Found[] {
  const pieces = [...body.matchAll(KEY_PIECE)].flatMap(({ index: start, 1: value }) =>
    value ? [{ start, value }] : [],
  );
  const following = ({ start, value }: Found): string => body.slice(start + value.length, start + value.length + 20);
  const isLong = (piece: Found): boolean => {
    const { value } = piece;
    if (value.length < 16 || !/[A-Z]/.test(value) || following(piece).startsWith("(")) return false;
    return value.length >= 48 || looksRandom(value);
  };
  const long = pieces.filter(isLong);
  if (!closed || (long.length === 0 && !ONLY_BASE64_LINES.test(body))) return long;
  return pieces.filter((piece) => isLong(piece) || (piece.value.length >= 4 && ENDS_A_LINE.test(following(piece))));
}

export function findPrivateKeys(text: string): Found[] {
  const starts = [...text.matchAll(KEY_START)].map(({ index }) => index);
  return starts.flatMap((from, i) => {
    const rest = text.slice(from, Math.min(from + LONGEST_KEY, starts[i + 1] ?? Infinity));
    const marker = /^PRIVATE KEY(?: BLOCK)? ?-*/.exec(rest)?.[0].length ?? 0;
    const end = rest.search(KEY_END);
    const pieces = keyPieces(rest.slice(marker, end < 0 ? undefined : end), end >= 0);
    return pieces.map(({ start, value }) => ({ start: from + marker + start, value }));
  });
}

/** What secretlint does not look for. The value is the first group, and ends the match. */
const VALUE_RULES: { pattern: RegExp; holds?(value: string): boolean }[] = [
  // The password of a URL, unless it is a variable.
  { pattern: /:\/\/[^\s:/"'`]{0,256}:(?![$*]|%[sd(]|%\w+%@)([^\s/"'`<>{}]{3,256})(?=@[\w[$-{])/g },
  // Stripe, Google, OpenRouter and Anthropic's OAuth.
  {
    pattern: /\b([sr]k_live_\w{16,256}|whsec_\w{24,256}|AIza[\w-]{35}|GOCSPX-[\w-]{28}|sk-(?:or|ant)-[\w-]{40,256})/g,
  },
  // The signature of a JSON Web Token.
  { pattern: /\beyJ[\w-]{10,512}\.eyJ[\w-]{10,4096}\.([\w-]{20,1024})/g },
  // A whole PEM file in Base64, as Kubernetes holds it.
  {
    pattern: /\b(LS0tLS1CRUdJTi[A-Za-z0-9+/=]{40,65536})/g,
    holds: (value) => Buffer.from(value.slice(0, 64), "base64").includes("PRIVATE KEY"),
  },
  // Random text that is given to a telling name.
  {
    pattern:
      /(?:passw(?:or)?d|pwd|secret|token|(?:api|access|account|secret|private)[_-]?key)["']?[ \t]{0,40}(?::=|=>|[:=])[ \t]{0,40}["'`]?([\w+/~!@#%^*-]{12,512}={0,2})(?=["'`;,&\s]|$)/gi,
    holds: (value) => /[a-z]/i.test(value) && looksRandom(value),
  },
];

export const findValues = (text: string): Found[] =>
  VALUE_RULES.flatMap(({ pattern, holds = () => true }) =>
    [...text.matchAll(pattern)]
      .map(({ index, 0: match, 1: value = "" }) => ({ start: index + match.length - value.length, value }))
      .filter(({ value }) => holds(value)),
  );

// With `filter-comments`, a comment in the text turns the scan off. The others report more than the value.
const UNUSED_RULES = /-(filter-comments|privatekey|gcp|basicauth|database-connection-string)$/;
const TOKEN_RULES = rules.filter(({ meta }) => !UNUSED_RULES.test(meta.id));

type RuleContext = Parameters<(typeof rules)[number]["create"]>[0];

/** The tokens of the services that secretlint knows. Its rules are run directly: its linter is quadratic in its findings. */
export async function findTokens(text: string): Promise<Found[]> {
  const found: Found[] = [];
  const context: RuleContext = {
    sharedOptions: {},
    ignore() {},
    createTranslator: () => (messageId, data) => ({ message: "", messageId: String(messageId), data }),
    report({ message: { messageId, data }, range: [from, to] }) {
      // This rule's range starts at the name before the key.
      const value = messageId === "AWSSecretAccessKey" ? data?.KEY : text.slice(from, to);
      if (messageId !== "AWSAccountID") found.push({ start: text.indexOf(value, from), value });
    },
  };
  for (const rule of TOKEN_RULES)
    await rule.create(context, { enableIDScanRule: true }).file?.({ content: text } as never);
  return found;
}
