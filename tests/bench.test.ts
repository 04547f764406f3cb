import { expect, test } from "vitest";
import { bill } from "../bench/billing.ts";
import { renderFigure } from "../bench/figure.ts";

const LONG = "word".repeat(5000);
const ask = (own, { text = LONG, marker = "cache_control", ...settings } = {}) => ({
  system: [{ text, [marker]: {} }],
  messages: [{ content: own }],
  ...settings,
});

test("a cache entry is read only after its response has begun, and only under the same settings", () => {
  const cache = new Set();
  const first = bill(cache, "anthropic", ask("Anna"));
  expect(first).toMatchObject({ tokens: 5001, written: 5000, read: 0 });
  expect(bill(cache, "anthropic", ask("Bert"))).toMatchObject({ written: 5000, read: 0 });
  first.publish();
  expect(bill(cache, "anthropic", ask("Cleo"))).toMatchObject({ written: 0, read: 5000 });
  expect(bill(cache, "anthropic", ask("Cleo", { model: "other" }))).toMatchObject({ written: 5000, read: 0 });
});

test.each([
  ["a short prefix", "anthropic", { text: "short" }, 0],
  ["no marker", "anthropic", { marker: "other" }, 0],
  ["a marker outside explicit mode", "openai", { marker: "prompt_cache_breakpoint" }, 5001],
])("%s is never read by the next unit", (_, protocol, settings, written) => {
  const cache = new Set();
  bill(cache, protocol, ask("Anna", settings)).publish();
  expect(bill(cache, protocol, ask("Bert", settings))).toMatchObject({ read: 0, written });
});

test.each([
  [{ value: 2, least: 2 }, /met$/],
  [{ value: 1.9, least: 2 }, /MISSED$/],
  [{ value: 151, most: 150 }, /MISSED$/],
  [{ value: Number.NaN, most: 150 }, /MISSED$/],
])("%j is judged %s", (figure, verdict) => {
  expect(renderFigure({ name: "x", ...figure }, true)).toMatch(verdict);
});
