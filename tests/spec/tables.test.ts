import { expect, test } from "vitest";
import { dealPopulation } from "../../src/kinds/poll/deal/population.ts";
import { parsePopulation } from "../../src/spec/population.ts";
import { parseUnits } from "../../src/spec/units.ts";

const deal = (text, { columns = ["age", "spend", "member"], n = 3, seed = 1 } = {}) =>
  dealPopulation({ name: "people.csv", text }, { columns, n, seed, idPrefix: "P" });
const CLEAN = "name,age,spend,member\nAna,31,4.5,true\nBo,45,12,false\nCy,27,0.25,true\n";

test("whole rows are dealt once each, with only the chosen columns", () => {
  const { cards, rows } = deal(CLEAN);
  const people = { 2: [31, 4.5, true], 3: [45, 12, false], 4: [27, 0.25, true] };
  expect(rows.toSorted()).toEqual([2, 3, 4]);
  expect(cards).toEqual(
    rows.map((row, i) => ({ id: `P00${i + 1}`, age: people[row][0], spend: people[row][1], member: people[row][2] })),
  );
});

test("the seed picks the people", () => {
  const text = `age\n${Array.from({ length: 50 }, (_, i) => i).join("\n")}`;
  const rows = (n, seed) => deal(text, { columns: ["age"], n, seed }).rows;
  expect(rows(10, 1)).toEqual(rows(10, 1));
  expect(rows(10, 2)).not.toEqual(rows(10, 1));
});

test.each(
  Object.entries({
    "semicolons and decimal commas": "name;age;spend;member\nAna;31;4,5;true\nBo;45;12;false\nCy;27;0,25;true\n",
    "tabs and an empty cell": "name\tage\tspend\tmember\n\t31\t4.5\ttrue\nBo\t45\t12\tfalse\nCy\t27\t0.25\ttrue\n",
    "a BOM, CRLF and a sep line": `\uFEFFsep=,\r\n${CLEAN.replaceAll("\n", "\r\n")}`,
    "a title and blank rows": `Members, by age\n\n${CLEAN.replace("\nBo", "\n,,,\n\nBo")}\n\n`,
    "a title of two lines in one cell, and CRLF": `"Members,\nby age"\n\n${CLEAN}`.replaceAll("\n", "\r\n"),
    "a title, and CR alone": `Members\n\n${CLEAN}`.replaceAll("\n", "\r"),
    "header case and spaces": CLEAN.replace("name,age,spend,member", "Name, AGE , Spend,Member"),
    "a row of units and a total": `${CLEAN.replace("\nAna", "\n,(years),(EUR),\nAna")}Total,103,16.75,\n`,
    "yes and no": CLEAN.replaceAll("true", "Yes").replace("false", "NO"),
    "quoted cells": CLEAN.replace(/[^,\n]+/g, '"$&"').replaceAll(",", ", "),
    "a repeated header": CLEAN.replace("\nBo", "\nname,age,spend,member\nBo"),
  }),
)("a population with %s reads as a clean one", (_, text) => expect(deal(text).cards).toEqual(deal(CLEAN).cards));

test("row numbers are a spreadsheet's, whatever lies above or spans lines", () => {
  const text = 'sep=;\nMembers\n\nnote;age\n"two\nlines";31\n;\nx;45\n';
  expect(deal(text, { columns: ["age"], n: 2 }).rows.toSorted()).toEqual([4, 6]);
});

test("a lone column keeps its decimal commas", () => {
  expect(deal("spend\n4,75\n", { columns: ["spend"], n: 1 }).cards).toEqual([{ id: "P001", spend: 4.75 }]);
});

test("a point beside decimal commas is not taken for one", () => {
  const { cards } = deal("spend\n1.234\n4,5\n", { columns: ["spend"], n: 2 });
  expect(cards.map(({ spend }) => spend).sort()).toEqual(["1.234", "4,5"]);
});

test("what a number would change stays as written", () => {
  const [card] = deal('Zip Code,pay,version\n01234,"1,200",1.10\n', {
    columns: ["Zip code", "pay", "version"],
    n: 1,
  }).cards;
  expect(card).toEqual({ id: "P001", zip_code: "01234", pay: "1,200", version: "1.10" });
});

test.each([
  [CLEAN, { n: 4 }, /holds 3 people, too few for a panel of 4/],
  [CLEAN, { columns: ["age", "spent"] }, /no column "spent". Did you mean "spend"/],
  [CLEAN, { columns: [] }, /needs --columns/],
  [CLEAN.replace("name", "id"), { columns: ["age", "Age", "ID"] }, /"Age" twice[\s\S]*"ID", which Moot keeps/],
  [CLEAN.replace("name", "age"), {}, /2 columns named "age"/],
  [CLEAN.replace("4.5", "4,5"), {}, /row 2 has more cells/],
  [CLEAN.replace("Bo", '"Bo'), {}, /row 3 is not valid CSV/],
  [`${CLEAN}Exported in May,,,`, { columns: ["name"] }, /row 5 holds only "Exported in May"/],
  ["", {}, /is empty/],
])("a population is refused with its cause (%#)", (text, options, message) => {
  expect(() => deal(text, options)).toThrow(message);
});

const json = (units) => ({ name: "units.json", text: JSON.stringify({ schemaVersion: 1, units }) });

test("units read the same from JSON, YAML and CSV", () => {
  const units = [
    { id: "api", scope: ["docs/api", "docs/api.json"], page_title: "The API", words: 300 },
    { id: "faq", scope: ["docs/faq"], page_title: "Questions", words: 120 },
  ];
  const yaml = `schemaVersion: 1\nunits:\n- ${JSON.stringify(units[0])}\n- { id: faq, scope: docs/faq, page_title: Questions, words: 120 }`;
  const csv = "Pages\nID;Scope;Page Title;Words\napi;docs/api, docs/api.json;The API;300\nfaq;docs/faq;Questions;120";
  const sources = [json(units), { name: "u.yml", text: yaml }, { name: "u.csv", text: csv }];
  for (const source of sources)
    expect([parseUnits(source).cards, parseUnits({ ...source, name: "stdin" }).cards]).toEqual([units, units]);
});

test("bad units get all their problems at once", () => {
  const source = json([
    { id: "Home", scope: "../site" },
    { id: "a", scope: "site", tags: ["x"] },
    { id: "a", scope: ["SITE/about", ".git/hooks"], "page title": "x" },
    { id: "b" },
  ]);
  for (const problem of [
    /units\[0\]\.id must be 1 to 64 lowercase/,
    /units\[0\]\.scope must have no empty/,
    /units\[1\]\.tags must be text, a number/,
    /units\[2\]\.id repeats "a"/,
    /"SITE\/about" overlaps "site" of unit "a"/,
    /must stay out of \.git/,
    /page title must be a name/,
    /units\[3\]\.scope must be a path/,
  ])
    expect(() => parseUnits(source)).toThrow(problem);
  expect(() => parseUnits({ name: "u.csv", text: "id,scope\n\na,site\nb,site/x\n" })).toThrow(
    /u\.csv: row 4: scope "site\/x" overlaps/,
  );
});

test("a population's values that differ only in letter case are one group", () => {
  const { columns } = parsePopulation({ name: "p.csv", text: "town\nKöln\nBonn\nköln\n" }, ["town"]);
  expect(columns[0].values).toEqual(["Köln", "Bonn", "Köln"]);
});
