import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { renderXlsx } from "../../src/render/xlsx.ts";
import { scratchProject } from "../support/project.ts";
import { runSoup, SOUP_FILES, VERSIONS } from "../support/soup.ts";
import { answerOf, panel, panelProject } from "../support/study.ts";
import { startUi } from "../support/ui.ts";

const textOf = ({ base64 }) => Buffer.from(base64, "base64").toString();

function filesOf({ dir }) {
  const files = fs.readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map(({ parentPath, name }) => [parentPath, name, fs.readFileSync(path.join(parentPath, name), "utf8")]);
}

async function soup(more = {}, themes = true) {
  const project = scratchProject(SOUP_FILES);
  return { project, run: await runSoup(project, more, themes), ...(await startUi(project)) };
}

test("a host's new answers are read, and reading writes nothing", async () => {
  const project = panelProject();
  const { run } = await project.json("init", ...panel(6));
  const { call } = await startUi(project);
  expect(await call("answers", { run })).toMatchObject({ total: 0, listed: [] });
  project.answer(run, "S003", answerOf("S003"));
  const before = filesOf(project);

  expect((await call("report", { run, by: ["age"] })).html.markup).toContain("1 of 1 simulated respondent");
  expect((await call("answers", { run, option: ["yes"] })).listed).toMatchObject([{ card: { id: "S003" } }]);
  expect((await call("show", { run, unit: "S003" })).jobs[0].told).toContainEqual({ ask: "Buys", said: ["yes"] });
  expect((await call("choices", { run })).facets[0].label).toBe("Segment");
  expect(textOf(await call("downloadData", { run, format: "csv" }))).toContain("The reason of S003.");
  expect(textOf(await call("downloadReport", { run, material: true }))).toContain("Fresh soup");
  expect(filesOf(project)).toEqual(before);
});

test("downloads are what the commands write, and the file has no links", async () => {
  const { project, run, call } = await soup();
  const page = textOf(await call("downloadReport", { run, material: false }));
  expect(page).toBe(project.read((await project.json("report", run)).path));
  expect(page).not.toMatch(/<a |Secret soup/);
  for (const format of ["csv", "jsonl"]) {
    const written = await project.json("export", run, "--out", `data.${format}`);
    expect(textOf(await call("downloadData", { run, format }))).toBe(project.read(written.path));
  }
  expect(textOf(await call("downloadData", { run, format: "xlsx" }))).toMatch(/^PK/);
  expect((await call("downloadData", { run, format: "sarif" })).error.message).toContain("SARIF is for a review");
  expect((await call("downloadData", { run, format: "csv", out: "x.csv" })).error.code).toBe("invalid-input");
});

test("under shares, every card is listed by its share, a page at a time", async () => {
  const { project, run } = await soup({ method: "shares" });
  const args = ["answers", run, "--question", "lunch", "--option", "home"];
  const [first, rest] = [await project.json(...args), await project.json(...args, "--offset", 20, "--limit", 100)];
  const listed = [...first.listed, ...rest.listed];
  const shares = listed.map(({ share }) => share);
  expect(new Set(listed.map(({ card }) => card.id)).size).toBe((await project.json("tally", run)).tally.units.valid);
  expect(shares).toEqual(shares.toSorted((a, b) => b - a));
  expect(listed[0].told[0]).toMatchObject({ ask: "Where is lunch from?" });
  expect(listed[0].told[0].said[0]).toBe(`Home: ${Math.round(shares[0] * 100)} of 100`);
  expect((await project.moot(...args)).out).toMatch(/would say “Home”.*largest\sshare\sfirst.*--offset 20/s);
});

test("versions are not pooled, and a wrong filter says what there is", async () => {
  const { run, call } = await soup({ variants: VERSIONS });
  expect((await call("answers", { run, option: ["yes"] })).share).toBeUndefined();
  const refusal = async (input) => (await call("answers", { run, ...input })).error.message;
  expect(await refusal({ question: "bus" })).toContain('Did you mean "buys"?');
  expect(await refusal({ variant: "Lukewarm soup" })).toContain('There is "Warm", "Quick".');
  expect(await refusal({ question: "buys", theme: "Cost" })).toContain("It has none.");
  expect(await refusal({ limit: 5000 })).toContain("1000");
});

test("sorting is offered only while answers are unsorted", async () => {
  const { project, run, call } = await soup({}, false);
  expect((await call("choices", { run })).isUnsorted).toBe(true);
  expect((await call("choices", { run: await runSoup(project) })).isUnsorted).toBe(false);
});

test("a filled sheet calibrates the run, as CSV or as a workbook", async () => {
  const { run, call } = await soup();
  const sheet = textOf(await call("downloadSheet", { run, sample: 20 }));
  const [head, ...lines] = sheet.replace("\ufeff", "").trim().split(/\r?\n/);
  expect([head, lines.length]).toEqual(["id,row,buys", 20]);
  const upload = (name, bytes) => call("calibrate", { run, name, base64: Buffer.from(bytes).toString("base64") });
  const filled = (said) => [head, ...lines.map((line, i) => line + said(i))].join("\n");

  expect(
    (
      await upload(
        "mine.csv",
        filled(() => "perhaps"),
      )
    ).error.message,
  ).toContain("mine.csv: row 2: buys must be yes or no");
  expect((await call("report", { run })).html.markup).not.toContain("Beside real people");
  const fromCsv = await upload(
    "../pitch.csv",
    filled((i) => (i % 4 ? "no" : "yes")),
  );
  expect(fromCsv.finding).toMatch(/real/);
  expect((await call("report", { run })).html.markup).toContain("Beside real people");
  const rows = lines.map((line, i) => (line + (i % 4 ? "no" : "yes")).split(","));
  expect((await upload("mine.xlsx", await renderXlsx(head.split(","), rows))).finding).toBe(fromCsv.finding);
});
