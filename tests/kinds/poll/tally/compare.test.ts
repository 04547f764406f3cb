import fc from "fast-check";
import { expect, test } from "vitest";
import { INVALID_TWICE, tallied } from "./poll.ts";

const two = { variants: ["a.md", "b.md"] };
const three = { variants: ["a.md", "b.md", "c.md"] };
const firstFew =
  (yeses) =>
  ({ i, variant }) => ({ buys: i < yeses[variant], why: `Words ${i} on ${variant}` });

test("15, 18 and 21 of 30 is too close to call", () => {
  const { comparison, variants, rate, text } = tallied(30, firstFew([15, 18, 21]), three);
  expect(variants.map((variant) => variant.rate.all.yes)).toEqual([15, 18, 21]);
  expect(rate.all).toMatchObject({ yes: 15, of: 30 });
  expect(comparison.pairs.map(({ verdict }) => verdict)).toEqual(["too-close", "too-close", "too-close"]);
  expect(comparison.pairs[1]).toMatchObject({ a: "a.md", b: "c.md", n: 30, difference: 0.2 });
  expect(comparison.pairs[1].p).toBeCloseTo(3 / 32);
  expect(text).toMatch(
    /Too close to call between “c\.md” and “b\.md”.*about \d+ simulated respondents would settle it/,
  );
  expect(text).toContain("go by p");
  expect(text).not.toMatch(/wins|is higher/);
});

test("a winner, with who switched and why", () => {
  const { comparison, text } = tallied(30, firstFew([20, 8]), two);
  expect(comparison).toMatchObject({ winner: "a.md", pairs: [{ verdict: "a", difference: -0.4, forA: 12, forB: 0 }] });
  expect(comparison.pairs[0].interval[1]).toBeLessThan(0);
  expect(text).toContain("“a.md” wins: 20 of 30 (67%) said yes to “buys”, against 8 of 30 (27%) for “b.md”.");
  expect(text).toContain("The lead of “a.md” over “b.md” could be from 20 to 55 points (95% range).\n");
  expect(text).toContain("R009 said yes to “a.md” (“Words 8 on 0”) and no to “b.md” (“Words 8 on 1”).");
  expect(text).toMatch(/By group[\s\S]*city \(small base\) +15 +15 of 15 \(100.0%\) +8 of 15/);
});

test("a winner is set against the runner-up, even where a lower rival is less surely beaten", () => {
  const yes = [(i) => i >= 10, (i) => i >= 30, (i) => i < 10 || i >= 45];
  const { comparison, text } = tallied(100, ({ i, variant }) => ({ buys: yes[variant](i) }), three);
  expect(comparison.pairs[1].p).toBeGreaterThan(comparison.pairs[0].p);
  expect(text).toContain("against 70 of 100 (70%) for its closest rival, “b.md”.");
});

test("beating one rival of two is no win", () => {
  const { comparison, text } = tallied(30, firstFew([2, 20, 21]), three);
  expect(comparison.pairs.map(({ verdict }) => verdict)).toEqual(["b", "b", "too-close"]);
  expect(comparison.winner).toBeNull();
  expect(text).toContain("Too close to call between “c.md” and “b.md”");
});

test("only complete pairs count, and the dropped are named", () => {
  const { comparison, units, text } = tallied(
    10,
    ({ i, variant }) => (i < 2 && variant ? INVALID_TWICE : { buys: i < 5 }),
    two,
  );
  expect(comparison).toMatchObject({ dropped: ["R001", "R002"], pairs: [{ n: 8, difference: 0, p: 1 }] });
  expect(units.skipped[0]).toEqual({ unit: "R001", reason: "b.md: Not JSON." });
  expect(text).toContain("Dropped (2): R001, R002.");
});

test("without a rate, the first number is compared", () => {
  const change = { tally: { numbers: ["score"] } };
  const { comparison } = tallied(4, ({ i, variant }) => ({ score: 5 + variant * [1, 2, 2, 3][i] }), { ...two, change });
  expect(comparison).toMatchObject({ measure: "mean", winner: "b.md", pairs: [{ difference: 2 }] });
  expect(comparison.pairs[0].interval[0]).toBeCloseTo(2 - 3.182446 * Math.sqrt(1 / 6), 5);
  const constant = tallied(4, ({ i, variant }) => ({ score: i / 10 + variant * 0.2 }), { ...two, change });
  expect(constant.comparison.pairs[0]).toMatchObject({ interval: null, verdict: "too-close", unitsToSettle: 6 });
  expect(constant.text).toContain("no variation");
});

const onlyEnum = { ...two, change: { tally: { counts: ["motive"], groupBy: ["segment"] } } };

