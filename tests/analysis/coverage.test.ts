import { expect, test } from "vitest";
import { correct } from "../../src/analysis/ppi.ts";
import { wilson } from "../../src/analysis/wilson.ts";
import { MEANS, measure, rate, SHARES } from "./coverage.ts";

const POPULATIONS = { ...MEANS, "an even rate": rate(0.45), "a rare yes": rate(0.03) };
const CASES = [
  { people: 10, units: 60, agreement: 0, errs: "at random" },
  { people: 10, units: 200, agreement: 0.8, errs: "always 1" },
  { people: 20, units: 400, agreement: 0.9, errs: "too high" },
  { people: 60, units: 400, agreement: 0.97, errs: "too low" },
];

test.each(Object.keys(POPULATIONS))("the corrected interval holds the truth in 93%% of draws: %s", (name) => {
  for (const setup of CASES) expect(measure(POPULATIONS[name], setup, 1500).coverage).toBeGreaterThanOrEqual(0.93);
});

test.each(Object.keys(SHARES))("it does so too where the panel states %s shares", (shares) => {
  for (const setup of CASES)
    expect(measure(rate(0.45), { ...setup, shares }, 1500).coverage).toBeGreaterThanOrEqual(0.93);
});

test.each(["an even rate", "normal", "even scale"])(
  "a useless panel costs little, and a good one helps: %s",
  (name) => {
    const width = (agreement) =>
      measure(POPULATIONS[name], { people: 50, units: 500, agreement, errs: "at random" }, 200).width;
    expect(width(0)).toBeLessThan(1.15);
    expect(width(1)).toBeLessThan(0.7);
  },
);

test("without a panel, a rate's limits are Wilson's, a quarter of a person wider", () => {
  const real = Array.from({ length: 25 }, (_, i) => Number(i < 7));
  const [low, high] = wilson({ yes: 7, of: 25 });
  const { interval } = correct({ real, simulated: real, others: [] }, true);
  expect(interval).toEqual([expect.closeTo(low - 0.01, 6), expect.closeTo(high + 0.01, 6)]);
});

test("twins who were all right do not prove that the panel never errs", () => {
  const real = [1, 0, 0, 1, 0, 1, 1, 0, 1, 0, 0, 1];
  const others = Array.from({ length: 4000 }, (_, i) => i % 2);
  const [low, high] = correct({ real, simulated: real, others }, true).interval;
  expect(Math.min(0.5 - low, high - 0.5)).toBeGreaterThan(0.2);
});

test("answers that do not vary leave room for others on the scale", () => {
  const twins = { real: Array(10).fill(5), simulated: Array(10).fill(5), others: [5, 5, 5] };
  expect(correct(twins, false, { min: 1, max: 5 }).interval).toEqual([expect.closeTo(3.6, 1), 5]);
  expect(correct(twins, false).interval).toBeNull();
});
