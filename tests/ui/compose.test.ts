import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { png } from "../support/pictures.ts";
import { gitIn, repository } from "../support/project.ts";
import { projectWithProvider, startUi } from "../support/ui.ts";

const ROWS = [...Array(14).keys()].map(
  (i) => `Ann Lee${"abcdefghijklmn"[i]},a${i}@example.com,Bo Ek,${i % 2 ? "Pro" : "Free"},${i + 1}`,
);
const CUSTOMERS = ["Kunde,Post,Owner,Plan Type,Seats", ...ROWS].join("\n");
const SURVEY = "questions:\n  - { id: buys, ask: Would you buy it?, type: yesno }\n";

async function start(files = {}) {
  const project = await projectWithProvider(files);
  const ui = await startUi(project);
  /** Opens a draft as the editor does. */
  async function open(action, input) {
    const { id, error } = await ui.call(action, input);
    if (error) throw new Error(error.message);
    let { form, revision, notes } = await ui.call("draft", { id });
    async function edit(change) {
      change(form);
      const kept = await ui.call("keepDraft", { id, revision, form });
      revision = kept.revision;
      return kept;
    }
    const add = (name, bytes, isList = false) =>
      ui.call("addToDraft", { id, name, isList, data: Buffer.from(bytes).toString("base64") });
    return { id, form, notes, edit, add, save: (more = {}) => ui.call("saveDraft", { id, revision, ...more }) };
  }
  return { ...project, ui, call: ui.call, open, openFile: (file) => open("draftOfFile", { file }) };
}

const pitch = (text) => (form) => Object.assign(form.material[0].versions[0], { text });

test("a pasted pitch is saved as a survey that the command line runs, and the preview is what is sent", async () => {
  const { open, call, json, provider, read } = await start();
  const draft = await open("newDraft", { from: "survey" });
  expect((await draft.save()).error.problems).toEqual([
    { path: ["show", "pitch", "text"], message: "This must not be empty." },
  ]);
  await draft.edit(pitch("Soup by post. It costs $18."));
  const preview = await call("previewDraft", { id: draft.id, card: 3 });
  expect(provider.requests).toEqual([]);
  const { input } = await draft.save();
  expect(input).toEqual({ survey: "studies/soup-by-post/study.yml" });
  expect((await json("run", "--survey", input.survey, "--seed", 1)).status).toBe("complete");
  expect(provider.requests.map(({ system, user }) => [system, user])).toContainEqual([preview.shared, preview.own]);
  expect(await call("studies")).toMatchObject({ drafts: [], surveys: [{ file: input.survey }] });
  // Its owner knows it by the pitch, which a report's reader is not shown.
  expect((await json("list")).runs).toMatchObject([{ title: "Soup by post." }]);
  expect(read((await json("report", "latest")).path)).not.toMatch(/soup/i);
});

test("problems come with their field, and name no id or flag", async () => {
  const { open } = await start();
  const draft = await open("newDraft", { from: "example" });
  const { problems } = await draft.edit((form) => {
    form.n = "many";
    form.prices = ["$3,50", "$5"];
    form.questions[2].options[1].text = "the food";
    form.questions.shift();
  });
  expect(problems.map(({ field }) => field)).toEqual(
    expect.arrayContaining(["n", "ladder.price", "questions.1.options", "questions.2.if.tries"]),
  );
  expect(problems.map(({ message }) => message).join()).not.toMatch(/--|tries/);
});

test("versions at several prices need a lead that measures demand", async () => {
  const draft = await (await start()).open("newDraft", { from: "example" });
  expect((await draft.edit((form) => form.prices.push("$1", "$2"))).problems).toEqual([]);
  expect((await draft.edit((form) => Object.assign(form, { primary: "appeal" }))).problems).toMatchObject([
    { field: "primary" },
  ]);
});

test("a draft outlives its server, out of git's sight, and a tab that fell behind cannot overwrite it", async () => {
  const project = await start();
  const draft = await project.open("newDraft", { from: "survey" });
  await draft.edit(pitch("Half a thought"));
  project.ui.child.kill("SIGKILL");
  const { call } = await startUi(project);
  expect((await call("studies")).drafts).toMatchObject([{ id: draft.id, title: "Half a thought" }]);
  expect(project.read(".moot/drafts/.gitignore")).toBe("*\n");
  expect((await call("keepDraft", { id: draft.id, revision: 0, form: draft.form })).error.message).toMatch(
    /another tab/,
  );
  await call("discardDraft", { id: draft.id });
  expect((await call("draft", { id: draft.id })).error.code).toBe("not-found");
});

