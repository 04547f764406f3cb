import { rules } from "@secretlint/secretlint-rule-preset-recommend";

/** A secret value in a text. It lies within one line. */
export interface Found {
  start: number;
  value: string;
}

/** Random text changes between capitals, small letters and digits more often than a name does. */
export function looksRandom(value: string): boolean {
  const runs = value.match(/[A-Za-z\d]+/g) ?? [];
  const pieces = value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  const withoutVowel = pieces.filter((piece) => !/[aeiouy]/i.test(piece));
  const changes = pieces.length - runs.length;
  return changes >= Math.max(3, runs.join("").length / 5) && withoutVowel.length >= 2;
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
  const matches = [...body.matchAll(KEY_PIECE)];
  const pieces = matches.flatMap(({ index: start, 1: value }) => (value ? [{ start, value }] : []));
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

const SECRET_NAME =
  /(?:pass(?:w(?:or)?d|phrase)?|pwd|secret|token|key|credentials?|auth(?:orization)?|bearer|identified by)/gi;
/** How many characters may stand between a name and its value. */
const NEAR = 60;
/** A value is on its name's line, or on the next if the line is left open or the next starts with `value`. */
const NAME_TO_VALUE = /^[^\n]*(?:[=:(,>|\\[-]\s*|\n\W*(?:value|default|string)\W+)?["'`]?$/i;

function followsSecretName(text: string, start: number): boolean {
  const before = text
    .slice(Math.max(0, start - 4 * NEAR), start)
    .replace(/[ \t]+/g, " ")
    .slice(-NEAR);
  return [...before.matchAll(SECRET_NAME)].some(({ index, 0: name }) => {
    const between = before.slice(index + name.length);
    const wordGoesOn = /[A-Z]$/.test(name) ? /^[A-Z]/i : /^[a-z]/;
    return !wordGoesOn.test(between) && NAME_TO_VALUE.test(between);
  });
}

/** An address, a template, a number or a pinned version. A reviewer must see these, so only a part of one may be masked. */
const NOT_ONE_VALUE = /:\/\/|\$\{|@tcp\(|@[\da-f]{40}$|^sha\d+[-:]|^-?0x\w{1,20}$|[;&?]\w{3,}=./;

function isNamedSecret(value: string, text: string, start: number): boolean {
  if (!looksRandom(value) || NOT_ONE_VALUE.test(value) || !followsSecretName(text, start)) return false;
  // What is neither quoted nor assigned may be a name in code, such as xmlKeyDataPtr.
  const isQuotedOrAssigned = /(["'`>-]|[:=] ?)$/.test(text.slice(Math.max(0, start - 2), start));
  const words = value.match(/[A-Z][a-z]{2,}/g)?.filter((word) => /[aeiouy]/i.test(word)) ?? [];
  return isQuotedOrAssigned || words.join("").length < value.length / 2;
}

/** What secretlint does not look for. The value is the first group, and ends the match. */
const VALUE_RULES: { pattern: RegExp; holds?(value: string, text: string, start: number): boolean }[] = [
  // The password of a URL, unless it is a variable.
  { pattern: /:\/\/[^\s:/"'`]{0,256}:(?![$*]|%[sd(]|%\w+%@)([^\s/"'`<>{}]{3,256})(?=@[\w[$-{])/g },
  // The password of a MySQL address in Go.
  { pattern: /\w:(?![$%])([^\s:"'`{}]{3,256})(?=@(?:tcp|unix)\()/g },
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
  // The private fields of a JSON Web Key.
  {
    pattern: /\b(?:[dpqk]|d[pq]|qi)\\?["']?\s{0,9}(?:=>|[:=])\s{0,40}\\?["']?([\w+/-]{22,4096})/g,
    holds: (_, text, start) => /\bkty\b/.test(text.slice(Math.max(0, start - 8000), start + 8000)),
  },
  // Random text after a name such as `password`, in any syntax. Between quotes it may hold any sign.
  { pattern: /["'`]([^\s"'`\\]{12,512})(?=\\?["'`])/g, holds: isNamedSecret },
  { pattern: /(?!(?<=:)-)([\w+/~!@#$%^*-]{12,4096}={0,2})/g, holds: isNamedSecret },
];

export const findValues = (text: string): Found[] =>
  VALUE_RULES.flatMap(({ pattern, holds = () => true }) =>
    [...text.matchAll(pattern)]
      .map(({ index, 0: match, 1: value = "" }) => ({ start: index + match.length - value.length, value }))
      .filter(({ value, start }) => holds(value, text, start)),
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
