import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { dealProfile } from "../../../src/kinds/poll/deal/profile.ts";
import { parseProfile } from "../../../src/spec/profile.ts";
import { repository } from "../../support/project.ts";

const preset = (name) =>
  parseProfile({ name: "p.yml", text: fs.readFileSync(path.join(repository, "presets", name, "profile.yml"), "utf8") });
const deal = (profile, n, seed = 1) => dealProfile(profile, { n, seed, idPrefix: "B" });
const deals = (profile, n, seeds) => Array.from({ length: seeds }, (_, seed) => deal(profile, n, seed));
const holding = (cards, traits) =>
  cards.filter((card) => Object.entries(traits).every(([name, values]) => [values].flat().includes(card[name])));
const shareOf = (cards, traits, among = {}) =>
  holding(holding(cards, among), traits).length / holding(cards, among).length;
const valuesOf = ({ dimensions }) =>
  dimensions.flatMap(({ name, values }) => values.map(({ value, share }) => [{ [name]: value }, share]));

const adults = preset("buyer-panel");

test("12 US adults are within one card of every share, and meet it on average", () => {
  const panels = deals(adults, 12, 300);
  for (const [trait, share] of valuesOf(adults)) {
    const misses = panels.map((cards) => Math.abs(holding(cards, trait).length - 12 * share));
    expect(Math.max(...misses)).toBeLessThan(1);
    expect(Math.abs(shareOf(panels.flat(), trait) - share)).toBeLessThan(0.01);
  }
});

test("work follows age, and income follows education and work", () => {
  const cards = deal(adults, 5000);
  const poor = { household_income: "under $40k" };
  expect(shareOf(cards, { work: "retired" }, { age: "70+" })).toBeCloseTo(0.88, 1);
  expect(shareOf(cards, poor, { education: "no diploma" })).toBeGreaterThan(0.45);
  expect(shareOf(cards, poor, { education: "graduate degree" })).toBeLessThan(0.08);
  expect(shareOf(cards, poor, { work: "unemployed" })).toBeGreaterThan(2 * shareOf(cards, poor, { work: "full time" }));
});

test.each([
  [
    "buyer-panel",
    [
      { age: ["18-24", "25-34", "35-44"], work: "retired" },
      { age: "18-24", education: "graduate degree" },
      { age: "70+", work: "student" },
    ],
  ],
  [
    "b2b-buyer",
    [
      { company: "under 20 staff", role: "department head" },
      { company: "under 20 staff", needs_approval_from: ["finance", "procurement"] },
      { role: "executive", needs_approval_from: "their manager" },
    ],
  ],
])("%s deals no impossible person at any size", (name, impossible) => {
  const profile = preset(name);
  const cards = [1, 2, 3, 5, 12, 200].flatMap((n) => deals(profile, n, 60).flat());
  for (const traits of impossible) expect(holding(cards, traits)).toEqual([]);
});

const halves = (name, values) => ({ name, values: values.map((value) => ({ value, share: 0.5 })) });
const withCases = (cases, more = {}) => {
  const dimensions = [halves("age", ["young", "old"]), { ...halves("work", ["job", "retired"]), cases }];
  return parseProfile({ name: "p.json", text: JSON.stringify({ schemaVersion: 1, dimensions, ...more }) });
};

test("the quotas hold whatever the weights add up to, and cards that fit no case take what is left", () => {
  const cards = deal(withCases([{ when: { age: "young" }, weights: [7, 0] }]), 100);
  expect(holding(cards, { age: "young", work: "job" })).toHaveLength(50);
  expect(holding(cards, { age: "old", work: "retired" })).toHaveLength(50);
});

test("cases that leave no room for a share are refused", () => {
  expect(() => deal(withCases([{ when: {}, weights: [1, 0] }]), 12)).toThrow(/"retired" on too few cards/);
});

test("bad cases get all their problems at once", () => {
  const cases = [
    { when: { age: "yung" }, weights: [1] },
    { when: { work: "job" }, weights: [0, 0] },
  ];
  for (const problem of [/Did you mean "young"/, /each value: 2, not 1/, /listed above/, /above 0/, /with exclude/])
    expect(() => withCases(cases, { exclude: [{ age: "young", work: "retired" }] })).toThrow(problem);
});
