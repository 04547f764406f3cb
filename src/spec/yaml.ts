import { Composer, type CST, type Document, isScalar, Lexer, Parser, type Scalar, visit, type YAMLError } from "yaml";
import { messageOf, withoutStacks } from "../error.ts";
import { quoted } from "../text/words.ts";
import { invalidInput, MIB, type Source } from "./source.ts";
import { CAUSES, MAX_DEPTH, refusal, type SyntaxProblem } from "./syntax.ts";

/** The parser needs some hundred times a file's size in memory, so larger files must be JSON or CSV. */
export const MAX_YAML_CHARACTERS = MIB;
export const MAX_ALIASES = 1000;

const CURLY = "curly quotes do not quote in YAML. Use straight ones, around the curly ones if those belong to the text";
const FLOW_ADVICE = "Inside { }, put quotes around a text that holds a comma, and a space after each colon";
const SECOND_DOCUMENT = '"---" starts a second document. Delete that line';
const ALIASES = `it has too many aliases. Use an anchor less than 100 times, and ${MAX_ALIASES} aliases in all`;

/** The usual reasons why a file does not parse. The parser's own message names a symptom, often on another line. */
const COMMON_MISTAKES: [RegExp, string][] = [
  [/^```/m, CAUSES.fence],
  [/^ *\t/m, "it is indented with a tab. Indent with spaces"],
  [/^[ -]*(?:[\w$-]+:)?[\u00a0\u202f]/m, CAUSES.space],
  [/[:[,-] ?[“„‘]/, CURLY],
];

const QUOTE_IT = 'Put straight quotes around a text that holds ": " or starts with a sign, and check the indentation';
const ADVICE: Partial<Record<YAMLError["code"], string>> = {
  BAD_INDENT: "Line it up with its neighbours",
  BAD_DQ_ESCAPE: "Write a path with /, or put a text that holds a backslash in single quotes",
  MISSING_CHAR: "Check the quotes, brackets and indentation up to this line",
};

/** The file's documents, unchecked. Parsing stops at once where the nesting gets too deep. */
export function parseDocuments(source: Source): Document.Parsed[] {
  if (source.text.length > MAX_YAML_CHARACTERS)
    throw invalidInput(`${source.name}: a YAML file may hold 1 MiB at most. Save it as JSON.`);
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  for (const lexeme of new Lexer().lex(source.text)) {
    for (const token of parser.next(lexeme)) tokens.push(token);
    if (parser.stack.length > MAX_DEPTH) throw refusal(source, "YAML", { at: parser.offset, cause: CAUSES.deep });
  }
  // The library's own search for repeated keys takes quadratic time.
  const composer = new Composer({ merge: true, uniqueKeys: false, logLevel: "error" });
  return withoutStacks(() => [...composer.compose([...tokens, ...parser.end()], true, source.text.length)]);
}

function explainError(text: string, { pos: [at], code, message }: YAMLError): SyntaxProblem {
  const lineStart = text.lastIndexOf("\n", at - 1) + 1;
  const nextLineEnd = at + (/^(?:.*\n?){2}/.exec(text.slice(at))?.[0].length ?? 0);
  for (const [pattern, cause] of COMMON_MISTAKES) {
    const found = text.slice(lineStart, nextLineEnd).search(pattern);
    if (found >= 0) return { at: lineStart + found, cause };
  }
  return { at, cause: `${message}. ${ADVICE[code] ?? QUOTE_IT}` };
}

/** Why a text without quotes is unlikely to mean what YAML makes of it. */
function misreading(text: string, { source = "", range }: Scalar): string | undefined {
  const end = range?.[1] ?? 0;
  const tag = /^ (#[^\s#]\S*)/.exec(text.slice(end, end + 40))?.[1];
  if (tag && (source.includes(" ") || /^#\d/.test(tag)))
    return `${tag} starts a comment, which cuts the text short. Put quotes around the text, or a space after the #`;
  if (/^(?:-|[\w$-]+:)?[\u00a0\u202f]/.test(source)) return CAUSES.space;
  return /^[“„‘][^“”‘’]*[“”‘’]?$/.test(source.replace(/(?<=\p{L})’(?=\p{L})/gu, "")) ? CURLY : undefined;
}

/** The first thing that parses, but would be read wrongly or slowly. */
function findSilentProblem({ text, part }: Source, document: Document): SyntaxProblem | undefined {
  let problem: SyntaxProblem | undefined;
  let aliases = 0;
  const anchored = new Map<string, Scalar>();
  const note = ({ range }: Pick<Scalar, "range">, cause?: string): void => {
    const hasEarlier = problem && Number(problem.at) <= Number(range?.[0]);
    if (cause && !hasEarlier) problem = { at: range?.[0], cause };
  };
  visit(document, {
    Pair: (_, { key }, above) => (part && above.length === 2 && String(key) !== part ? visit.SKIP : undefined),
    Alias(_, node) {
      anchored.delete(node.source);
      aliases += 1;
      if (aliases > MAX_ALIASES) note(node, ALIASES);
    },
    Scalar(_, node) {
      if (node.type !== "PLAIN") return;
      if (node.anchor) anchored.set(node.anchor, node);
      note(node, misreading(text, node));
    },
    Map(_, node) {
      const keys = new Set<string>();
      for (const { key, value } of node.items) {
        if (!isScalar(key)) {
          note(node, "a value starts with {{ or a key is no plain name. Put quotes around it");
          continue;
        }
        const name = String(key.source);
        if (keys.has(name) && name !== "<<") note(key, CAUSES.repeated(name));
        if (node.flow && value === null) note(key, `${quoted(name)} has no value. ${FLOW_ADVICE}`);
        keys.add(name);
      }
    },
  });
  for (const [name, node] of anchored)
    note(node, `&${name} is taken for an anchor, and left out. Put quotes around the text`);
  return problem;
}

/** The data as YAML types it, and, if that differs, with each number such as 007 or 1.10 as the text that was written. */
export function readYaml(source: Source): { typed: unknown; written?: unknown } {
  const [document, ...others] = parseDocuments(source) as [Document.Parsed, ...Document.Parsed[]];
  const second = others.find(({ contents }) => !isScalar(contents) || contents.value !== null);
  const error = document.errors[0] ?? document.warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED");
  if (error) throw refusal(source, "YAML", explainError(source.text, error));
  if (second) throw refusal(source, "YAML", { at: second.range[0], cause: SECOND_DOCUMENT });
  const problem = findSilentProblem(source, document);
  if (problem) throw refusal(source, "YAML", problem);
  try {
    const typed = document.toJS();
    let differs = false;
    visit(document, {
      Scalar(_, node) {
        if (typeof node.value !== "number" || String(node.value) === node.source) return;
        node.value = node.source;
        differs = true;
      },
    });
    return { typed, written: differs ? document.toJS() : undefined };
  } catch (cause) {
    const message = messageOf(cause);
    throw refusal(source, "YAML", { cause: /Excessive/.test(message) ? ALIASES : `${message}. ${QUOTE_IT}` });
  }
}
