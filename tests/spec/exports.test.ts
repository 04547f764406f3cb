import { strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import writeXlsxFile from "write-excel-file/node";
import { parseRealAnswers } from "../../src/kinds/poll/real-answers.ts";
import { calibrate } from "../../src/operations/calibrate.ts";
import { init } from "../../src/operations/init.ts";
import { run } from "../../src/operations/run.ts";
import { parsePopulation } from "../../src/spec/population.ts";
import { MIB } from "../../src/spec/source.ts";
import { parseUnits } from "../../src/spec/units.ts";
import { loadTable } from "../../src/store/documents.ts";
import { scratchProject } from "../support/project.ts";
import { panelInput, panelProject, scripted } from "../support/study.ts";

const read = (text, columns, name = "t.csv") => parsePopulation({ name, text }, columns);
const valuesOf = ({ columns }) => Object.fromEntries(columns.map(({ field, values }) => [field, values]));
const PEOPLE = "name,age,spend\nIda,30,10\nJon,41,25\nKim,53,8\n";

describe("only people are read, and the other rows are named", () => {
  test.each([
    [
      "question texts and import ids",
      'Q1,age\nWie heißen Sie,Ihr Alter\n"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"\nIda,30',
      "2-3",
    ],
    ["question texts above response ids", "ResponseId,age\nAntwort-ID,Ihr Alter\nR_1x,30", "row 2"],
    ["question texts under start dates", "StartDate,age\nStart Date,Your age\n2026-01-05,30", "row 2"],
    ["question texts alone", "Q1,age\nWho are you?,Age\nIda,30", "row 2"],
    ["the kinds of response", "Respondent ID,age\n,Open-Ended Response\n118,30", "row 2"],
    ["a title", "Members\nname,age\nIda,30", "row 1"],
    ["a blank row", "name,age\n\nIda,30", "row 2"],
    ["quoted blank rows", 'name,age\nIda,"30"\n"",""\n"",""\n', "3-4"],
    ["someone who left early", "number,name,age\n1,Ida,30\n2,Jon,\n3,,", "3-4"],
    ["a million formatted rows", `name,age\r\nIda,30\r\n${",\r\n".repeat(2 ** 20 - 2)}`, "3-1048576"],
  ])("%s", (_, text, rows) => {
    const population = read(text, ["age"]);
    expect(valuesOf(population)).toEqual({ age: [30] });
    expect(population.notes).toEqual([expect.stringContaining(rows)]);
  });

  test.each([
    "Average,41.3,14.3",
    "Summe,124,43",
    ",124,43",
    ",,43",
    ",41.33,",
    "Yhteensä,124,43",
    "Total,124,$43\nMean,41,$14\nMax,53,$25",
    "Max,53,25",
    "Min,30,8",
    "N,3,3",
    "Count,3,3",
    "SD,11.5,9.3",
    "Std. Deviation,12,9",
    "Min,30,8\nMax,53,25",
    "Total,124,43\nExported on Friday",
  ])("a closing %j", (closing) => {
    const { rows, notes } = read(PEOPLE + closing, ["age", "spend"]);
    expect(rows).toEqual([2, 3, 4]);
    expect(notes[0]).toMatch(/5.*total|total.*5/);
  });

  test.each([
    ["a person named Max", `${PEOPLE}Max,28,12`, 4],
    ["a Max who gives the top mark", "name,age\nIda,5\nJon,5\nKim,5\nLea,2\nMo,3\nMax,5", 6],
    ["a Max who is as young as the youngest", `${PEOPLE}Max,30,8`, 4],
    ["a third person whose figures are sums", "name,age,pets\nIda,19,2\nJon,23,3\nKim,42,5", 3],
    ["a person of average age", "name,age\nIda,30\nJon,50\n,40", 3],
    ["a figure that is the sum by chance", "name,age\nIda,20\nJon,22\nKim,42", 3],
    ["a last value of Average", "income,age\nAverage,30\nHigh,41\nAverage,53", 3],
    ["ticks that repeat their header", "Wash,Loan,age\nWash,Loan,30\n,Loan,41", 2],
  ])("%s stays", (_, text, people) => {
    const { rows, notes } = read(text, ["age"]);
    expect([rows.length, notes]).toEqual([people, []]);
  });
});

test("an option under a question is a column of its own", () => {
  const text = "Respondent ID,Age,What do you ride?,\n,Response,Road bike,Tandem\n7,30,,Tandem\n";
  expect(valuesOf(read(text, ["Age", "What do you ride? - Tandem"]))).toEqual({
    age: [30],
    "what_do_you_ride_-_tandem": ["Tandem"],
  });
  expect(() => read(text, ["What do you ride?"])).toThrow("What do you ride? - Road bike");
});

test("a whole question can be chosen, with its number and its commas", () => {
  const stem = "Thinking of the last twelve months, how happy were you with each of these parts of the service?";
  const headers = ["3. Your age", `${stem} [Price]`, `${stem} [Speed]`];
  const text = `${headers.map((header) => `"${header}"`)}\n30,Very,Hardly\n`;
  const population = read(text, headers.join(",").split(/, ?/));
  expect(population.columns).toEqual([
    { field: "q3_your_age", values: [30] },
    { field: expect.stringMatching(/^thinking\w{1,50}price$/), values: ["Very"] },
    { field: expect.stringMatching(/^thinking\w{1,50}speed$/), values: ["Hardly"] },
  ]);
  expect(population.notes).toHaveLength(3);
});

test("headers that differ only in punctuation are told apart", () => {
  expect(valuesOf(read("Q1_1,Q11\na,b", ["Q11", "Q1_1"]))).toEqual({ q11: ["b"], q1_1: ["a"] });
});

test.each([
  ["t.csv", 'n,pick\n1,"3,1"\n2,2\n', ["3,1", "2"]],
  ["t.csv", "n;pick\n1;1,3\n2;2\n", ["1,3", "2"]],
  ["t.tsv", "n\tpick\n1\t1,3\n2\t2,12\n", ["1,3", "2,12"]],
  ["t.json", '[{"pick": "3,1"}, {"pick": [2, 4]}]', ["3,1", "2, 4"]],
  ["t.csv", "n;pick\n1;1,3\n2;0,5\n", [1.3, 0.5]],
])("a comma is decimal only where it cannot list options: %s %j", (name, text, pick) => {
  expect(valuesOf(read(text, ["pick"], name))).toEqual({ pick });
});

test("ticked options are no answer to a whole number", () => {
  const source = { name: "t.csv", text: 'n,x\n1,"1,3"' };
  expect(() => parseRealAnswers(source, "x", { type: "integer" })).toThrow("row 2");
});

describe("cells that may have shifted are refused with their row", () => {
  const stray = 'mail,note,age\na@x,ok,30\nb@x,"Too long,41\nc@x,ok,53\nd@x,a 12" tyre,28\n';
  test.each([
    ["a stray quote", stray],
    ["a stray quote among tabs", stray.replaceAll(",", "\t")],
    ["a stray quote among spaced cells", stray.replaceAll(",", ", ")],
    ["a stray quote that the next row closes", 'mail,note\na@x,ok\nb@x,"Too long\nc@x,about 12"\n'],
    ["a stray quote that its own row closes", 'note\tmail\tsize\nok\ta@x\t1\n"Too long\tb@x\t12"\n'],
    ["a missing cell", "mail,note,pay\na@x,ok,1\nb@x,90000\n"],
  ])("%s", (_, text) => expect(() => read(text, ["note"])).toThrow("row 3"));

  test("but a cell may hold lines of prose", () => {
    const note = "Good, mostly.\nThe lid, though, leaks.";
    expect(valuesOf(read(`mail,note\na@x,"${note}"\n`, ["note"]))).toEqual({ note: [note] });
  });
});

describe("JSON", () => {
  const records = [
    { age: 30, home: { town: "Ulm" }, likes: ["tea", "jam"] },
    { home: { town: "Bern" }, age: null, mail: "x" },
  ];
  const lines = records.map((record) => JSON.stringify(record)).join("\r\n");
  test.each([
    ["t.json", JSON.stringify(records, null, 2)],
    ["t.json", JSON.stringify({ count: 2, tags: ["a"], people: records })],
    ["t.jsonl", lines],
    ["t.json", lines],
    ["stdin", lines],
    ["stdin", JSON.stringify(records)],
  ])("is a table in %s (%#)", (name, text) => {
    expect(valuesOf(read(text, ["age", "home.town", "likes"], name))).toEqual({
      age: [30, ""],
      home_town: ["Ulm", "Bern"],
      likes: ["tea, jam", ""],
    });
  });

  test("keeps a long number whole", () => {
    expect(valuesOf(read('[{"n": 12345678901234567891}]', ["n"]))).toEqual({ n: ["12345678901234567891"] });
  });

  test.each([
    ["t.jsonl", '{"a": 1}\n\n{"a": \n', "t.jsonl:3"],
    ["t.json", '[{"a": NaN}]', "Write null"],
    ["t.json", '[{"a": 1}, 2]', "row 2"],
    ["t.json", '{"a": 1}', "no list"],
    ["t.json", '{"x": [{"a": 1}], "y": [{"a": 2}]}', "several lists"],
  ])("is refused with its cause: %s %j", (name, text, cause) => expect(() => read(text, ["a"], name)).toThrow(cause));
});

const workbook = (sheets) => writeXlsxFile(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }))).toBuffer();

