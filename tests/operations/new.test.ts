import { execFileSync } from "node:child_process";
import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { fillYaml } from "../../src/intake/scaffold.ts";
import { profileFrom } from "../../src/kinds/poll/audience.ts";
import { newStudy } from "../../src/operations/new.ts";
import { gitIn, scratchProject } from "../support/project.ts";
import { startProvider } from "../support/provider.ts";
import { on, sortingOn } from "../support/study.ts";

/** The arguments of a printed command, as a real shell reads them. */
const wordsOf = (line) =>
  execFileSync("sh", ["-c", `printf '%s\\0' ${line}`], { encoding: "utf8" })
    .split("\0")
    .slice(1, -1);

const ODD = `- it's: "{{card.age}}" #1 $(date) [a, b] {{`;

test.each([
  ["panel", [], 12],
  ["jury", [], 3],
  ["council", [], 6],
  ["labels", ["--lenses", "tone"], 3],
  ["panel", [`--pitch=${ODD}`, `--question=${ODD}`, `--audience=${ODD}`, "--n", 2], 2],
  ["jury", ["--lenses", "yes, 12", `--question=${ODD}`], 2],
  ["jury", ["--lenses", "a, b", "--question=“Is it clear?”"], 2],
  ["council", [`--topic=${ODD}`, "--agents", "Head of Sales, null", "--rounds", 1], 2],
])("a new %s runs with the printed command: %j", async (kind, flags, calls) => {
  const { moot, json } = scratchProject();
  const provider = await startProvider();
  const { next } = await json("new", kind, flags);
  const result = await moot(wordsOf(next), on(provider, "mock"), "--json");
  expect(result.json()).toMatchObject({ status: "complete", valid: calls });
  const { system, user } = provider.requests[0];
  const given = flags.filter((flag) => String(flag).endsWith(ODD)).length;
  // A juror is put the question in two fields: for its reason, and for its vote.
  expect(`${system}${user}`.split(ODD).length - 1).toBe(kind === "jury" ? 2 * given : given);
});

test("a new labelling jury briefs two of its three jurors on each sample item", async () => {
  const { json, read } = scratchProject();
  const { next } = await json("new", "labels");
  const { run } = await json("init", wordsOf(next).slice(1));
  const { briefs } = await json("briefs", run);
  expect(briefs).toHaveLength(6);
  expect(read(briefs[2].brief)).toMatch(/charged twice[\s\S]*complaint/);
});

test("a new fan-out briefs one unit for each scope", async () => {
  const { json, readRun } = scratchProject();
  const { next } = await json("new", "fan-out", `--task=${ODD}`, "--scopes", "./a/b.md,a-b/,日本語");
  const { run } = await json("init", wordsOf(next).slice(1));
  expect((await json("briefs", run)).briefs.map(({ job }) => job)).toEqual(["a-b", "a-b-2", "unit"]);
  expect(readRun(run, "briefs/a-b.md")).toContain(`a/b.md\n\n${ODD}`);
});

test("a new fan-out runs unattended with the printed command", async () => {
  const agent = `const fs = require("fs");
    const [, file] = /work is: (.*)/.exec(fs.readFileSync(0, "utf8"));
    fs.mkdirSync("guides");
    fs.writeFileSync(file, file);
    console.log('{"summary": "Written.", "done": true}');`;
  const { json, read, dir, env } = scratchProject({ "agent.cjs": agent });
  gitIn({ dir, env })("init", "-q");
  const { next } = await json("new", "fanout", "--command", "node agent.cjs");
  expect(await json(wordsOf(next))).toMatchObject({ status: "complete", valid: 2 });
  expect(read("guides/installing.md")).toBe("guides/installing.md");
});

test("any text comes back from a filled file as it went in", () => {
  const piece = fc.constantFrom(
    "\n",
    "\r",
    " ",
    "#",
    ": ",
    "'",
    '"',
    "- ",
    "[",
    ",",
    "}",
    "no",
    "1",
    "---",
    "\u001b",
    "é",
  );
  const template = "# Top\na: x # Why\nb:\n  c: [y]\nd:\n  - { e: z }\n";
  fc.assert(
    fc.property(fc.string({ unit: piece }), (typed) => {
      const text = typed.trim();
      const filled = fillYaml(template, { a: text, "b.c": [text], d: [{ e: text }] }, text);
      expect(parse(filled)).toEqual({ a: text, b: { c: [text] }, d: [{ e: text }] });
    }),
    { numRuns: 200 },
  );
});

