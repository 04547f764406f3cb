import { expect, test } from "vitest";
import writeWorkbook from "write-excel-file/node";
import { run } from "../../../src/operations/run.ts";
import { renderXlsx } from "../../../src/render/xlsx.ts";
import { INPUT, itemsProject, juryOf, voting } from "./support.ts";

function start(name, content, { files, ...input } = {}) {
  const backend = voting(() => "bug");
  const { context } = itemsProject({ [name]: content, ...files });
  return { backend, result: run({ ...INPUT, items: name, ...input }, { ...context, backend }) };
}

const LIKE_LAYOUT = [
  ["(none)", "-"],
  ["apples", "2"],
  ["text", "count"],
  ["pears", "3"],
  ["Total", "5"],
];

test.each([
  ["a.csv", async () => `text,count\n${LIKE_LAYOUT.join("\n")}\n`, ["2", "3", "4", "5", "6"]],
  ["a.xlsx", () => renderXlsx(["text", "count"], LIKE_LAYOUT), ["2", "3", "4", "5", "6"]],
  ["one.csv", async () => "text\nSlow, loud; and | hot\nFine\n", ["2", "3"]],
  ["lists.csv", async () => "text\nSlow, loud\nHot, dear\n1,5\n", ["2", "3", "4"]],
  ["numbers.csv", async () => "text\n1,5\n2,5\n", ["2", "3"]],
  ["a.json", async () => ["One", "One", "Total"], ["1", "2", "3"]],
  ["a.jsonl", async () => '{"ID":7,"text":"a"}\n{"ID":"../x y","text":"b"}\n', ["7", "../x y"]],
])("every row of %s is an item, whatever it looks like", async (name, content, ids) => {
  const { tally } = await start(name, await content()).result;
  expect(tally.items.map(({ id, verdict }) => [id, verdict])).toEqual(ids.map((id) => [id, "bug"]));
});

test("a workbook's cover sheet is not taken for its items", async () => {
  const cover = { sheet: "About", data: [["Tickets"], ["Exported in May"]] };
  const tickets = { sheet: "Tickets", data: ["id,text", "a,One", "b,Two"].map((row) => row.split(",")) };
  const { tally } = await start("a.xlsx", await writeWorkbook([cover, tickets]).toBuffer()).result;
  expect(tally.items.map(({ id }) => id)).toEqual(["a", "b"]);
});

test("a blank line is named in the result", async () => {
  const { tally } = await start("a.csv", "text\nOne\n\nTwo\n").result;
  expect(tally.warnings).toEqual([expect.stringContaining("row 3")]);
});

const twoCounted = juryOf(3, { answer: { fields: { a: { type: "boolean" }, b: { type: "boolean" } } } });

test.each([
  ["a.csv", "", {}, /no rows/],
  ["a.csv", "id,text\n", {}, /no rows/],
  ["a.json", [], {}, /no rows/],
  ["a.csv", "id,text\n1,a\n1,b\n", {}, /row 3 repeats the id "1" of row 2/],
  ["a.csv", "id,text\n1,a\n,b\n", {}, /row 3 has no id/],
  ["a.csv", "id,text\n1,a\n2,b,c\n", {}, /row 3 has more cells/],
  ["a.csv", "text,id\na,1\nb\n", {}, /row 3 has 1 cell/],
  ["a.csv", "id,text\n1,a\n2,\n", {}, /row 3 has nothing to judge/],
  ["a.csv", "text,text\na,b\n", {}, /two columns named "text"/],
  ["a.csv", "Tickets of May\n\nid,text\n1,a\n2,b\n", {}, /row 1 holds only "Tickets of May".*header must be the first/],
  ["a.csv", "```csv\nid;text\n1;a\n2;b\n```\n", {}, /row 1 holds only "```csv"/],
  ["a.csv", "Tickets,\ntext,truth\na,bug\n", { gold: "truth" }, /row 1 holds only "Tickets"/],
  ["a.json", ["a", " "], {}, /row 2 has nothing to judge/],
  ["a.json", ["a", null], {}, /row 2 is null/],
  ["a.csv", "text,truth\na,bugg\n", { gold: "truth" }, /row 2 has the gold label "bugg".*"bug"/],
  ["a.csv", "text,truth\na,\n", { gold: "truth" }, /"truth" is empty/],
  ["a.csv", "text,truth\na,bug\n", { gold: "trth" }, /no column "trth"/],
  [
    "a.csv",
    "text,truth\na,bug\n",
    { gold: "truth", files: { "brief.md": "{{item.Truth}}" } },
    /brief.md:1.*right answer/,
  ],
  ["a.csv", "text\na\n", { files: { "brief.md": "{{item.body}}" } }, /no column "body"/],
  ["a.csv", "text\na\n", { files: { "jury.json": twoCounted } }, /tally.primary/],
  ["a.csv", "text\na\n", { repeat: 2 }, /--repeat does not apply/],
  ["a.csv", "text\na\n", { definition: undefined, preset: "buyer-panel" }, /needs a jury/],
  ["a.csv", "text\na\n", { items: undefined }, /Add --items/],
  ["a.csv", "text\na\n", { items: undefined, all: true }, /Add --items/],
])("%s holding %j with %j is refused before any call", async (name, content, input, message) => {
  const { backend, result } = start(name, content, input);
  await expect(result).rejects.toMatchObject({ code: "invalid-input", message: expect.stringMatching(message) });
  expect(backend.calls).toEqual([]);
});

