import { expect, test } from "vitest";
import { coinChance } from "../../src/analysis/distributions.ts";
import { holm } from "../../src/analysis/holm.ts";
import { meanInterval, pairedT } from "../../src/analysis/means.ts";
import { mcNemar, pairedRateDifference, rateDifference } from "../../src/analysis/rates.ts";
import { wilson } from "../../src/analysis/wilson.ts";

/** Within one unit of the last printed digit. A whole number is exact. */
function expectPrinted(actual, printed) {
  const expected = printed.split(" ");
  expect(actual).toHaveLength(expected.length);
  for (const [i, text] of expected.entries())
    expect(Math.abs(actual[i] - Number(text))).toBeLessThanOrEqual(10 ** -(text.split(".")[1]?.length ?? 12));
}

// From the test suites of SciPy and of the R packages ratesci and contingencytables.
test.each([
  [3, 10, "0.1077913 0.6032219"],
  [0, 10, "0 0.2775328"],
  [10, 10, "0.7224672 1"],
  [0, 20, "0 0.1611"],
  [1, 29, "0.0061 0.1718"],
  [13, 16, "0.5699 0.9341"],
])("Wilson's interval for %i of %i", (yes, of, printed) => expectPrinted(wilson({ yes, of }), printed));

// Newcombe's method 10, as the tests of ratesci, contingencytables and other packages give it: the first minus the second.
test.each([
  [20, 12, 2, 16, "0.0562 0.3292"],
  [36, 12, 2, 0, "0.0569 0.3404"],
  [35, 14, 0, 1, "0.1461 0.4175"],
  [0, 30, 0, 0, "0.8395 1"],
  [54, 0, 0, 0, "-0.0664 0.0664"],
  [30, 0, 0, 24, "-0.0358 0.0358"],
  [59, 6, 16, 80, "-0.1186 -0.0046"],
  [1, 0, 0, 1, "-0.5734 0.5734"],
])("Newcombe's paired interval for %i, %i, %i, %i", (both, onlyB, onlyA, neither, printed) =>
  expectPrinted(pairedRateDifference({ both, onlyA, onlyB, neither }), printed),
);

test("Newcombe's interval for separate groups", () =>
  expectPrinted(rateDifference({ yes: 5, of: 56 }, { yes: 0, of: 29 }), "-0.0381 0.1926"));

// From contingencytables and statsmodels.
test.each([
  [6, 16, "0.052479"],
  [70, 59, "0.378688"],
  [10, 30, "0.002221"],
  [10, 10, "1"],
])("exact McNemar for %i and %i", (f, g, printed) => expectPrinted([mcNemar(f, g)], printed));

test("mid-p McNemar is the exact value less the chance of the split seen", () =>
  expectPrinted([mcNemar(6, 16) - coinChance(6, 22)], "0.034690"));

test("McNemar neither overflows nor rounds a tiny p to zero", () => {
  expect(mcNemar(0, 100) / 2 ** -99).toBeCloseTo(1, 6);
  expect(mcNemar(49_690, 50_310)).toBeCloseTo(0.0503, 3);
});

test("Holm's correction, in the order given", () => {
  expectPrinted(holm([0.002, 0.004, 0.006, 0.008, 0.01, 0.012]), ".012 .020 .024 .024 .024 .024");
  expect(holm([0.9, 0.01, 0.6])).toEqual([1, 0.03, 1]);
});

// From SciPy's tests, which take the values from R.
test("the paired t interval at 85%, and the p-value that goes with it", () => {
  const x = [
    1.22825792, 1.63950485, 4.39025641, 0.68609437, 2.03813481, -1.20040109, 1.81997937, 1.86854636, 2.94694282,
    3.94291373,
  ];
  const y = [
    3.49961496, 1.53192536, 5.53620083, 2.91687718, 0.04858043, 3.78505943, 3.3077496, 2.30468892, 3.42168074,
    0.56797592,
  ];
  const differences = x.map((value, i) => value - y[i]);
  expectPrinted(meanInterval(differences, 0.15), "-1.912194 0.400170");
  expect(pairedT(differences.map((d) => d - 0.40017))).toBeCloseTo(0.15, 5);
});

test("differences that do not vary give no interval, and go to the sign test", () => {
  expect(meanInterval([0.1, 0.1, 0.1])).toBeNull();
  expect(pairedT([0, 0, 0])).toBe(1);
  expect(pairedT([2, 2, 2])).toBeCloseTo(0.25);
  expect([pairedT([]), pairedT([3]), pairedT([1e308, -1e308, 1, 2, 3, 4, 5])]).toEqual([1, 1, 1]);
});
