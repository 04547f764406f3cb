import { expect, test } from "vitest";
import { interval, krippendorffAlpha, nominal } from "../../src/analysis/agreement.ts";

// The example of four observers in Klaus Krippendorff, "Computing Krippendorff's Alpha-Reliability" (2011), by unit.
const UNITS = ["111", "2232", "3333", "3333", "2222", "1234", "4444", "1121", "2222", "555", "11", "3"];
const values = UNITS.map((unit) => [...unit].map(Number));

test("alpha is that of the published example", () => {
  expect(krippendorffAlpha(values, nominal)).toBeCloseTo(0.743421, 6);
  expect(krippendorffAlpha(values, interval)).toBeCloseTo(0.849107, 6);
});

test("there is no alpha without pairs, or without variation", () => {
  expect(krippendorffAlpha([[1], [2]], nominal)).toBeNull();
  expect(
    krippendorffAlpha(
      [
        [0.1, 0.1, 0.1],
        [0.1, 0.1],
      ],
      interval,
    ),
  ).toBeNull();
});
