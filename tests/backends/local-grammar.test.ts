import fc from "fast-check";
import { expect, test } from "vitest";
import { finishReply } from "../../src/backends/local/grammar.ts";
import { numberRule } from "../../src/backends/local/numbers.ts";

/** A number rule has only literals, classes, groups and choices, so it reads as a regular expression. */
const matcher = (rule) => new RegExp(`^${rule.replace(/[" ]/g, "").replaceAll(".", "\\.")}$`);

test("a whole-number rule takes exactly the numerals within its bounds", () => {
  const bound = fc.integer({ min: -1200, max: 1200 });
  fc.assert(
    fc.property(bound, bound, (a, b) => {
      const [low, high] = [Math.min(a, b), Math.max(a, b)];
      const rule = matcher(numberRule(true, low, high));
      const all = Array.from({ length: 2601 }, (_, index) => index - 1300);
      const wrong = all.filter((n) => rule.test(String(n)) !== (n >= low && n <= high));
      expect([...wrong, ...["-0", "01", "1.0", ""].filter((text) => rule.test(text))]).toEqual([]);
    }),
  );
});

test("a number rule keeps to bounds that have decimals", () => {
  const hundredths = fc.integer({ min: -1500, max: 1500 });
  fc.assert(
    fc.property(hundredths, hundredths, (a, b) => {
      const [low, high] = [Math.min(a, b), Math.max(a, b)];
      const rule = matcher(numberRule(false, low / 100, high / 100));
      const all = Array.from({ length: 3201 }, (_, index) => index - 1600);
      expect(all.filter((n) => rule.test((n / 100).toFixed(2)) !== (n >= low && n <= high))).toEqual([]);
    }),
  );
});

test.each([
  [
    [false, 0.001, 0.004],
    ["0.002", "0.0035"],
    ["0", "0.00", "0.005"],
  ],
  [
    [true, 5, undefined],
    ["5", "123456"],
    ["4", "-5"],
  ],
  [
    [true, undefined, -3],
    ["-3", "-70000"],
    ["-2", "0"],
  ],
  [
    [false, undefined, undefined],
    ["0", "-12.5", "99999.99"],
    ["1e9", "."],
  ],
  [[true, 0, 1e300], ["0", "1000000000000"], ["-1"]],
])("narrow, open and huge bounds: %j", (bounds, taken, refused) => {
  const rule = matcher(numberRule(...bounds));
  expect([...taken, ...refused].filter((text) => rule.test(text))).toEqual(taken);
});

const finished = (text, bounds) => {
  const schema = { type: "object", properties: { list: { type: "array", items: { type: "string", ...bounds } } } };
  return JSON.parse(finishReply(`list": [${JSON.stringify(text)}]}`, schema)).list[0];
};

test("a text that ran over ends at its last whole sentence, or shows the cut", () => {
  expect(finished("It costs $9.50 and that is fine. But then again I", { maxLength: 45 })).toBe(
    "It costs $9.50 and that is fine.",
  );
  expect(finished("One long clause that never stops, and goes on and on", { maxLength: 40 })).toBe(
    "One long clause that never stops, and…",
  );
  expect(finished("Short and unfinished", { maxLength: 40 })).toBe("Short and unfinished");
});

test("a finished text is always within its bounds", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "word ", ". ", " ", "😀", '"'), minLength: 60, maxLength: 99 });
  fc.assert(
    fc.property(text, fc.integer({ min: 40, max: 60 }), fc.nat(39), (written, maxLength, minLength) => {
      const result = finished(written, { minLength, maxLength });
      expect(result.length).toBeLessThanOrEqual(maxLength);
      expect(result.length).toBeGreaterThanOrEqual(minLength);
      expect(result.isWellFormed()).toBe(true);
    }),
  );
});