test("with only an enum, each option's share is tested, and no variant wins", () => {
  const reply = ({ i, variant }) => {
    if (variant === 0) return { motive: i < 12 ? "cost" : "trust" };
    return { motive: i < 9 ? "time" : "trust" };
  };
  const { comparison, text } = tallied(30, reply, onlyEnum);
  expect(comparison.winner).toBeNull();
  expect(comparison.pairs).toMatchObject([
    { option: "cost", verdict: "a", p: expect.closeTo((3 * 2) / 2 ** 12, 9) },
    { option: "time", verdict: "b", p: expect.closeTo((2 * 2) / 2 ** 9, 9) },
    { option: "trust", verdict: "too-close", p: expect.closeTo(2 / 2 ** 3, 9) },
  ]);
  expect(text).toContain("“a.md” is higher than “b.md”: 12 of 30 (40%) said “cost” to “motive”, against 0 of 30 (0%).");
  expect(text).toContain("R001 said “cost” to “a.md” and “time” to “b.md”.");
  expect(text).not.toContain("wins");
});

test("a gap in one option that only passes without Holm's correction is too close to call", () => {
  const { comparison, text } = tallied(
    30,
    ({ i, variant }) => ({ motive: variant && i < 6 ? "time" : "cost" }),
    onlyEnum,
  );
  expect(comparison.pairs[0].unadjustedP).toBeLessThan(0.05);
  expect(comparison.pairs[0].verdict).toBe("too-close");
  expect(text).toMatch(/Too close to call between “a\.md” and “b\.md”: 30 of 30 .* against 24 of 30 .* said “cost”/);
  expect(text).toMatch(/from 5 to 37 points .* cannot rule out chance/);
});

test("whatever the answers, the words follow the test", () => {
  const chances = fc.array(fc.nat(10), { minLength: 2, maxLength: 4 });
  const draws = fc.array(fc.nat(11), { minLength: 120, maxLength: 120 });
  fc.assert(
    fc.property(chances, draws, fc.integer({ min: 1, max: 30 }), (levels, drawn, n) => {
      const variants = levels.map((_, k) => `v${k}`);
      const reply = ({ i, variant }) =>
        drawn[4 * i + variant] > 10 ? "fault" : { buys: drawn[4 * i + variant] < levels[variant] };
      const { comparison, text } = tallied(n, reply, { variants });
      const wins = (name) => comparison.pairs.filter((pair) => pair[pair.verdict] === name).length;
      const winner = variants.find((name) => wins(name) === variants.length - 1) ?? null;
      expect(comparison.winner).toBe(winner);
      for (const { p, verdict } of comparison.pairs) expect(verdict === "too-close").toBe(p > 0.05);
      expect(text.split("\n")[5].replace(/^Unfinished.*?: /, "")).toMatch(
        winner ? `“${winner}” wins` : /^(Too close to call|No result yet)/,
      );
      expect(text).not.toMatch(/NaN|undefined|Infinity/);
    }),
  );
});

test("repeats measure noise, and are never more units", () => {
  const reply = ({ i, repeat }) => (i === 9 && repeat < 2 ? "timed out" : { buys: i < 2 ? repeat > 0 : i > 4 });
  const { rate, noise, units, text } = tallied(10, reply, { repeat: 3 });
  expect(rate.all).toMatchObject({ yes: 5, of: 10 });
  expect(units.valid).toBe(10);
  expect(noise.fields.buys).toMatchObject({ changed: 2, of: 9 });
  expect(noise.fields.buys.rate).toBeCloseTo((2 * (2 / 3)) / 9);
  expect(text).toMatch(/buys +2 of 9/);
  expect(tallied(4, firstFew([0, 4]), { ...two, repeat: 5 }).comparison.pairs[0]).toMatchObject({
    n: 4,
    verdict: "too-close",
  });
});

const ladder = { variants: ["3.50", "4.20", "5.00"], ladder: { context: "price", values: [3.5, 4.2, 5] } };

test("a ladder gives demand and revenue, and names who accepts a higher price only", () => {
  const tally = tallied(20, (job) => (job.i === 19 ? { buys: job.variant === 2 } : firstFew([16, 15, 4])(job)), ladder);
  expect(tally.ladder.rungs.map(({ demand, revenue }) => [demand.yes, revenue])).toEqual([
    [16, 2.8],
    [15, 3.15],
    [5, 1.25],
  ]);
  expect(tally.ladder.inconsistent).toEqual([{ unit: "R020", refused: "3.50", accepted: "5.00" }]);
  expect(tally.text).toContain("Too close to call on price, between 4.20 and 3.50");
  expect(tally.text).not.toContain("wins");
  expect(tallied(200, firstFew([160, 155, 40]), ladder).text).toContain(
    "The price that brings in most is 4.20: 3.26 for each person asked, against 2.80 at 3.50. At 4.20, 78% said yes",
  );
  expect(tallied(200, firstFew([160, 158, 156]), ladder).text).toMatch(
    /brings in most is 5.00.*No higher price was tried/,
  );
});
