import fs from "node:fs";
import { expect, test } from "vitest";
import { audit, calibrate, init, intake, nexus, resume, run, themes } from "../dist/index.js";
import { gitIn, scratchProject } from "./support/project.ts";
import { startProvider } from "./support/provider.ts";
import { definition, panelInput, panelProject, profile, scripted } from "./support/study.ts";

const TEMPLATE =
  "You are {{unit.id}}, from the {{card.segment}}, aged {{card.age}}.\n{{context.pitch}}\nWrite to {{answer.path}}.";

const values = {
  definition: { ...definition, brief: { ...definition.brief, template: { text: TEMPLATE } } },
  profile,
  context: { pitch: { text: "Fresh soup at your door every Monday." } },
  n: 12,
  seed: 7,
};

const people = Array.from({ length: 30 }, (_, i) => ({ segment: i % 2 ? "town" : "country", age: 20 + i }));
const ofPeople = { ...values, profile: undefined, population: people, columns: ["segment", "age"] };
const briefsOf = ({ calls }) => calls.map(({ brief }) => brief.shared + brief.own).sort();

test("values give the briefs that files give, and in memory they leave the project and home empty", async () => {
  const [fromFiles, fromValues] = [scripted(), scripted()];
  await run({ ...panelInput(12), themes: false }, { ...panelProject().context, backend: fromFiles });
  const { context } = scratchProject();
  const { tally } = await run({ ...values, themes: false }, { ...context, backend: fromValues, memory: true });
  expect(briefsOf(fromValues)).toEqual(briefsOf(fromFiles));
  expect([...fs.readdirSync(context.dir), ...fs.readdirSync(context.home)]).toEqual([]);
  expect(tally.reproduce).toContain("--definition '<definition>.json' --profile '<profile>.json'");
  expect(tally.reproduce).toContain("--context 'pitch=<context.pitch>'");
});

test("a stored run of values is resumed, calibrated and sorted without them", async () => {
  const options = { ...scratchProject().context, backend: scripted() };
  const { run: id } = await init(ofPeople, options);
  const { tally } = await resume({ run: id, themes: false }, options);
  expect(tally.rate.all).toMatchObject({ yes: 4, of: 12 });
  const real = Array.from({ length: 10 }, (_, i) => ({ id: `S${String(i + 1).padStart(3, "0")}`, buys: i < 5 }));
  expect(await calibrate({ run: id, real }, options)).toMatchObject({ status: "calibrated" });
  for (const codebook of [["Price", { name: "Taste" }], { why_no: ["Price"] }, { name: "a.csv", text: "theme\nPrice" }])
    expect(await themes({ run: id, codebook, dryRun: true }, options)).toMatchObject({ status: "planned" });
});

test("variants take their names, and a text never hides a file of the same name", async () => {
  const backend = scripted();
  const variant = { pitch: ["pitch.md", { name: "pitch.md", text: "Stew." }, { text: "Salad." }] };
  const input = { ...values, context: undefined, variant, n: 2, themes: false };
  const { tally } = await run(input, { ...panelProject().context, backend });
  expect(tally.variants.map(({ name }) => name)).toEqual(["pitch.md", "pitch.md (2)", "pitch 3"]);
  for (const word of ["Fresh soup", "Stew.", "Salad."])
    expect(briefsOf(backend).filter((brief) => brief.includes(word))).toHaveLength(2);
});