describe("a workbook", () => {
  const load = (bytes) => loadTable(scratchProject({ "t.xlsx": Buffer.from(bytes) }).context, "t.xlsx");
  async function withSheet(edit) {
    const files = unzipSync(await workbook({ One: [["age"], [30]] }));
    const sheet = "xl/worksheets/sheet1.xml";
    return zipSync({ ...files, [sheet]: strToU8(edit(Buffer.from(files[sheet]).toString())) }, { level: 1 });
  }

  test("is read from the sheet that has the columns, as a spreadsheet shows it", async () => {
    const columns = ["share", "joined", "member", "zip"];
    const data = [
      ["Members"],
      columns,
      [0.1 + 0.2, { value: new Date("2026-03-02"), format: "dd/mm/yyyy" }, true, "01234"],
    ];
    const population = parsePopulation(await load(await workbook({ About: [["Read me"]], Data: data })), columns);
    expect(valuesOf(population)).toEqual({ share: [0.3], joined: ["2026-03-02"], member: [true], zip: ["01234"] });
    expect(population.rows).toEqual([3]);
    expect(population.notes[0]).toContain('"About"');
  });

  test.each([
    ["unpacks past the limit", (xml) => xml + " ".repeat(129 * MIB), "more than 128 MiB"],
    ["has a cell far out", (xml) => xml.replace('r="2"', 'r="900000"').replace("A2", "XFD900000"), "cells"],
    ["is damaged", (xml) => xml.replace("A2", "A1"), "cannot be read"],
  ])("that %s is refused", async (_, edit, cause) => {
    const refusal = { code: "invalid-input", message: expect.stringContaining(cause) };
    await expect(load(await withSheet(edit))).rejects.toMatchObject(refusal);
  });

  test("that is cut short is refused", async () => {
    await expect(load((await withSheet((xml) => xml)).subarray(0, 700))).rejects.toMatchObject({
      code: "invalid-input",
    });
  });
});

