import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { parse } from "yaml";
import * as z from "zod";
import { renderIntakeBrief } from "../../src/intake/brief.ts";
import { intakeCheck, intakePlan, intakeRecord, intakeRender } from "../../src/operations/intake.ts";
import { intakeAnswersSchema, intakeSchema, parseIntake } from "../../src/spec/intake.ts";
import { scratchProject } from "../support/project.ts";

const INTAKE = `schema_version: 1
id: page
pack: web
title: The page
language: en
max_per_message: 3
sections:
  - id: look
    title: Look
    questions:
      - { id: tone, ask: Which tone?, kind: choice, choices: [Plain, Playful], default: Plain }
      - { id: days, ask: How long?, kind: number, min: 1, max: 30 }
      - { id: dark, ask: Dark mode?, kind: boolean }
      - { id: pages, ask: Which pages?, kind: list, risk_if_unknown: No site map. }
  - id: aim
    title: Aim
    questions:
      - { id: reader, ask: Who reads it?, kind: text, must_have: true, risk_if_unknown: No reader., feeds: a.md }
      - { id: goal, ask: What for?, kind: text, must_have: true, risk_if_unknown: No goal. }
`;
const files = { intake: "intake.yml", answers: "out/answers.json" };
const FLAGS = ["--intake", files.intake, "--answers", files.answers];

function setUp(text = INTAKE) {
  const project = scratchProject({ "intake.yml": text });
  const record = (changes) => intakeRecord({ ...files, ...changes }, project.context);
  return { ...project, record, stored: () => JSON.parse(project.read(files.answers)).answers };
}

test("plan offers must-haves first and exits 2 until each is answered or unknown", async () => {
  const { moot, exists, stored } = setUp();
  const first = await moot("intake", "plan", FLAGS, "--json");
  expect(first.code).toBe(2);
  expect(first.json()).toMatchObject({ status: "not-ready", openMustHaves: ["reader", "goal"] });
  expect(first.json().questions.map(({ id }) => id)).toEqual(["reader", "goal", "tone"]);
  expect(exists(files.answers)).toBe(false);

  const recorded = await moot(
    "intake",
    "record",
    FLAGS,
    "--set",
    "reader=a=b",
    "--set",
    "goal=UNKNOWN",
    "--default",
    "tone",
  );
  expect(recorded.out).toContain("Unknown: goal — risk: No goal.");
  expect(stored()).toEqual({
    reader: { status: "answered", value: "a=b" },
    goal: { status: "unknown", risk: "No goal." },
    tone: { status: "defaulted", value: "Plain" },
  });
  const second = await moot("intake", "plan", FLAGS);
  expect(second.code).toBe(0);
  expect(second.out).toContain("page (web): ready — 1 answered, 1 defaulted, 1 unknown");
  expect((await moot("intake", "record", FLAGS, "--reset", "goal")).code).toBe(0);
  expect((await moot("intake", "plan", FLAGS)).code).toBe(2);
});

test.each([
  ["tone= playful ", "Playful"],
  ["days=2.5", 2.5],
  ["dark=No", false],
  ["pages=home, about,", ["home", "about"]],
  ["pages=[home, about]", ["home", "about"]],
  ['pages=["a, b", "c"]', ["a, b", "c"]],
  ["reader=007", "007"],
])("--set %s is read by the question's kind", async (typed, value) => {
  const { record, stored } = setUp();
  await record({ set: [typed] });
  expect(Object.values(stored())).toEqual([{ status: "answered", value }]);
});

test.each([
  [{ set: ["days=1,5"] }, 'must be a number, not "1,5"'],
  [{ set: ["days=31"] }, "at most 30"],
  [{ set: ["tone=plane"] }, 'Did you mean "Plain"'],
  [{ set: ["goal= "] }, "must not be empty"],
  [{ set: ["raeder=x"] }, 'Did you mean "reader"'],
  [{ set: ["constructor=x"] }, "no question"],
  [{ set: ["goal"] }, "ID=VALUE"],
  [{ default: ["goal"] }, "no default"],
  [{ set: ["days=2"], reset: ["days"] }, "changed twice"],
])("a bad change records nothing: %j", async (changes, message) => {
  const { record, exists } = setUp();
  await expect(record({ ...changes, set: ["dark=yes", ...(changes.set ?? [])] })).rejects.toThrow(message);
  expect(exists(files.answers)).toBe(false);
});

test("answers recorded at the same time are all kept", async () => {
  const { moot, stored } = setUp();
  const typed = ["days=2", "dark=yes", "reader=x", "goal=y"];
  await Promise.all(typed.map((change) => moot("intake", "record", FLAGS, "--set", change)));
  expect(Object.keys(stored()).sort()).toEqual(["dark", "days", "goal", "reader"]);
});

test("check reports every broken rule at once, by line", async () => {
  const broken = INTAKE.replace("default: Plain", "default: Loud")
    .replace("id: dark", "id: days")
    .replace("kind: list", "kind: choice, hint: x")
    .replace("risk_if_unknown: No goal.", "default: z");
  const { message } = await intakeCheck({ file: "intake.yml" }, setUp(broken).context).catch((error) => error);
  for (const problem of [
    /:11: .*"Loud"/,
    /:13: .*repeats "days"/,
    /:14: .*unknown key "hint"/,
    /:14: .*choices is missing/,
  ])
    expect(message).toMatch(problem);
  expect(message).toMatch(/:19: .*risk_if_unknown is missing.*\n.*:19: .*default is not allowed/);
});