test("only the ticked columns of a customer list are sent, and none that identifies people is suggested", async () => {
  const { open, json, provider, read, call, dir, env } = await start();
  const draft = await open("newDraft", { from: "survey" });
  const { file, list } = await draft.add("our list.csv", CUSTOMERS, true);
  const named = (flag) => list.columns.filter((column) => column[flag]).map(({ name }) => name);
  expect(named("isPersonal")).toEqual(["Kunde", "Post", "Owner"]);
  expect(named("isSuggested")).toEqual(["Plan Type"]);
  const chosen = { file, columns: ["Plan Type"], weight: "" };
  const tooMany = await call("tryDraftList", { id: draft.id, list: chosen, n: "20", method: "shares" });
  expect(tooMany.error.message).toMatch(/ask 14 or fewer/);
  await draft.edit(pitch("Soup"));
  await draft.edit((form) => Object.assign(form, { list: { ...chosen, weight: "Seats" } }));
  const { input } = await draft.save();
  expect(parse(read(input.survey)).population).toEqual({
    file: "our-list.csv",
    columns: ["Plan Type"],
    weight: "Seats",
  });
  await json("run", "--survey", input.survey);
  const sent = JSON.stringify(provider.requests);
  expect(sent).toContain("plan type: Pro");
  expect(sent).not.toMatch(/Ann Lee|example\.com|seats/i);
  const git = gitIn({ dir, env });
  git("init");
  const added = git("add", "--dry-run", ".");
  expect(added).toContain("study.yml");
  expect(added).not.toContain("our-list.csv");
});

test("flags replace a survey's population, and it cannot name credentials", async () => {
  const population = (file) => `population: { file: ${file}, columns: [Plan Type] }\n${SURVEY}`;
  const { json, readRun } = await projectWithProvider({
    "a/s.yml": population("list.csv"),
    "a/list.csv": CUSTOMERS,
    "other.csv": CUSTOMERS.replace("Owner", "Region"),
    "bad.yml": population("credentials.csv"),
    "credentials.csv": CUSTOMERS,
  });
  const fields = async (...flags) =>
    Object.keys(JSON.parse(readRun((await json("init", "--survey", "a/s.yml", ...flags)).run, "cards.json"))[0]);
  expect(await fields()).toEqual(["id", "plan_type"]);
  expect(await fields("--columns", "Seats")).toEqual(["id", "seats"]);
  expect(await fields("--population", "other.csv", "--columns", "Region")).toEqual(["id", "region"]);
  const { error } = await json("init", "--survey", "bad.yml");
  expect(error.problems).toEqual([{ path: ["population", "file"], message: expect.stringContaining("credentials") }]);
});

test("an upload is refused with its reason, and never replaces a file", async () => {
  const { openFile, read, write, dir } = await start({ "s.yml": SURVEY, "ad.png": "mine" });
  const draft = await openFile("s.yml");
  expect((await draft.add("deck.pdf", "not one")).error.message).toMatch(/^deck.pdf is damaged/);
  expect((await draft.add(".env", "KEY=1")).error.message).toMatch(/credentials/);
  expect((await draft.add("empty.csv", "", true)).error.message).toMatch(/lists nobody/);
  expect((await draft.add("../ad.png", png())).file).toBe("ad-2.png");
  const { file } = await draft.add("ad.png", png({ shade: 9 }));
  expect(file).toBe("ad-3.png");
  await draft.edit((form) => form.material.push({ name: "ad", versions: [{ label: "", text: "", file }] }));
  write(file, "came later");
  expect((await draft.save()).error.message).toMatch(/Another file is now at ad-3.png/);
  expect([read("ad.png"), read(file), read("s.yml")]).toEqual(["mine", "came later", SURVEY]);
  fs.rmSync(path.join(dir, file));
  await draft.save();
  expect(fs.readFileSync(path.join(dir, file))).toEqual(png({ shade: 9 }));
});

test("saving changes only what was edited, in a file with a BOM, CRLF, comments and numbers as options", async () => {
  const lines = [
    "\ufeff# Our tracker",
    "$schema: survey.json",
    "title: Versions # for the board",
    "questions:",
    "  # Asked since 2019",
    "  - id: uses",
    "    ask: Which do you use?",
    "    type: choice",
    "    options: [1.10, 007, 2]",
    "  # New",
    '  - { id: spend, ask: "How much?", type: number, min: 1.50, if: { uses: 1.10 } }',
    "  - { id: likes, ask: Do you like it?, type: yesno }",
    "",
  ];
  const { openFile, read } = await start({ "s.yml": lines.join("\r\n") });
  const draft = await openFile("s.yml");
  expect(draft.form.questions[0].options.map(({ text }) => text)).toEqual(["1.10", "007", "2"]);
  await draft.edit((form) => {
    form.title = "Releases";
    form.questions.unshift(form.questions.pop());
  });
  await draft.save();
  const expected = [
    lines[0],
    lines[1],
    "title: Releases # for the board",
    lines[3],
    lines[11],
    ...lines.slice(4, 11),
    "",
  ];
  expect(read("s.yml")).toBe(expected.join("\r\n"));
  await draft.edit((form) => Object.assign(form.questions[1].options[0], { text: "1.20" }));
  await draft.save();
  expect(read("s.yml")).toContain('["1.20", 007, 2]');
  expect(parse(read("s.yml").slice(1)).questions[2].if).toEqual({ uses: ["1.20"] });
});

