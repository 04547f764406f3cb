import { expect, test } from "vitest";
import { randomStream } from "../../../../src/analysis/random.ts";
import { parseDefinition } from "../../../../src/kinds/poll/definition.ts";
import { computeTally } from "../../../../src/kinds/poll/tally/tally.ts";
import { PANEL } from "../../../../src/kinds/poll/traits.ts";
import { headlineOf } from "../../../../src/kinds/poll/view/headline.ts";
import { definition, MOTIVES, poll, tallied } from "./poll.ts";

const variants = ["a.md", "b.md"];
const fields = {
  ...definition.answer.fields,
  mood: { type: "enum", values: ["calm", "cross"] },
  effort: { type: "integer" },
};
const counting = (tally, more = { variants }) => ({ ...more, change: { answer: { fields }, tally } });
const baseline = ({ i }) => ({ buys: i % 2 === 0, motive: MOTIVES[i % 3], mood: "calm", score: i, effort: i % 4 });
const changing = (change) => (job) => ({ ...baseline(job), ...(job.variant === 1 && change(job.i)) });

test.each([
  [{ counts: ["motive", "mood"] }, () => ({ mood: "cross" }), "mood"],
  [{ rate: "buys", counts: ["mood"] }, () => ({ mood: "cross" }), "mood"],
  [{ numbers: ["score", "effort"] }, (i) => ({ effort: 6 + (i % 3) }), "effort"],
  [{ primary: "motive", rate: "buys", counts: ["motive"] }, () => ({ buys: true }), "buys"],
])("a gap in a field that does not lead is in the headline: %j", (tally, change, field) => {
  const result = tallied(30, changing(change), counting(tally));
  expect(result.comparison.winner).toBeNull();
  expect(result.comparison.others).toMatchObject([{ field, pairs: [{ p: expect.closeTo(0, 2) }] }]);
  expect(headlineOf(result).join(" ")).toContain(`“${field}”`);
  expect(result.text).not.toContain("No gap");
  expect(result.text).toMatch(new RegExp(`other fields[\\s\\S]*${field}.* is higher`));
});

test("only a field that was singled out is spared the correction for the others", () => {
  const sweep = changing((i) => ({ mood: i < 6 ? "cross" : "calm" }));
  const p = (tally) => {
    const { comparison } = tallied(30, sweep, counting({ counts: ["mood", "motive"], ...tally }));
    return [comparison, ...comparison.others].find(({ field }) => field === "mood").pairs[0].p;
  };
  expect(p({ primary: "mood" })).toBeCloseTo(1 / 32);
  expect(p({})).toBeCloseTo(4 / 32);
  expect(p({ primary: "motive" })).toBeCloseTo(4 / 32);
});

test("identical variants show a false gap on any of several numbers in about 1 run in 20", () => {
  const stream = randomStream("no gap");
  const names = ["w", "x", "y", "z"];
  const answer = { fields: Object.fromEntries(names.map((name) => [name, { type: "integer" }])) };
  const noise = () => Object.fromEntries(names.map((name) => [name, stream.below(9)]));
  const falseGaps = Array.from({ length: 600 }, () => {
    const { study, state } = poll(20, noise, { variants, change: { answer, tally: { numbers: names } } });
    const { comparison } = computeTally(study, state, PANEL);
    return [comparison, ...comparison.others].some(({ pairs }) => pairs[0].verdict !== "too-close");
  }).filter(Boolean).length;
  expect(falseGaps).toBeGreaterThan(0);
  expect(falseGaps / 600).toBeLessThan(0.07);
});

test("two tied leaders do not hide that they beat a third", () => {
  const result = tallied(20, ({ variant }) => ({ buys: variant < 2 }), { variants: [...variants, "c.md"] });
  expect(headlineOf(result).join(" ")).toMatch(/^Too close to call.*“a\.md” is higher than “c\.md”/);
  expect(result.text).not.toContain("No gap");
});

test("a win does not hide a gap on another field", () => {
  const reply = ({ variant }) => ({ buys: variant === 1, mood: variant ? "cross" : "calm" });
  const result = tallied(20, reply, counting({ rate: "buys", counts: ["mood"] }));
  expect(headlineOf(result).join(" ")).toMatch(/^“b\.md” wins.*a clear gap on “mood”/);
});

test("a ladder's other fields are tested too", () => {
  const ladder = { variants: ["4", "8"], ladder: { context: "price", values: [4, 8] } };
  const reply = ({ i, variant }) => ({ buys: i < (variant ? 10 : 20), mood: variant ? "cross" : "calm" });
  const result = tallied(20, reply, counting({ rate: "buys", counts: ["mood"] }, ladder));
  expect(headlineOf(result).join(" ")).toMatch(/^Too close to call on price.*a clear gap on “mood”/);
  expect(result.text).not.toContain("No gap");
});

test("the primary field leads a run without variants", () => {
  const result = tallied(9, baseline, counting({ primary: "score", rate: "buys", numbers: ["score"] }, {}));
  expect(headlineOf(result)).toEqual(["Among 9 simulated respondents, the median answer to “score” is 4."]);
});

test("a primary field that is not counted is refused", () => {
  const text = JSON.stringify({ ...definition, tally: { rate: "buys", primary: "score" } });
  expect(() => parseDefinition({ name: "study.json", text })).toThrow(/primary.*"score", which is not counted/);
});