test("units come from any table", async () => {
  const unit = { id: "faq", scope: ["docs/faq", "faq.md"], words: 120 };
  const { context } = scratchProject({
    "u.json": [unit],
    "u.jsonl": JSON.stringify(unit),
    "u.xlsx": await workbook({ Units: [Object.keys(unit), ["faq", "docs/faq; faq.md", 120]] }),
  });
  for (const file of ["u.json", "u.jsonl", "u.xlsx"])
    expect(parseUnits(await loadTable(context, file)).cards).toEqual([unit]);
});

test("a run and its calibration say what their tables left out", async () => {
  const people = [["segment", "age"], ...[30, 41, 53, 28].map((age) => ["town", age]), ["Total", 152]];
  const answers = [["id", "buys"], ...[1, 2, 3, 4].map((i) => [`S00${i}`, i > 2]), ["Total", 2]];
  const { context } = panelProject({
    "people.xlsx": await workbook({ People: people }),
    "real.xlsx": await workbook({ Answers: answers }),
  });
  const input = { ...panelInput(4), profile: undefined, population: "people.xlsx", columns: ["segment", "age"] };
  expect((await init(input, context)).notes).toContainEqual(expect.stringContaining("row 6"));
  await expect(init({ ...input, n: 5 }, context)).rejects.toThrow(/4 people.*row 6/s);
  const { run: id } = await run(input, { ...context, backend: scripted() });
  const { calibration, notes } = await calibrate({ run: id, real: "real.xlsx" }, context);
  expect([calibration.real, notes]).toEqual([4, [expect.stringContaining("row 6")]]);
});
