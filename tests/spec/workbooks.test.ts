import fs from "node:fs";
import path from "node:path";
import readXlsxFile from "read-excel-file/node";
import { expect, test } from "vitest";
import writeXlsxFile from "write-excel-file/node";
import { parseRealAnswers } from "../../src/kinds/poll/real-answers.ts";
import { renderXlsx } from "../../src/render/xlsx.ts";
import { parsePopulation } from "../../src/spec/population.ts";
import { unpackWorkbook } from "../../src/spec/table/xlsx.ts";
import { repository } from "../support/project.ts";
import { panel, panelProject } from "../support/study.ts";

const members = () =>
  unpackWorkbook("m.xlsx", fs.readFileSync(path.join(repository, "tests/fixtures/documents/members.xlsx")));

test("a card gets a number as its cell shows it, unless the format only rounds or groups", async () => {
  const { columns } = parsePopulation(await members(), ["zip", "discount", "spend", "km"]);
  expect(columns.map(({ values }) => values[0])).toEqual(["02134", "15%", "$4.50", 1250.5]);
});

test("weights and real answers are amounts, and a percentage is not guessed at", async () => {
  const table = await members();
  expect(parsePopulation(table, ["zip"], "discount").weights).toEqual([0.15]);
  expect(parseRealAnswers(table, "spend", { type: "number" }).answers).toMatchObject([{ value: 4.5 }]);
  expect(() => parseRealAnswers(table, "discount", { type: "number" })).toThrow('"15%"');
});

test("a total in a currency is still left out", async () => {
  const row = (name, value) => [name, { value, format: '0.00 "kr"' }];
  const bytes = await writeXlsxFile([["plan", "spend"], row("Small", 4), row("Large", 7), row("Total", 11)]).toBuffer();
  const { columns } = parsePopulation(await unpackWorkbook("t.xlsx", bytes), ["spend"]);
  expect(columns[0].values).toEqual(["4.00 kr", "7.00 kr"]);
});

test("an exported workbook keeps text as text, and numbers and booleans as they are", async () => {
  const { json, moot, answer, dir } = panelProject();
  const reasons = ["=1+1", "007", "<b> & _x0041_\nnext", "bell\u0007"];
  const { run } = await json("init", panel(5));
  for (const [i, reason] of reasons.entries()) answer(run, `S00${i + 1}`, { id: `S00${i + 1}`, buys: true, reason });
  expect(await json("export", run, "--out", "a.xlsx")).toMatchObject({ format: "xlsx", rows: 5 });
  const [{ data }] = await readXlsxFile(path.join(dir, "a.xlsx"));
  const column = (name) => data.slice(1).map((row) => row[data[0].indexOf(name)]);
  expect(column("reason")).toEqual([...reasons.slice(0, 3), "bell\\u0007", null]);
  expect(column("buys")).toEqual([true, true, true, true, null]);
  expect(column("age")).toEqual(Array(5).fill(expect.any(Number)));
  expect((await moot("export", run, "--format", "xlsx")).out).toMatch(/written to\s.*export\.xlsx/s);
});

test("in a workbook, the points of a scale of numbers are numbers", async () => {
  const questions = [
    { id: "stars", type: "scale", options: [-1, 0, 1, "Don't know"] },
    { id: "mixed", type: "scale", options: [1, 2, "3 or more"] },
    { id: "agent", type: "choice", options: [6, 7] },
    { id: "advise", type: "nps" },
  ].map((question) => ({ ...question, ask: "Which?" }));
  const { json, answer, dir, moot } = panelProject({ "survey.json": { method: "votes", n: 2, questions } });
  const { run } = await json("init", "--survey", "survey.json");
  for (const [id, stars] of Object.entries({ R001: "0", R002: "Don't know" }))
    answer(run, id, { id, stars, mixed: "2", agent: "7", advise: 9 });
  await json("export", run, "--out", "a.xlsx");
  const [{ data }] = await readXlsxFile(path.join(dir, "a.xlsx"));
  expect(data.slice(1).map((row) => questions.map(({ id }) => row[data[0].indexOf(id)]))).toEqual([
    [0, "2", "7", 9],
    ["Don't know", "2", "7", 9],
  ]);
  expect((await moot("export", run, "--format", "jsonl")).out).toContain('"stars":"0"');
});

test.each([
  [["reason"], [["x".repeat(32_768)]], "row 2"],
  [Array(16_385).fill("a"), [], "16384"],
  [Array(2000).fill("a"), Array(1001).fill([]), "1000 rows"],
])("what a sheet cannot hold is refused (%#)", async (names, rows, limit) => {
  await expect(renderXlsx(names, rows)).rejects.toThrow(new RegExp(`${limit}.*CSV`));
});