test("editing an anchored list leaves the questions that share it as they were", async () => {
  const text = `questions:
  - &first { id: a, ask: A?, type: scale, options: &points [Low, High] }
  - { id: b, ask: B?, type: scale, options: *points }
  - { <<: *first, id: c }
`;
  const { openFile, read } = await start({ "s.yml": text });
  const draft = await openFile("s.yml");
  await draft.edit((form) => Object.assign(form.questions[1], { ask: "Bee?" }));
  await draft.save();
  expect(read("s.yml")).toContain("ask: Bee?, type: scale, options: *points");
  await draft.edit((form) => Object.assign(form.questions[0].options[1], { text: "Top" }));
  await draft.save();
  const { questions } = parse(read("s.yml"), { merge: true });
  expect(questions.map(({ options }) => options[1])).toEqual(["Top", "High", "High"]);
});

test("a JSON survey stays JSON, with the keys that the form does not show", async () => {
  const survey = { schemaVersion: 1, ...parse(SURVEY) };
  const { openFile, read } = await start({ "s.json": JSON.stringify(survey, null, "\t") });
  const draft = await openFile("s.json");
  await draft.edit((form) => Object.assign(form, { n: "30" }));
  await draft.save();
  expect(JSON.parse(read("s.json"))).toEqual({ ...survey, n: 30 });
  expect(read("s.json")).toContain('\n\t"n": 30');
});

test("a file that changed on disk is left alone, and the edits can be saved elsewhere or dropped", async () => {
  const mine = `show: { pitch: docs/p.md }\n${SURVEY}`;
  const { openFile, read, write, call } = await start({ "s.yml": mine, "docs/p.md": "Soup" });
  const draft = await openFile("s.yml");
  await draft.edit((form) => Object.assign(form, { title: "Mine" }));
  write("s.yml", `title: Theirs\n${mine}`);
  expect((await draft.save()).error.message).toMatch(/changed or deleted since/);
  expect((await draft.save({ asNew: true })).path).toBe("studies/mine/study.yml");
  expect([read("s.yml"), read("studies/mine/docs/p.md")]).toEqual([`title: Theirs\n${mine}`, "Soup"]);

  const again = await openFile("s.yml");
  write("s.yml", `title: Newer\n${mine}`);
  expect((await call("draft", { id: again.id })).form.title).toBe("Newer");
});

test("surveys are found outside dependencies, and what cannot be opened says why", async () => {
  const { call, dir, home, write, openFile } = await start({
    "a/b/s.yml": SURVEY,
    "broken.yml": `${SURVEY}  - { id: buys, ask: Again?, type: text }\n`,
    "node_modules/x/s.yml": SURVEY,
    ".moot/presets/s.yml": SURVEY,
    "intake.yml": fs.readFileSync(path.join(repository, "scaffolds/survey/intake.yml"), "utf8"),
    "shows.yml": `show: { a: .env }\n${SURVEY}`,
    ".env": "KEY=hush",
  });
  write(`${home}/s.yml`, SURVEY);
  fs.symlinkSync(`${home}/s.yml`, path.join(dir, "link.yml"));
  expect((await call("studies")).surveys.map(({ file }) => file)).toEqual(["a/b/s.yml", "broken.yml", "shows.yml"]);
  await expect(openFile("broken.yml")).rejects.toThrow(/broken.yml:3.*repeats "buys"/);
  await expect(openFile("link.yml")).rejects.toThrow(/outside the project/);
  await expect(openFile("../home/s.yml")).rejects.toThrow(/outside the project/);
  await expect(openFile(".moot/presets/s.yml")).rejects.toThrow(/hidden folder/);
  const { id } = await openFile("shows.yml");
  expect((await call("draftMaterial", { id, file: ".env" })).error.message).toMatch(/credentials/);
  expect((await call("previewDraft", { id })).error.message).toMatch(/credentials/);
});