test("answers that no longer fit are refused until they are reset", async () => {
  const { record, write, context, read } = setUp();
  await record({ set: ["days=20", "dark=yes"] });
  write("intake.yml", INTAKE.replace("max: 30", "max: 10").replace("id: dark", "id: night"));
  await expect(intakePlan(files, context)).rejects.toThrow(/--reset days.*\n.*--reset dark/);
  expect((await record({ set: ["days=5"], reset: ["dark"] })).counts.answered).toBe(1);
  write("intake.yml", INTAKE.replace("id: page", "id: other"));
  const before = read(files.answers);
  await expect(record({ set: ["days=6"] })).rejects.toThrow("its own answers file");
  expect(read(files.answers)).toBe(before);
});

test("the brief marks defaults, ends with what is open, and replaces only itself", async () => {
  const { record, context, read, write } = setUp();
  await record({ set: ["goal=unknown", "days=3", "dark=no"], default: ["tone"] });
  await intakeRender({ ...files, out: "brief.md" }, context);
  expect(read("brief.md")).toContain("Answer (default, unconfirmed):\n\n    Plain\n");
  expect(read("brief.md").split("## Open questions\n\n")[1].split("\n")).toEqual([
    "- reader (must-have): not asked yet — risk: No reader.",
    "- goal (must-have): unknown — risk: No goal.",
    "- pages: not asked yet — risk: No site map.",
    "",
  ]);
  await record({ set: ["reader=Bakers"] });
  await intakeRender({ ...files, out: "brief.md" }, context);
  expect(read("brief.md")).toContain("    Bakers\n\nFeeds: a.md");
  write("mine.md", "# Mine\n");
  for (const out of ["mine.md", files.answers, "../outside.md"])
    await expect(intakeRender({ ...files, out }, context)).rejects.toThrow(/not an unedited brief|outside the project/);
  expect(read("mine.md")).toBe("# Mine\n");
});

test.each([
  ["a note at the end", (text) => `${text}\nCheck the colours.\n`],
  ["a corrected answer", (text) => text.replace("Bakers", "Bakers and cooks")],
  ["another title", (text) => text.replace("The page", "Our page")],
  ["a note beside the mark", (text) => text.replace("-->", "--> Second draft")],
])("a brief with %s is not replaced", async (_, edit) => {
  const { record, context, read, write } = setUp();
  await record({ set: ["reader=Bakers"] });
  const edited = edit((await intakeRender({ ...files, out: "brief.md" }, context)).brief);
  write("brief.md", edited);
  await expect(intakeRender({ ...files, out: "brief.md" }, context)).rejects.toMatchObject({ code: "refused" });
  expect(read("brief.md")).toBe(edited);
});

test("a brief whose line endings alone have changed is replaced", async () => {
  const { record, context, read, write } = setUp();
  write("brief.md", (await intakeRender(files, context)).brief.replaceAll("\n", "\r\n"));
  await record({ set: ["reader=Bakers"] });
  await intakeRender({ ...files, out: "brief.md" }, context);
  expect(read("brief.md")).toContain("Bakers");
});

test.each(["answers.yml", "answers.txt"])("recording keeps every comment of %s", async (answers) => {
  const { context, read, write } = setUp();
  write(
    answers,
    `# top

schemaVersion: 1 # version
intake: page
answers:
  # above the first
  days:
    status: answered
    value: 3 # on a changed value
  # above a reset answer
  dark: { status: answered, value: true } # after it
  pages:
    status: answered
    value:
      - home # on an item
      - shop # on a dropped item
  reader: { status: answered, value: 007 } # on a kept answer
# end
`,
  );
  const comments = () => read(answers).match(/#.*/g).sort();
  const before = comments();
  const set = ["days=5", "pages=home", "goal=Two\nlines"];
  await intakeRecord({ ...files, answers, set, reset: ["dark"] }, context);
  expect(comments()).toEqual(before);
  expect(read(answers)).toContain("value: 5 # on a changed value");
  expect(parse(read(answers)).answers).toEqual({
    days: { status: "answered", value: 5 },
    pages: { status: "answered", value: ["home"] },
    reader: { status: "answered", value: "007" },
    goal: { status: "answered", value: "Two\nlines" },
  });
});

test("no answer adds markup to the brief", () => {
  const intake = parseIntake({ name: "intake.yml", text: INTAKE });
  const tags = (value) => {
    const brief = renderIntakeBrief(intake, { reader: { status: "answered", value } });
    return new MarkdownIt({ html: true }).render(brief).match(/<\w+/g);
  };
  const piece = fc.constantFrom("\n", "\r", "# h", "===", "```", "<b>", "\t", " ", "- ", "[a](b)", "\u2028");
  fc.assert(fc.property(fc.array(piece), (pieces) => void expect(tags(`${pieces.join("")}x`)).toEqual(tags("x"))));
});

test("both files have a JSON Schema", () => {
  expect(z.toJSONSchema(intakeSchema, { io: "input" }).required).toEqual(["schema_version", "id", "title", "sections"]);
  expect(z.toJSONSchema(intakeAnswersSchema).required).toEqual(["schemaVersion", "intake", "answers"]);
});