test("nothing is overwritten", async () => {
  const { context, read, exists } = scratchProject({ "panel/brief.md": "mine", ".moot/agents/cook.yml": "name: chef" });
  expect((await newStudy({}, context)).name).toBe("panel-2");
  await expect(newStudy({ name: "panel" }, context)).rejects.toThrow("in use");
  await expect(newStudy({ kind: "council", name: "triad" }, context)).rejects.toThrow("in use");
  await expect(newStudy({ kind: "council", agents: ["cook", "driver"] }, context)).rejects.toThrow("cook.yml");
  expect([read("panel/brief.md"), read(".moot/agents/cook.yml")]).toEqual(["mine", "name: chef"]);
  expect(exists(".moot/presets/council.yml")).toBe(false);
});

test("a pitch in the project is used where it lies, and a piped one is saved", async () => {
  const { context, read } = scratchProject({ "my pitch": "Soup." });
  expect((await newStudy({ pitch: "my pitch" }, context)).next).toContain("--context 'pitch=my pitch'");
  await newStudy({ kind: "jury", pitch: "-" }, { ...context, stdin: Buffer.from("Piped.") });
  expect(read("jury/pitch.md")).toBe("Piped.\n");
});

test.each([
  [{ pitch: "my pich.md" }, "does not exist"],
  [{ pitch: "../pitch.md" }, "outside the project"],
  [{ topic: "Why?" }, "--topic does not apply to a panel"],
  [{ question: "x".repeat(201) }, "--question must have at most 200"],
  [{ draft: true }, "--audience"],
  [{ kind: "fanout", scopes: ["a", "a/b"] }, "overlaps"],
  [{ kind: "fanout", scopes: [".git/x"] }, "stay out of .git"],
  [{ kind: "council", agents: ["cook", "Cook"] }, "2 to 5 different"],
  [{ kind: "council", decision: "Should we?" }, "must list stances"],
])("%j is refused, and nothing is written", async (input, message) => {
  const { context, dir } = scratchProject();
  await expect(newStudy(input, context)).rejects.toThrow(message);
  expect(fs.readdirSync(dir)).toEqual([]);
});

const groups = (...values) => values.map((value) => ({ value, note: "", weight: 1 }));
const DRAFT = {
  first_trait: "Ward type",
  first_groups: groups("surgery", "children", "{{elderly}}"),
  second_trait: "cooking",
  second_groups: groups("yes", "no"),
  youngest: 22,
  oldest: 60,
  situations: ["just off shift"],
};
const SAME_TRAIT = { ...DRAFT, second_trait: "ward type" };

test("a drafted profile is retried, repaired, marked, and runs", async () => {
  const { moot, json, read, exists } = scratchProject();
  const replies = [{ status: 500 }, { answer: SAME_TRAIT }, { answer: DRAFT }];
  const provider = await startProvider((_, { index }) => replies[index]);
  const { next } = await json("new", "--audience", "Night nurses", "--n", 3, sortingOn(provider, "mock"));
  expect(provider.requests[2].user).toMatch(/Night nurses.*"ward_type", which is already in use/s);
  expect(exists(".moot/runs")).toBe(false);
  expect(read("panel/profile.yml")).toMatch(/^# Model-drafted by .*mock/);
  expect(parse(read("panel/profile.yml")).dimensions[0].values.map(({ share }) => share)).toEqual([
    0.334, 0.333, 0.333,
  ]);
  const { code, out } = await moot(wordsOf(next));
  expect(code).toBe(0);
  expect(out).toContain("Night nurses (model-drafted profile)");
  expect(out).toContain("ward type: {{elderly}}");
});

test("a draft that groups by age draws no age of its own", () => {
  expect(profileFrom("Nurses", DRAFT).ranges).toEqual({ age: [22, 60] });
  expect(profileFrom("Nurses", { ...DRAFT, second_trait: "Age group" }).ranges).toEqual({});
});

test.each([
  [{ answer: SAME_TRAIT }, 2, "already in use"],
  [{ answer: { ...DRAFT, first_groups: [] } }, 2, "groups, not 0"],
  [{ status: 401 }, 1, "401"],
])("a draft that fails writes nothing: %#", async (reply, calls, cause) => {
  const { moot, dir } = scratchProject();
  const provider = await startProvider(() => reply);
  const { code, err } = await moot("new", "--audience", "Night nurses", sortingOn(provider, "mock"));
  expect([code, provider.requests.length, fs.readdirSync(dir)]).toEqual([1, calls, []]);
  expect(err).toContain(cause);
});

test("a new panel takes a price ladder", async () => {
  const { moot } = scratchProject();
  await moot("new", "panel", "--defaults", "--name", "mine");
  const files = [
    "--definition",
    "mine/definition.yml",
    "--profile",
    "mine/profile.yml",
    "--context",
    "pitch=mine/pitch.md",
  ];
  await moot("init", files, "--n", 2, "--ladder", "price=17,23");
  expect((await moot("show", "latest", "P001")).out).toMatch(/is 17\.[\s\S]*is 23\./);
});
