import fs from "node:fs";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { PITCH, POPULATION, populationProject, variants } from "./panel.ts";

const TEXTS = ["café 太贵了", "=SUM(A1)", 'Two\nlines, "quoted"; \u001b[31mred\u202e'];
const fields = {
  why: { type: "string" },
  budget: { type: "number" },
  tips: { type: "list" },
  pick: { type: "enum", values: ["x", "y"] },
};

async function answered() {
  const project = await populationProject(undefined, { answer: { fields }, tally: {} });
  const { run } = await project.json("init", project.study, POPULATION, "--n", 5, PITCH);
  for (const [i, why] of TEXTS.entries()) {
    const answer = JSON.stringify({ id: `R00${i + 1}`, why, budget: -i - 1, tips: ["a", "b"] }, null, 1);
    project.answer(run, `R00${i + 1}`, `\uFEFF${answer.replaceAll("\n", "\r\n")}`);
  }
  project.answer(run, "R004", { id: "R004", why: 4 });
  return { ...project, run };
}

test("the CSV opens right in a spreadsheet, and a formula stays text", async () => {
  const { moot, json, read, readRun, run } = await answered();
  const { out } = await moot("export", "latest");
  expect(out).toMatch(
    /^\uFEFFid,job,row,status,segment,card\.budget,why,answer\.budget,tips,pick,pick_order,backend,model,problem\r\n/,
  );
  const rows = parse(out, { bom: true, columns: true });
  expect(rows.map(({ status }) => status)).toEqual(["valid", "valid", "valid", "invalid", "missing"]);
  expect(rows.map(({ why }) => why)).toEqual([
    TEXTS[0],
    "'=SUM(A1)",
    'Two\nlines, "quoted"; \\u001b[31mred\\u202e',
    "",
    "",
  ]);
  const { budget } = JSON.parse(readRun(run, "cards.json"))[0];
  expect(rows[0]).toMatchObject({ id: "R001", "card.budget": `${budget}`, "answer.budget": "-1", tips: "a\nb" });
  expect(rows[3].problem).toContain("why");
  expect(rows[1].pick_order.split("\n")).toEqual(rows[0].pick_order.split("\n").reverse());
  expect(await json("export", "latest", "--out", "out/all.csv")).toMatchObject({ format: "csv", rows: 5 });
  expect(read("out/all.csv")).toBe(out);
});

test("JSONL keeps every value as it was given", async () => {
  const { json, read, moot } = await answered();
  expect(await json("export", "latest", "--out", "all.jsonl")).toMatchObject({
    status: "exported",
    format: "jsonl",
    rows: 5,
  });
  const rows = read("all.jsonl").trimEnd().split("\n").map(JSON.parse);
  expect(rows.map(({ why }) => why)).toEqual([...TEXTS, null, null]);
  expect(rows[0].tips).toEqual(["a", "b"]);
  expect((await moot("export", "latest", "--format", "jsonl")).out).toBe(read("all.jsonl"));
});

test("each variant and repeat has its row, past the size of one chunk", async () => {
  const { json, study, moot } = await populationProject();
  await json("init", study, POPULATION, "--n", 130, variants("plain.md", "warm.md"), "--repeat", 2);
  const rows = parse((await moot("export", "latest")).out, { bom: true, columns: true });
  expect(rows).toHaveLength(520);
  expect(new Set(rows.map(({ id, variant, repeat }) => `${id} ${variant} ${repeat}`)).size).toBe(520);
});

test.skipIf(process.platform === "win32")("an export that replaces a private file stays private", async () => {
  const { json } = await answered();
  const { path } = await json("export", "latest", "--out", "all.csv");
  fs.chmodSync(path, 0o600);
  await json("export", "latest", "--out", "all.csv");
  expect(fs.statSync(path).mode & 0o777).toBe(0o600);
});
