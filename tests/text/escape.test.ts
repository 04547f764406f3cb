import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { heading, list, notice, paragraph, table, verbatim } from "../../src/render/doc.ts";
import { renderMarkdown, renderTerminal } from "../../src/render/text.ts";
import { oneLine } from "../../src/text/escape.ts";

const pieces = [
  "#",
  "# ",
  "> ",
  "- ",
  "1. ",
  "*",
  "_",
  "**",
  "`",
  "```",
  "~~",
  "|",
  "\\",
  "[a](b)",
  "![",
  "<b>",
  "&amp;",
  "http://a.bc",
  "---",
  "=",
  "\n",
  "\r",
  "\x1b[2J",
  "x",
  " ",
  "2",
];
const hostile = fc
  .array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 8 })
  .map((parts) => parts.join(""))
  .filter((text) => text.trim());
const blocksOf = (text) => [heading(2, text), paragraph(text), notice(text), list([text]), table(["h"], [[text]])];

test("any text renders from Markdown as itself, and adds no structure", () => {
  const markdown = new MarkdownIt({ html: true });
  const shape = (text) => markdown.parse(renderMarkdown(blocksOf(text)), {});
  const plain = shape("x").map(({ type }) => type);
  fc.assert(
    fc.property(hostile, (text) => {
      const tokens = shape(text);
      expect(tokens.map(({ type }) => type)).toEqual(plain);
      const inlines = tokens.filter(({ type, content }) => type === "inline" && content !== "h");
      for (const { children } of inlines)
        expect(children.map(({ type, content }) => [type, content])).toEqual([["text", oneLine(text)]]);
    }),
    { numRuns: 1000 },
  );
});

test("no text carries a control sequence to the terminal", () => {
  fc.assert(
    fc.property(fc.oneof(hostile, fc.string({ unit: "binary" })), (text) => {
      expect(renderTerminal([...blocksOf(text), verbatim(text)]).replace(/[\n\t]/g, "")).not.toMatch(/\p{Cc}/u);
    }),
  );
});
