// Control characters other than tab and newline, and the marks that reorder a line on screen.
const CONTROL = /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Text that a terminal shows and never obeys. */
export const inert = (text: string): string =>
  text.replaceAll("\r\n", "\n").replace(CONTROL, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);

export const oneLine = (text: string): string => inert(text.replace(/[ \t\r\n\u2028\u2029]+/g, " ").trim());

/** Each part that is given, on a line of its own. */
export const lines = (...parts: (string | false | undefined)[]): string =>
  parts.flatMap((part) => (part ? oneLine(part) : [])).join("\n");

// Inline syntax, entities, and what GitHub would turn into a link.
const MARKDOWN_INLINE = /[\\`*[\]<|~]|&(?=#?\w+;)|:(?=\/\/)|(?<=www)\./gi;

/** Marks that mean something only at the edge of a word. The patterns are slow to make, and most lines have neither. */
function withPlainEdges(text: string): string {
  if (!/[_@]/.test(text)) return text;
  const escaped = text.replace(/(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, "\\$&");
  // A word joiner keeps "@name" from notifying anyone in a pull-request comment.
  return escaped.replace(/(?<![\p{L}\p{N}])@(?=\w)/gu, "@&#8288;");
}

/** One line of Markdown that renders as exactly this text. */
export const markdownText = (text: string): string =>
  withPlainEdges(oneLine(text).replace(MARKDOWN_INLINE, "\\$&"))
    .replace(/^>|^[#+=-](?!\d)|(?<= )#(?=#*$)/g, "\\$&")
    .replace(/^(\d+)([.)])(?= |$)/, "$1\\$2");

const longestTicks = (text: string, least: number): number =>
  (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), least);

/** The text between fences that nothing in it can close. */
export function fenced(text: string): string {
  const fence = "`".repeat(longestTicks(text, 2) + 1);
  return `${fence}\n${text}${text.endsWith("\n") ? "" : "\n"}${fence}`;
}

/** One argument of a POSIX shell command that is shown to the user. */
export const shellWord = (text: string): string =>
  /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

/** Inline code in Markdown, between more backticks than it holds in a row. */
export function codeSpan(text: string): string {
  const ticks = "`".repeat(longestTicks(text, 0) + 1);
  const padding = text.includes("`") ? " " : "";
  return ticks + padding + oneLine(text) + padding + ticks;
}
