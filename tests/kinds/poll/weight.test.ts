import { expect, test } from "vitest";
import { dealPopulation } from "../../../src/kinds/poll/deal/population.ts";
import { PITCH, POPULATION, populationProject, variants } from "./panel.ts";

const table = (weights, delimiter = ",") =>
  [["name", "Weight"], ...weights.map((weight, i) => [`p${i}`, weight])].map((row) => row.join(delimiter)).join("\n");
const deal = (text, n, seed = 1, columns = ["name"]) =>
  dealPopulation({ name: "people.csv", text }, { columns, weight: "weight", n, seed, idPrefix: "B" });
const counts = (cards, people) =>
  Array.from({ length: people }, (_, i) => cards.filter(({ name }) => name === `p${i}`).length);

test.each([
  [[9, 1, 7, 2, 8, 3], 3],
  [[9, 1, 7, 2, 8, 3], 5],
  [[500, 1, 30, 4, 80, 11], 4],
])("the weights %j get their part of %i cards, rounded down or up", (weights, n) => {
  const seeds = 1500;
  const total = weights.reduce((a, b) => a + b);
  const dealt = Array.from({ length: seeds }, (_, seed) => counts(deal(table(weights), n, seed).cards, 6));
  for (const [i, weight] of weights.entries()) {
    const part = (n * weight) / total;
    expect(dealt.every((own) => Math.abs(own[i] - part) < 1)).toBe(true);
    expect(Math.abs(dealt.reduce((sum, own) => sum + own[i], 0) / seeds - part)).toBeLessThan(0.04);
  }
});

test.each([
  [",", ["1.5", "0", "0.5", "3"]],
  [",", ["1.500", "0.000", "0.500", "3.000"]],
  [";", ["1,500", "0", "0,500", "3"]],
  [",", ['"1,5"', "0", '"0,5"', "3"]],
  [",", ['"$1,500.00"', "$0", "$500.00", '"$3,000.00"']],
  [";", ["1.500,00 €", "0,00 €", "500,00 €", "3.000,00 €"]],
  ["\t", ["0.75e308", "0", "0.25E+308", "1.5e308"]],
])("with %j between cells, %j are read alike", (delimiter, weights) => {
  const { cards, notes } = deal(table(weights, delimiter), 10);
  expect(counts(cards, 4)).toEqual([3, 0, 1, 6]);
  expect(notes.join()).toMatch(/left out row 3 .*10 cards come from 3 people/);
});

test("every weight that cannot be read is named by its row", () => {
  const bad = () => deal(table(["2", "", "-1", "heavy", '"1,250"', "7"]), 2);
  for (const problem of [/row 3: .* is blank/, /row 4: .* 0 or more/, /row 5: .* plain number/, /row 6: .* may mean/])
    expect(bad).toThrow(problem);
  expect(() => deal(table([0, 0]), 1)).toThrow(/0 in every row/);
  expect(() => deal(table([1, 2]), 1, 1, ["name", "WEIGHT"])).toThrow(/never sent/);
});

const WEIGHTED = [...POPULATION, "--weight", "w", "--n", 10];

async function weightedProject() {
  const project = await populationProject();
  const rows = ["city,150,6.0625", "country,10,1.0625", "country,20,1.0625", "city,30,1.0625", "city,40,1.0625"];
  project.write("people.csv", `segment,budget,w\n${rows.join("\n")}\n`);
  return project;
}

test("a weight reaches no model, and needs a population", async () => {
  const { run, provider, json, study, write, read } = await weightedProject();
  write("brief.md", `${read("brief.md")}\n{{card}}`);
  await run(WEIGHTED, PITCH);
  expect(provider.requests).toHaveLength(10);
  expect(JSON.stringify(provider.requests)).not.toContain(".0625");
  const { error } = await json("init", study, PITCH, "--profile", "profile.json", "--weight", "w", "--n", 2);
  expect(error.message).toContain("--population");
});

test("a person who is dealt several times answers once, counts for each card, and is one person", async () => {
  const { run, json, read, write } = await weightedProject();
  await run(WEIGHTED, PITCH);
  expect(await json("calibrate", "latest", "--sample", 10, "--out", "ask.csv")).toMatchObject({ people: 5, lines: 10 });
  const [header, ...lines] = read("ask.csv").trim().split(/\r?\n/);
  const heavy = lines.filter((line) => line.split(",")[1] === "2");
  const calibrate = (answers) => {
    const filled = lines.map((line) => line + (heavy.includes(line) ? (answers[heavy.indexOf(line)] ?? "") : "no"));
    write("ask.csv", [header, ...filled].join("\n"));
    return json("calibrate", "latest", "--real", "ask.csv");
  };
  const { calibration } = await calibrate(["", "yes"]);
  expect(calibration).toMatchObject({ real: 5, blank: 0, realOnly: { value: 0.6 } });
  // Ten different people would give about 0.3 to 0.85.
  expect(calibration.realOnly.interval[0]).toBeLessThan(0.15);
  expect((await calibrate(["no", "yes"])).error.message).toContain("same person");
});

test("a small panel keeps the list's mix in every column, and everyone is as likely to be dealt", () => {
  const lines = Array.from({ length: 60 }, (_, i) => [i % 2 ? "Pro" : "Free", "NSE"[i % 3], i < 15 ? "new" : "old"]);
  const text = [["plan", "region", "tenure"], ...lines].join("\n");
  const options = { columns: ["plan", "region", "tenure"], n: 12, idPrefix: "B" };
  const deals = Array.from({ length: 1000 }, (_, seed) =>
    dealPopulation({ name: "a.csv", text }, { ...options, seed }),
  );
  // Dealt by chance alone, each count would miss by 1.4 to 1.6 cards.
  for (const [field, value, part] of [
    ["plan", "Pro", 6],
    ["region", "N", 4],
    ["tenure", "new", 3],
  ]) {
    const squares = deals.map(({ cards }) => (cards.filter((card) => card[field] === value).length - part) ** 2);
    expect(Math.sqrt(squares.reduce((a, b) => a + b) / deals.length)).toBeLessThan(0.7);
  }
  expect(deals.every(({ rows }) => new Set(rows).size === 12)).toBe(true);
  for (const i of lines.keys())
    expect(Math.abs(deals.filter(({ rows }) => rows.includes(i + 2)).length - 200)).toBeLessThan(45);
});

test("a close call does not advise more cards than the list has people", async () => {
  const { run, read } = await populationProject(({ budget, pitch }) => ({
    buys: pitch === "freedom" ? budget < 102 : budget >= 100,
  }));
  const { path } = await run(POPULATION, variants("plain.md", "warm.md"), "--n", 200);
  expect(read(path)).toMatch(/would take about [\d,]+ simulated \w+, and your list has 200 people/);
});
