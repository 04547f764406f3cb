import { expect, test } from "vitest";
import { mean } from "../../src/analysis/describe.ts";
import { detectableEffect, detectableGap, unitsNeeded } from "../../src/analysis/power.ts";
import { correct } from "../../src/analysis/ppi.ts";
import { pick, randomStream } from "../../src/analysis/random.ts";
import { rank } from "../../src/analysis/ranking.ts";
import { wilson } from "../../src/analysis/wilson.ts";

const times = (n, make) => Array.from({ length: n }, make);
const shareOf = (runs, happens) => times(runs, happens).filter(Boolean).length / runs;
const covers = ([low, high], truth) => low <= truth && truth <= high;

test.each([
  ["rate", 30],
  ["rate", 200],
  ["mean", 30],
])("three identical pitches give a false winner in at most 5% of runs (%s, %i units)", (measure, n) => {
  const stream = randomStream(`identical ${measure} ${n}`);
  const answer = (leaning) =>
    measure === "rate" ? Number(stream.fraction() < leaning) : Math.round(4 * leaning + 3 * stream.fraction());
  const rankings = times(2000, () => {
    const leanings = times(n, stream.fraction);
    return rank(
      ["a", "b", "c"].map((name) => ({ name, scores: leanings.map(answer) })),
      measure,
    );
  });
  const decided = rankings.filter(({ pairs }) => pairs.some(({ verdict }) => verdict !== "too-close"));
  expect(rankings.filter(({ winner }) => winner).length / 2000).toBeLessThanOrEqual(0.05);
  // The t-test spends its whole 5%, so its share of false pairs is allowed the simulation's own error.
  expect(decided.length / 2000).toBeLessThanOrEqual(measure === "rate" ? 0.05 : 0.06);
  expect(decided.length).toBeGreaterThan(0);
});

/** Two pitches, where a unit says yes to only b, or only a, with the given chances. */
function paired(stream, n, onlyB, onlyA) {
  const draws = times(n, stream.fraction);
  const a = draws.map((draw) => Number(draw >= onlyB && draw < onlyB + onlyA));
  const b = draws.map((draw) => Number(draw < onlyB));
  return rank(
    [
      { name: "a", scores: a },
      { name: "b", scores: b },
    ],
    "rate",
  );
}

test.each([24, 100, 400])("%i units find the gap that was promised about four times in five", (n) => {
  const stream = randomStream(n);
  const gap = detectableGap(n, 2);
  const noise = 0.1 * (1 - gap);
  const power = shareOf(600, () => paired(stream, n, gap + noise, noise).winner === "b");
  expect(power).toBeGreaterThan(0.75);
  expect(power).toBeLessThan(0.9);
});

test("the effect that a mean's units can detect is the one that needs as many", () => {
  expect(unitsNeeded({ gap: detectableEffect(30, 3) * 1.001, sd: 1, binary: false }, 3)).toBe(30);
  expect(detectableEffect(2, 2)).toBeNull();
});

test("more variants need a larger gap, and a handful of units can detect none", () => {
  expect(detectableGap(100, 4)).toBeGreaterThan(detectableGap(100, 2));
  expect(detectableGap(5, 2)).toBeNull();
});

test("the number of units said to settle a close call does settle it", () => {
  const a = times(30, (_, i) => Number(i < 3));
  const b = times(30, (_, i) => Number(i >= 3 && i < 9));
  const [{ unitsToSettle }] = rank(
    [
      { name: "a", scores: a },
      { name: "b", scores: b },
    ],
    "rate",
  ).pairs;
  const stream = randomStream("settle");
  const power = shareOf(600, () => paired(stream, unitsToSettle, 0.2, 0.1).winner === "b");
  expect(power).toBeGreaterThan(0.75);
  expect(power).toBeLessThan(0.9);
});

/** Invented people, each with a simulated twin that leans too high. */
const POPULATIONS = {
  "a twin that is often right": (draw) => {
    const real = Number(draw() < 0.45);
    return [real, draw() < 0.5 ? real : Number(draw() < 0.8)];
  },
  "a twin that knows nothing": (draw) => [Number(draw() < 0.6), Number(draw() < 0.95)],
  "a rare yes": (draw) => {
    const real = Number(draw() < 0.08);
    return [real, Number(draw() < 0.3 + 0.4 * real)];
  },
  "a scale of 1 to 7": (draw) => {
    const real = 1 + Math.floor(7 * draw() ** 0.7);
    return [real, Math.min(7, Math.round(real / 2 + 2 + 3 * draw()))];
  },
};

test.each(Object.keys(POPULATIONS))("50 real answers cover the human mean in 93% of draws: %s", (name) => {
  const stream = randomStream(name);
  const people = times(600, () => POPULATIONS[name](stream.fraction));
  const truth = mean(people.map(([real]) => real));
  const isRate = people.every(([real]) => real <= 1);
  const draws = times(1000, () => times(500, () => pick(people, stream)));
  const covered = draws.filter((panel) => {
    const simulated = panel.map(([, twin]) => twin);
    const real = panel.slice(0, 50).map(([own]) => own);
    return covers(
      correct({ real, simulated: simulated.slice(0, 50), others: simulated.slice(50) }, isRate).interval,
      truth,
    );
  });
  expect(covered.length).toBeGreaterThanOrEqual(930);
  expect(covered.length).toBeLessThan(990);
  if (isRate) expect(covers(wilson({ yes: draws[0].filter(([, twin]) => twin).length, of: 500 }), truth)).toBe(false);
});

test("the correction, worked by hand", () => {
  // The covariance is 2, the pooled variance 26/7 and n = N; the twins average 2 less than the others.
  const result = correct({ real: [1, 2, 3, 4], simulated: [3, 3, 6, 6], others: [5, 5, 8, 8] }, false);
  expect(result.weight).toBeCloseTo(2 / (2 * (26 / 7)));
  expect(result.estimate).toBeCloseTo(2.5 + 2 * result.weight);
});

test("a twin that points the wrong way, or has no others, is given no weight", () => {
  const real = [1, 0, 1, 0, 1];
  expect(correct({ real, simulated: [0, 1, 0, 1, 0], others: [1, 1, 1] }, true)).toMatchObject({ weight: 0 });
  expect(correct({ real, simulated: real, others: [] }, true).estimate).toBeCloseTo(0.6);
});

test.each([24, 60])("prices that bring in the same give a false winner in at most 5% of runs of %i units", (n) => {
  const stream = randomStream(`prices ${n}`);
  const decided = shareOf(2000, () => {
    const limits = times(n, stream.fraction);
    const sides = [3.5, 4.2].map((price) => ({
      name: `${price}`,
      price,
      scores: limits.map((x) => Number(x < 1.75 / price)),
    }));
    return rank(sides, "rate").winner;
  });
  expect(decided).toBeLessThanOrEqual(0.05);
  expect(decided).toBeGreaterThan(0);
});