test("a juror sees the item as fenced text and never its gold, and all else is in the shared part", async () => {
  const text = "```\n{{card.lens}} {{item.truth}}";
  const items = [text, "Another"].map((body) => ({ body, truth: "question" }));
  const { backend, result } = start("a.json", items, { gold: "truth" });
  await result;
  const briefs = backend.calls.map(({ brief }) => brief);
  expect(new Set(briefs.map(({ shared }) => shared)).size).toBe(3);
  expect(briefs[0].own).toContain(`\`\`\`\`\n${text}\n\`\`\`\``);
  for (const { own } of briefs) expect(own.split("Options for")[0]).not.toMatch(/question|lens of/);
});

test("a template that names columns shows only those", async () => {
  const files = { "brief.md": "Judge {{item.ticket_title}}." };
  const { backend, result } = start("a.csv", "Ticket Title,email\nIt broke,someone@example.com\n", { files });
  await result;
  expect(backend.calls[0].brief.own).toContain("It broke");
  expect(JSON.stringify(backend.calls)).not.toContain("example.com");
});

const voteIn = (field) => ({ "jury.json": juryOf(3, { answer: { fields: { spam: field } } }) });
const YES_NO = voteIn({ type: "boolean" });
const SCORE = voteIn({ type: "integer", min: 1, max: 5 });
const withColumn = (name, cells) => `text,${name}\n${cells.map((cell, n) => `Ticket ${n},${cell}\n`).join("")}`;

test.each([
  ["Sorted as", ["bug", "", "Feature "], {}],
  ["Correct label", ["bug", "bugg", "feature"], {}],
  ["Label", ["defect", "wish"], {}],
  ["is_spam", ["true", "false"], YES_NO],
  ["Checked by Ann", ["yes", "", "no"], YES_NO],
  ["goldScore", ["1", "4"], SCORE],
])("the column %s holding %j reaches no juror unasked", async (name, cells, files) => {
  const { backend, result } = start("a.csv", withColumn(name, cells), { files });
  await expect(result).rejects.toThrow(new RegExp(`--gold '?${name}.*\\{\\{item\\.text\\}\\}`));
  expect(backend.calls).toEqual([]);
});

test.each([
  ["paying", ["true", "false"], YES_NO],
  ["paying", ["yes", "no"], voteIn({ type: "enum", values: ["yes", "no", "unsure"] })],
  ["flagged", ["yes", "", "yes"], YES_NO],
  ["replies", ["1", "", "4"], SCORE],
  ["label", ["", ""], {}],
  ["Sorted as", ["bug", "feature"], { "brief.md": "Judge {{item}}. Is {{item.Sorted as}} right?" }],
])("the column %s holding %j is shown", async (name, cells, files) => {
  const { backend, result } = start("a.csv", withColumn(name, cells), { files });
  await result;
  expect(backend.calls[0].brief.own).toContain(`## ${name}`);
});

test("an item's number and its jobs' ids name the same row", async () => {
  const { json } = itemsProject({ "a.csv": "text\nTicket number 1.\nTicket number 2.\nTicket number 3.\n" });
  await json("init", "--definition", "jury.json", "--items", "a.csv", "--all");
  const { jobs } = await json("show", "latest", "3");
  expect(jobs.map(({ job }) => job).sort()).toEqual(["3.ash", "3.birch", "3.cedar"]);
  expect(JSON.stringify(await json("show", "latest", "3.ash"))).toContain("Ticket number 2.");
});