test("a copy of a survey sends what the run sent, though its files are gone", async () => {
  const example = fs.readFileSync(path.join(repository, "examples/survey/survey.yml"), "utf8");
  const more =
    "n: 2\nlanguage: German\nvariants: { ad: [a.png, { label: Words, text: Buy }] }\nladder: { price: [$1, $2] }\n";
  const { json, open, provider, dir } = await start({ "old/s.yml": example + more, "old/a.png": png() });
  async function sentBy(survey) {
    const { run } = await json("run", "--survey", survey, "--seed", 5, "--no-themes");
    return {
      run,
      sent: provider.requests
        .splice(0)
        .map(({ body }) => JSON.stringify(body.messages))
        .sort(),
    };
  }
  const { run, sent } = await sentBy("old/s.yml");
  expect(sent).toHaveLength(8);
  fs.rmSync(path.join(dir, "old"), { recursive: true });
  const copy = await open("draftOfRun", { run });
  expect(copy.notes).toEqual([]);
  expect((await sentBy((await copy.save()).input.survey)).sent).toEqual(sent);
});

test("a copy of a panel keeps its list while that is unchanged, and its cards after that", async () => {
  const { json, open, write, read } = await start({ "p.md": "Soup", "list.csv": CUSTOMERS });
  const flags = ["--preset", "buyer-panel", "--context", "pitch=p.md"];
  const { run } = await json("init", ...flags, "--population", "list.csv", "--columns", "plan_type");
  const copy = await open("draftOfRun", { run });
  expect(copy.form).toMatchObject({
    list: { file: "list.csv", columns: ["Plan Type"] },
    questions: [{ type: "yesno" }],
  });
  write("list.csv", CUSTOMERS.replaceAll("Pro", "Team"));
  const later = await open("draftOfRun", { run });
  expect(later.notes.join()).toMatch(/list of cards/);
  const { survey } = (await later.save()).input;
  expect(read(path.join(path.dirname(survey), "cards.csv"))).toContain("Pro");
  expect((await json("init", "--survey", survey)).units).toBe(12);

  const stock = await open("draftOfRun", { run: (await json("init", ...flags, "--method", "votes")).run });
  expect(stock.form.list).toBeUndefined();
  expect((await stock.save()).status).toBeUndefined();
});

test("a council is copied with its documents, and a jury is not", async () => {
  const { json, open, call } = await start({ "plan.md": "The plan" });
  const { run } = await json("init", 1, "Build it?", "--preset", "product-triad", "--doc", "plan.md");
  const copy = await open("draftOfRun", { run });
  expect((await copy.save()).input).toMatchObject({
    topic: "Build it?",
    rounds: 1,
    decision: "Proceed / Defer / Reject",
    doc: [{ name: "plan", text: "The plan" }],
  });
  const { problems } = await copy.edit((form) => Object.assign(form, { agents: ["nobody"], decision: "Why not?" }));
  expect(problems.map(({ field }) => field)).toEqual(["agents", "agents.0", "decision"]);
  const jury = await json("init", "--preset", "pitch-jury", "--context", "pitch=plan.md");
  expect((await call("draftOfRun", { run: jury.run })).error.message).toMatch(/^Only a survey/);
});

test("a study run twice pairs with itself, and a copy with its run", async () => {
  const { json, open, call } = await start({ "s.yml": SURVEY });
  const runOf = async (draft) => (await json("init", "--survey", (await draft.save()).input.survey)).run;
  const partners = async (a) => (await call("comparable", { a })).runs.filter(({ pairs }) => pairs);
  const draft = await open("newDraft", { from: "survey" });
  await draft.edit(pitch("Soup by post."));
  const [first, second] = [await runOf(draft), await runOf(draft)];
  expect(await partners(first)).toMatchObject([{ run: second, shown: ["“Soup by post.”"] }]);

  const { run } = await json("init", "--survey", "s.yml", "--seed", 77, "--repeat", 2);
  const copy = await open("draftOfRun", { run });
  expect(copy.notes.join()).toContain("asks each once");
  const copied = await runOf(copy);
  expect(await partners(run)).toMatchObject([{ run: copied }]);
  expect((await json("init", "--survey", (await copy.save()).input.survey, "--seed", 3)).seed).toBe(3);
});

test("a copy of a council says that it holds every round", async () => {
  const { json, open } = await start();
  const { run } = await json("init", 3, "Build it?", "--preset", "product-triad", "--until-settled");
  expect((await open("draftOfRun", { run })).notes.join()).toContain("holds every round");
});

test("a copy of a scale ticks only what its author chose", async () => {
  const scale = { ask: "Would you?", type: "scale", options: ["Never", "Maybe", "Likely", "Surely", "Don't know"] };
  const questions = [
    { ...scale, id: "plain" },
    { ...scale, id: "chosen", top: ["Surely"], last: ["Maybe"] },
  ];
  const { json, open } = await start({ "s.json": { questions } });
  const { form } = await open("draftOfRun", { run: (await json("init", "--survey", "s.json")).run });
  const ticked = (mark) =>
    form.questions.map(({ options }) => options.filter((own) => own[mark]).map(({ text }) => text));
  expect(ticked("isTop")).toEqual([[], ["Surely"]]);
  expect(ticked("isLast")).toEqual([[], ["Don't know", "Maybe"]]);
});
