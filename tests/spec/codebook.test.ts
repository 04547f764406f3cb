import { expect, test } from "vitest";
import { parseCodebook } from "../../src/spec/codebook.ts";

test.each([
  ["a.txt", "```text\nCost: too dear\nTime\n```\n"],
  ["a.txt", "Cost：too dear\nTime\n"],
  ["a.txt", "Theme\tMeaning\r\nCost\ttoo dear\r\nTime\t\r\n"],
  ["a.md", "# Codes\n\n| Theme | Meaning |\n|:---|---|\n| Cost | too dear |\n| Time | |\n"],
  ["stdin", "theme,meaning\nCost,too dear\nTime,\n"],
  ["stdin", '[{ "name": "Cost", "meaning": "too dear" }, "Time"]'],
])("%s holding %j gives its themes, and not its layout", (name, text) => {
  expect(parseCodebook({ name, text }).codebook).toEqual([{ name: "Cost", meaning: "too dear" }, { name: "Time" }]);
});
