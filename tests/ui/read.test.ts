import fs from "node:fs";
import path from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { renderXlsx } from "../../src/render/xlsx.ts";
import { png } from "../support/pictures.ts";
import { scratchProject } from "../support/project.ts";
import { PRICES, runSoup, SOUP_FILES, VERSIONS } from "../support/soup.ts";
import { answerOf, panel, panelProject } from "../support/study.ts";
import { projectWithProvider, SURVEY, startUi } from "../support/ui.ts";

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
  expect([head, lines.length]).toEqual(["id,row,drawn for,buys", 20]);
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

test("a sheet says which version and price it is for, and another choice is refused", async () => {
  const { project, run, call } = await soup({ variants: VERSIONS, ladder: PRICES }, false);
  expect((await call("downloadSheet", { run, sample: 20 })).error).toBeDefined();
  const sheet = textOf(await call("downloadSheet", { run, sample: 20, variant: "Quick at $6" }));
  const filled = sheet.replace(/,(?=\r\n)/g, ",yes");
  const upload = (text, variant) =>
    call("calibrate", { run, variant, name: "a.csv", base64: Buffer.from(text).toString("base64") });
  const refusal = async (...given) => (await upload(...given)).error.message;

  expect(await refusal(filled, "Warm at $4")).toContain("is for “Quick at $6”, but you chose “Warm at $4”");
  expect(await refusal(filled.replace("Quick", "Warm"))).toContain("mixes");
  expect(await refusal(filled.replaceAll("Quick", "Cold"))).toContain("which this run did not show");
  const unmarked = filled.replace(/(what they see|\[.*\]),/g, "");
  expect(await refusal(unmarked)).toMatch(/^This sheet does not say what the people saw/);
  expect((await upload(unmarked, "Warm at $9")).finding).toContain("who saw “Warm at $9”");
  expect((await upload(filled)).finding).toContain("who saw “Quick at $6”");
  expect(sheet.slice(1)).toMatch(/^[ -~\r\n]+$/);
  expect(await refusal("Customer ID,buys\n1001,yes\n")).toMatch(/^a.csv is not Moot's own sheet.* and fill it in\.$/);
  project.write("a.csv", filled);
  expect((await project.json("calibrate", run, "--real", "a.csv")).calibration.offer).toBe("Quick at $6");
});

test("the spare lines of a sheet that draws nobody are no missing answers", async () => {
  const project = await projectWithProvider({ "s.yml": `${SURVEY}ladder: { price: [$4, $9] }` });
  const { run } = await project.json("run", "--survey", "s.yml", "--n", 4, "--no-themes");
  let sheet = textOf(await (await startUi(project)).call("downloadSheet", { run, variant: "$9" }));
  for (const said of ["yes", "no", "no", "no"]) sheet = sheet.replace(",\r", `,${said}\r`);
  project.write("a.csv", sheet);
  const { calibration } = await project.json("calibrate", run, "--real", "a.csv");
  expect(calibration).toMatchObject({ variant: "$9", real: 4, blank: 0, estimate: 0.25 });
});

test("a filter takes several values, though they hold commas", async () => {
  const { run, call } = await soup({}, false);
  const total = async (values) => (await call("answers", { run, where: [`lunch=${values}`] })).total;
  expect(await total("Shop, or café,Home")).toBe((await total("Shop, or café")) + (await total("Home")));
});

test("a workbook has the wording of each question", async () => {
  const { run, call } = await soup({ method: "shares" }, false);
  const files = unzipSync(Buffer.from((await call("downloadData", { run, format: "xlsx" })).base64, "base64"));
  expect(strFromU8(files["xl/workbook.xml"])).toMatch(/"Answers".*"Questions"/s);
  expect(strFromU8(files["xl/sharedStrings.xml"])).toMatch(/Where is lunch from\?.*What holds you back\?/s);
});

test("refusals name no flag", async () => {
  const project = await projectWithProvider({
    "s.yml": SURVEY,
    "ad.png": png(),
    "p.yml": SURVEY.replace(/\{ text.*? \}/, "ad.png"),
  });
  const { call } = await startUi(project);
  async function ending(input) {
    const { id } = await call("start", { task: "run", input: { survey: "s.yml", approved: true, ...input } });
    const own = async () => (await call("work")).work.find((work) => work.id === id);
    await expect.poll(async () => (await own()).ended, { timeout: 60_000 }).toBeDefined();
    return own();
  }
  const refusal = async (task, input) => (await call("forecast", { task, input })).error.message;
  const capped = await ending({ maxCost: 0.000001 });
  expect((await call("inspect", { run: capped.run })).pause).toMatch(/Resume with a higher cap\.$/);
  expect((await ending({ maxCost: 1, model: "unheard-of" })).ended.failure).toMatch(
    /^No price is known for unheard-of/,
  );
  const { run } = await ending({});
  const where = ["sex=female", "sex=male"];
  expect(await refusal("ask", { run, question: "Why?", where })).toMatch(/^Nobody who has answered fits/);
  expect(await refusal("run", { survey: "p.yml", backend: "local" })).toMatch(/or remove the picture\.$/);
  const { notes } = await call("forecast", { task: "run", input: { survey: "s.yml" } });
  expect(notes.at(-1)).toMatch(/to sort the open answers\.$/);
  const { id } = await call("newDraft", { from: "survey" });
  const data = Buffer.from("plan\n\xa39", "latin1").toString("base64");
  expect((await call("addToDraft", { id, name: "a.csv", data, isList: true })).error.message).toBe(
    'a.csv is not UTF-8 text. In Excel, save it as "CSV UTF-8" or as .xlsx.',
  );
});
