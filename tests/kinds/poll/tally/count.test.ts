import { expect, test } from "vitest";
import { definition, MOTIVES, tallied } from "./poll.ts";

const checks = ({ bias }) => bias.map(({ check }) => check);
const WHYS = [
  "Too dear for me",
  "My route is flat",
  "我已经有一辆了",
  "Nobody vouches for it",
  "Saves the morning bus",
  "Слишком далеко",
];
const varied = ({ i }) => ({ buys: i % 2 === 0, motive: MOTIVES[Math.floor(i / 3) % 3], why: WHYS[i % 6], score: i });

test("an invalid answer is never a no", () => {
  const { rate, units, text } = tallied(10, ({ i }) =>
    i < 6 ? { buys: true } : { problems: ['"buys" must be true or false.'] },
  );
  expect(rate.all).toMatchObject({ yes: 6, of: 6, rate: 1, bounds: [0.6, 1] });
  expect(units.skipped).toHaveLength(4);
  expect(text).toMatch(/^Simulated units are not people/);
  expect(text).toContain("6 of 6 simulated respondents (100%) said yes");
  expect(text).toContain('Still owed by R007, R008, R009, R010: "buys" must be true or false.');
});

test("timeouts leave bounds, and the silent segment is named", () => {
  const { rate, units, text } = tallied(30, ({ i }) => (i < 15 ? { buys: i < 12 } : "timed out"));
  expect(rate.all).toMatchObject({ yes: 12, of: 15, bounds: [12 / 30, 27 / 30] });
  expect(rate.groups.segment.country).toEqual({ yes: 0, of: 0, rate: null, bounds: [0, 1] });
  expect(units.bunched).toEqual([{ field: "segment", value: "country", skipped: 15, of: 15 }]);
  expect(text).toMatch(
    /bunch in “segment: country” \(15 of 15\)[\s\S]*country \(small base\) +0 +0 +n\/a[\s\S]*12 of 30.*27 of 30/,
  );
  expect(text).toContain("The groups are too small to compare");
});

test("skips that are spread evenly name no group", () => {
  expect(tallied(60, (job) => (job.i % 3 ? varied(job) : "timed out")).units.bunched).toEqual([]);
});

test("counts, quotes and numbers go by group, and a field left out counts for nothing", () => {
  const answers = [
    { buys: true, motive: "cost", why: " ", score: 1 },
    { why: "One", score: 4 },
    { buys: false, why: "Two" },
    { why: "Three", score: 10 },
  ];
  const { rate, counts, quotes, numbers } = tallied(4, ({ i }) => answers[i]);
  expect(rate.all).toMatchObject({ yes: 1, of: 2 });
  expect(counts.motive.groups.segment.city).toEqual({ cost: 1, time: 0, trust: 0 });
  expect(quotes.why.all).toEqual([
    { unit: "R002", text: "One" },
    { unit: "R003", text: "Two" },
  ]);
  expect(numbers.score.all).toEqual({ count: 3, median: 4, mean: 5, min: 1, max: 10 });
  expect(numbers.score.groups.segment.city.median).toBe(2.5);
});

test("a run with no answers claims nothing", () => {
  for (const setup of [
    {},
    { variants: ["a", "b"], repeat: 2 },
    { variants: ["1", "2"], ladder: { context: "price", values: [1, 2] } },
  ]) {
    const { text, bias } = tallied(4, () => undefined, setup);
    expect(text).toMatch(/no simulated respondent has/i);
    expect(text).not.toMatch(/NaN|undefined|null|\b0(\.0)?%/);
    expect(bias).toEqual([]);
  }
});

test("a group may have any name", () => {
  const names = ["__proto__", "constructor", ""];
  const { rate, text } = tallied(3, varied, { card: (i) => ({ segment: names[i] }) });
  expect(Object.keys(rate.groups.segment)).toEqual(names);
  expect(text).toMatch(
    /segment: \(blank\) \D+1 +1[\s\S]*segment: __proto__ \D+1 +1[\s\S]*segment: constructor \D+0 +1/,
  );
});