test("a survey, a council's documents and a past survey are taken as values", async () => {
  const { context } = scratchProject();
  const provider = await startProvider();
  const on = { backend: "openai", baseUrl: provider.url, themes: false };
  const survey = { questions: [{ id: "buys", type: "yesno", ask: "Would you buy soup?" }] };
  expect((await run({ survey, n: 3, ...on }, context)).valid).toBe(3);
  const doc = [
    { name: "memo.md", text: "Leeks are dear." },
    { name: "memo.md", text: "Peas are cheap." },
  ];
  await run({ topic: "Soup?", rounds: 1, preset: "triad", doc, ...on }, context);
  expect(JSON.stringify(provider.requests.at(-1))).toMatch(/memo\.md.*Leeks are dear.*Peas are cheap/);
  const against = [{ text: "Soup or stew?", options: ["Soup", "Stew"], counts: [3, 7] }];
  const [plain, tested] = [
    await audit({ dryRun: true, ...on }, context),
    await audit({ against, dryRun: true, ...on }, context),
  ];
  expect(tested.calls).toBeGreaterThan(plain.calls);
});

test("a fan-out's units and a Nexus plan are taken as values, and a fan-out is refused in memory", async () => {
  const project = scratchProject({ "a.md": "A" });
  const git = gitIn(project);
  git("init");
  git("add", "-A");
  git("commit", "-m", "First");
  const brief = { template: { text: "Edit {{card.scope}}, and write to {{answer.path}}." } };
  const fanout = { ...definition, kind: "fanout", units: { source: "input" }, brief, tally: {} };
  const units = [{ id: "a", scope: "a.md" }];
  for (const given of [units, { schemaVersion: 1, units }])
    expect(await init({ definition: fanout, units: given }, project.context)).toMatchObject({ units: 1 });
  await expect(run({ definition: fanout, units }, { ...project.context, memory: true })).rejects.toMatchObject({
    code: "refused",
  });
  await expect(nexus.create({ plan: { schemaVersion: 1, tasks: 3 } }, project.context)).rejects.toThrow(
    "<plan>.json: tasks must be a list",
  );
});

test("an intake and its answers are read as values, but answers are recorded only in a file", async () => {
  const { context } = scratchProject();
  const questions = [{ id: "reader", ask: "Who reads it?", kind: "text" }];
  const given = { schema_version: 1, id: "page", title: "Page", sections: [{ id: "one", title: "One", questions }] };
  expect(await intake.check({ file: given }, context)).toMatchObject({ questions: 1 });
  await intake.record({ intake: given, answers: "answers.json", set: ["reader=Cooks"] }, context);
  const answers = JSON.parse(fs.readFileSync(`${context.dir}/answers.json`, "utf8"));
  expect((await intake.render({ intake: given, answers }, context)).brief).toContain("Cooks");
  await expect(intake.record({ intake: given, answers, set: ["reader=Bakers"] }, context)).rejects.toThrow(/"answers"/);
});

const circular = { schemaVersion: 1 };
circular.self = circular;

test.each([
  [
    { profile: { ...profile, dimensions: [{ name: "segment", values: 3 }] } },
    /^<profile>\.json: dimensions\[0\]\.values/,
  ],
  [{ definition: { ...values.definition, titel: "A" } }, /^<definition>\.json: .*unknown key "titel"/],
  [{ ...ofPeople, population: [...people, 5] }, /^<population>\.json: row 31 /],
  [
    { ...ofPeople, population: [{ segment: "town", age: Number.NaN }] },
    /^"population" is not plain data: "age" is NaN/,
  ],
  [{ profile: circular }, /^"profile" is not plain data/],
  [{ profile: new Map() }, /^"profile" is not plain data/],
  [{ context: { pitch: { txt: "Soup." } } }, /^"context\.pitch" must be a path/],
  [{ context: { pitch: { text: " " } } }, /^<context\.pitch> is empty/],
  [{ context: { pitch: { text: "x".repeat(17 * 2 ** 20) } } }, /the limit is 16 MiB/],
])("a bad value is refused by its option and place, before any call: %#", async (change, message) => {
  const backend = scripted();
  await expect(run({ ...values, ...change }, { ...scratchProject().context, backend })).rejects.toMatchObject({
    code: "invalid-input",
    message: expect.stringMatching(message),
  });
  expect(backend.calls).toEqual([]);
});
