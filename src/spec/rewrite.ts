import { Document, isMap, isNode, isScalar, isSeq, type ScalarTag, visit, type YAMLMap, type YAMLSeq } from "yaml";
import { unlessRefused } from "../error.ts";
import { readData } from "./document.ts";
import type { Source } from "./source.ts";
import { parseDocuments } from "./yaml.ts";

// Applies the difference between two versions of a file's data to its text. All else stays, comments included.

type Data = Record<string, unknown>;

const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);
const isData = (value: unknown): value is Data => value?.constructor === Object;
const keyText = (key: unknown): string => String(isScalar(key) ? (key.source ?? key.value) : key);

/** Writes 007 or 1.10 back as it stood, and not as the number that YAML makes of it. */
const AS_WRITTEN: ScalarTag = {
  tag: "tag:yaml.org,2002:float",
  format: "AS_WRITTEN",
  default: true,
  test: /(?!)/,
  identify: (value) => typeof value === "number",
  resolve: Number,
  stringify: ({ source }) => String(source),
};

function editMap(document: Document, map: YAMLMap, before: Data, after: Data): void {
  const inherits = map.items.some(({ key }) => keyText(key) === "<<");
  const isDropped = (name: string): boolean =>
    name === "<<" || (Object.hasOwn(before, name) && !Object.hasOwn(after, name));
  for (const { key } of map.items.filter((pair) => isDropped(keyText(pair.key)))) {
    const at = map.items.findIndex((pair) => pair.key === key);
    map.items.splice(at, 1);
    // A comment above a key may be about the whole file.
    const next = map.items[at]?.key;
    if (!isNode(key) || !key.commentBefore) continue;
    if (isNode(next)) next.commentBefore = [key.commentBefore, next.commentBefore].filter(Boolean).join("\n");
    else map.comment = [key.commentBefore, map.comment].filter(Boolean).join("\n");
  }
  let place = 0;
  for (const [name, value] of Object.entries(after)) {
    const at = map.items.findIndex(({ key }) => keyText(key) === name);
    const pair = map.items[at];
    if (pair) pair.value = edited(document, pair.value, before[name], value);
    else if (inherits || !isSame(before[name], value)) map.items.splice(place++, 0, document.createPair(name, value));
    place = Math.max(place, at + 1);
  }
}

/** An entry is known by its id or its value, so that its comments move with it. Any other is known by its place. */
function editList(document: Document, list: YAMLSeq, before: unknown[], after: unknown[]): void {
  const identify = (entry: unknown): string => JSON.stringify(Object(entry).id ?? entry);
  const [earlier, later] = [before.map(identify), after.map(identify)];
  const [first] = list.items;
  if (isNode(first) && !list.flow) [first.commentBefore, list.commentBefore] = [list.commentBefore, undefined];
  list.items = after.map((entry, i) => {
    const known = later.indexOf(identify(entry)) === i ? earlier.indexOf(identify(entry)) : -1;
    const isRewritten = known < 0 && !Object(entry).id && !later.includes(earlier[i] ?? "");
    const at = isRewritten ? i : known;
    return edited(document, list.items[at], before[at], entry);
  });
}

function edited(document: Document, node: unknown, before: unknown, after: unknown): unknown {
  if (node && isSame(before, after)) return node;
  if (isMap(node) && isData(after)) editMap(document, node, isData(before) ? before : {}, after);
  else if (isSeq(node) && Array.isArray(before) && Array.isArray(after)) editList(document, node, before, after);
  else {
    const { comment, commentBefore, spaceBefore } = Object(node);
    return Object.assign(document.createNode(after), { comment, commentBefore, spaceBefore });
  }
  return node;
}

/** With `copyAliases`, an edit to an anchor leaves its aliases as they were. */
function editYaml(source: Source, before: Data, after: Data, copyAliases: boolean): string {
  const document = parseDocuments(source)[0] as Document;
  document.schema.tags = [...document.schema.tags, AS_WRITTEN];
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === "number") node.format = AS_WRITTEN.format;
    },
    Alias(_, node) {
      const copy = copyAliases ? node.resolve(document)?.clone() : undefined;
      return copy && (Object.assign(copy, { anchor: undefined, comment: node.comment }) as YAMLMap);
    },
  });
  edited(document, document.contents, before, after);
  const indentSeq = !/^- /m.test(source.text);
  return document.toString({ lineWidth: 0, indentSeq, flowCollectionPadding: false, verifyAliasOrder: false });
}

/** Gives back their own spacing to the lines that only the printer changed. */
function respaced(text: string, original: string): string {
  const bare = (line: string): string => line.replace(/(?<=\S) +/g, "");
  const originals = new Map(original.split("\n").map((line) => [bare(line), line]));
  return text.replace(/^.*[[{#].*$/gm, (line) => originals.get(bare(line)) ?? line);
}

function rewriteYaml(source: Source, before: Data, after: Data): string {
  const plain = editYaml(source, before, after, true);
  const withAliases = editYaml(source, before, after, false);
  const dataOf = (text: string): unknown => readData({ ...source, text });
  const saysTheSame = (text: string): boolean => unlessRefused(() => isSame(dataOf(text), dataOf(plain))) ?? false;
  return [respaced(withAliases, source.text), withAliases, respaced(plain, source.text)].find(saysTheSame) ?? plain;
}

function rewriteJson(source: Source, before: Data, after: Data): string {
  const document = new Document(readData(source));
  edited(document, document.contents, before, after);
  return `${JSON.stringify(document.toJS(), null, /^[ \t]+/m.exec(source.text)?.[0] ?? 2)}\n`;
}

/** The text of a JSON or YAML file that said `before`, once it says `after`. Neither holds `undefined`. */
export function rewrite(source: Source, before: Data, after: Data): string {
  if (isSame(before, after)) return source.text;
  const withLineFeeds = { ...source, text: source.text.replace(/\r\n?/g, "\n") };
  const text = (/\.json$/i.test(source.name) ? rewriteJson : rewriteYaml)(withLineFeeds, before, after);
  return source.text.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;
}
