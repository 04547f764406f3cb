import { Document, isMap, isNode, isSeq, parseDocument, visit } from "yaml";

/** Moves the comments of a node, and of all inside it, to the same places in another. */
function moveComments(from: unknown, to: unknown): void {
  if (!isNode(from) || !isNode(to)) return;
  const { comment, commentBefore, spaceBefore } = from;
  Object.assign(to, { comment, commentBefore, spaceBefore });
  Object.assign(from, { comment: null, commentBefore: null });
  if (isSeq(from) && isSeq(to)) for (const [i, item] of from.items.entries()) moveComments(item, to.items[i]);
  if (!isMap(from) || !isMap(to)) return;
  const pairs = new Map(to.items.map((pair) => [String(pair.key), pair]));
  for (const { key, value } of from.items) {
    const pair = pairs.get(String(key));
    moveComments(key, pair?.key);
    moveComments(value, pair?.value);
  }
}

function commentsIn(document: Document): string[] {
  const comments: unknown[] = [];
  visit(document, {
    Node(_, { commentBefore, comment }) {
      comments.push(commentBefore, comment);
    },
  });
  return comments.filter((comment) => typeof comment === "string");
}

export function hasComments(yaml: string): boolean {
  const document = parseDocument(yaml);
  return Boolean(document.commentBefore ?? document.comment ?? commentsIn(document)[0]);
}

/** Data as YAML, with the comments of its earlier text. A comment whose place is gone moves to the end. */
export function yamlWithComments(data: unknown, earlierText: string): string {
  const earlier = parseDocument(earlierText.replace(/\r\n?/g, "\n"));
  const document = new Document(data);
  moveComments(earlier.contents, document.contents);
  document.commentBefore = earlier.commentBefore;
  document.comment = [earlier.comment ?? [], commentsIn(earlier)].flat().join("\n") || null;
  return document.toString();
}