test("the layout stays short with thousands of groups and of reasons for a skip", () => {
  const { text, units } = tallied(6000, (job) => (job.i % 2 ? varied(job) : `fault ${job.i}`), {
    card: (i) => ({ segment: i % 1999 }),
  });
  expect(units.skipped).toHaveLength(3000);
  expect(text.split("\n").length).toBeLessThan(130);
  expect(text).toContain("Segment has 1999 values");
});

test("a jury shows each lens and whole answer, and has no interval", () => {
  const change = { kind: "jury", answer: { fields: { ...definition.answer.fields, fixes: { type: "list" } } } };
  const reply = ({ i }) => (i ? undefined : { buys: false, why: "Vague", fixes: ["Name a price", "Cut a line"] });
  const { rate, text } = tallied(2, reply, { change, card: (i) => ({ lens: ["money", "law"][i] }) });
  expect(rate.all.interval).toBeUndefined();
  expect(text).toContain("R001: money\n- buys: no\n- why: Vague\n- fixes: Name a price\n- fixes: Cut a line");
  expect(text).toContain("R002: law\nNo valid answer.");
  expect(text).not.toMatch(/interval|range/);
});

test("a varied panel fires no bias check", () => expect(checks(tallied(30, varied))).toEqual([]));

test("a template that ignores the card is flagged", () => {
  const tally = tallied(30, varied, { template: "You are {{unit.id}}. {{context.pitch}}" });
  expect(checks(tally)).toEqual(["card-ignored"]);
  expect(tally.text).toContain("The panel is not varied");
});

test.each([
  ["the same", () => "It is too dear."],
  [
    "nearly the same",
    (i) => `As a rider aged ${20 + i}, I find the offer fair and the shop ${["near", "close"][i % 2]} to my home.`,
  ],
])("reasons that are %s are flagged", (_, why) => {
  expect(checks(tallied(30, (job) => ({ ...varied(job), why: why(job.i) })))).toEqual(["near-identical"]);
});

test("reasons that are the same on a later version only are flagged, with that version", () => {
  const same = (job) => ({ ...varied(job), ...(job.variant === 1 && { why: "It is too dear." }) });
  const { bias } = tallied(30, same, { variants: ["a.md", "b.md"] });
  expect(bias).toMatchObject([{ check: "near-identical", text: expect.stringContaining('why on "b.md"') }]);
});

test("a unanimous answer is flagged", () => {
  expect(tallied(30, (job) => ({ ...varied(job), buys: true })).bias).toMatchObject([
    { check: "unanimous", field: "buys" },
  ]);
});

test("a model that picks the first option favours none, and is flagged", () => {
  const tally = tallied(30, (job) => ({ ...varied(job), motive: job.options[0] }));
  expect(tally.counts.motive.all).toEqual({ cost: 10, time: 10, trust: 10 });
  expect(tally.positions.motive).toEqual([30, 0, 0]);
  expect(checks(tally)).toEqual(["position"]);
  expect(tally.text).toContain("30 of 30 units chose the motive option listed first");
});

test("a true favourite is no position effect", () => {
  expect(checks(tallied(30, (job) => ({ ...varied(job), motive: job.i < 24 ? "cost" : "time" })))).toEqual([]);
});

test("each model's result is shown, and a warning only where they disagree", () => {
  const run = (change) =>
    tallied(60, (job) => ({
      model: job.i % 4 < 2 ? "one" : "two",
      answer: { ...varied(job), ...change(job.i % 4 < 2) },
    }));
  const agreeing = run(() => ({}));
  expect(agreeing.models.map(({ model, rate }) => [model, rate.all.yes])).toEqual([
    ["test, one", 15],
    ["test, two", 15],
  ]);
  expect(checks(agreeing)).toEqual([]);
  const disagreeing = run((isOne) => ({ buys: isOne }));
  expect(checks(disagreeing)).toEqual(["models-disagree"]);
  expect(disagreeing.text).toContain("disagree on buys: 30 of 30 from test, one, but 0 of 30 from test, two");
  expect(run((isOne) => (isOne ? { score: 500 } : {})).text).toContain("disagree on score: a mean of 500");
});
