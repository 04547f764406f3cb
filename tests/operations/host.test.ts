import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { answerOf, panel, panelProject, unapprovedPanel } from "../support/study.ts";

async function initPanel(n, files) {
  const project = panelProject(files);
  const { run } = await project.json("init", panel(n));
  return { ...project, run, folder: path.join(project.dir, ".moot/runs", run) };
}

test("a host takes a panel from briefs to tally", async () => {
  const { moot, json, run, folder, readRun, answer, write } = await initPanel(4);
  write("pitch.md", "Edited after init.");
  expect((await moot("briefs", "latest", "--wave", 3)).out).toMatch(/4 of 4 jobs.*waves of 3[\s\S]*Wave 2:\n +S004/);
  expect(readRun(run, "briefs/S004.md")).toMatch(new RegExp(`Fresh soup[^]*${folder}/answers/S004.json`));
  answer(run, "S001", `\ufeff${JSON.stringify(answerOf("S001"), null, 2).replaceAll("\n", "\r\n")}`);
  answer(run, "S002", { ...answerOf("S002"), buys: "maybe" });
  write("inbox/3.txt", `My answer:\n${JSON.stringify(answerOf("S003"))}`);
  expect((await moot("save", run.slice(0, 5), "S003", "--input", "inbox/3.txt")).code).toBe(0);

  const check = await moot("check", run);
  expect(check.code).toBe(1);
  expect(check.out).toMatch(/2 of 4 valid.*\nS002 invalid: field "buys" must be true or false.*\nS004 missing/);
  expect((await json("briefs", run)).briefs.map(({ job }) => job)).toEqual(["S004", "S002"]);
  expect(readRun(run, "briefs/S002.md")).toMatch(/could not be counted:\n- field "buys"/);

  const tally = await moot("tally", run, "--out", "out/tally.json");
  expect([tally.code, tally.out.split("\n")[0]]).toEqual([0, "Simulated shoppers are not people."]);
  expect(JSON.parse(readRun(run, "../../../out/tally.json")).rate.all).toMatchObject({
    yes: 1,
    of: 2,
    bounds: [0.25, 0.75],
  });
  expect((await moot("inspect", run)).out).toMatch(/valid 2, invalid 1, missing 1/);
  expect((await moot("list")).out).toMatch(new RegExp(`${run} +panel +briefed +2/4`));
  expect((await moot("show", run, "S002")).out).toMatch(/invalid: field "buys"[\s\S]*Fresh soup[\s\S]*"maybe"/);
  expect(readRun(run, "../.gitignore")).toBe("*\n");
});

test("the budget comes from the nearest config, and a refused run stays refused", async () => {
  const { moot, write } = panelProject({ "_bmad/config.yaml": "other: 1\nswarm:\n  budget: 40\n" });
  const unapproved = unapprovedPanel(30);
  expect((await moot("init", unapproved)).code).toBe(0);
  write(".moot/config.yml", "budget: 29\n");
  const refused = await moot("init", unapproved, "--json");
  expect(refused.json()).toMatchObject({ schemaVersion: 1, status: "needs-approval", calls: 30, budget: 29 });
  const { run } = refused.json();
  for (const verb of ["briefs", "check", "tally", "resume"]) {
    const { code, json } = await moot(verb, run, "--json");
    expect([code, json().status, json().run]).toEqual([2, "needs-approval", run]);
  }
});

test("the first valid answer stands, and a later edit is reported", async () => {
  const { moot, json, run, answer } = await initPanel(1);
  answer(run, "S001", { ...answerOf("S001"), buys: true });
  await moot("check", run);
  answer(run, "S001", { ...answerOf("S001"), buys: false });
  answer(run, "S01", answerOf("S001"));
  const { tally } = await json("tally", run);
  expect(tally.rate.all.yes).toBe(1);
  expect(tally.warnings).toContainEqual(expect.stringMatching(/edited.*S001/));
  expect(tally.warnings).toContainEqual(expect.stringMatching(/no open job.*S01\.json/));
});

test("inspect counts new answers and writes nothing", async () => {
  const { json, run, answer, readRun } = await initPanel(2);
  answer(run, "S001", answerOf("S001"));
  expect(await json("inspect", run)).toMatchObject({ valid: 1, invalid: 0, missing: 1 });
  expect(readRun(run, "journal.jsonl")).toBe("");
});

test("a refused reply changes nothing", async () => {
  const { moot, run, folder, write } = await initPanel(2);
  write("wrong.txt", answerOf("S002"));
  write(".moot/reply.txt", answerOf("S001"));
  write("long.txt", " ".repeat(1024 * 1024 + 1));
  for (const [file, problem] of [
    ["wrong.txt", /"id" must be "S001"/],
    [".moot/reply.txt", /not be under \.moot/],
    ["long.txt", /limit is 1 MiB/],
  ]) {
    expect(await moot("save", run, "S001", "--input", file)).toMatchObject({
      code: 1,
      err: expect.stringMatching(problem),
    });
  }
  expect(fs.readdirSync(path.join(folder, "answers"))).toEqual([]);
});

test("twenty saves at once lose nothing, and of rivals for one unit exactly one is told it was saved", async () => {
  const { start, json, run } = await initPanel(15);
  const save = (id, reason) =>
    start(["save", run, id, "--input", "-"], JSON.stringify({ ...answerOf(id), reason })).done;
  const ids = Array.from({ length: 14 }, (_, i) => `S${String(i + 2).padStart(3, "0")}`);
  const rivals = ["a", "b", "c", "d", "e", "f"];
  const codes = (
    await Promise.all([...rivals.map((reason) => save("S001", reason)), ...ids.map((id) => save(id, "x"))])
  ).map(({ code }) => code);
  expect([codes.slice(0, 6).toSorted(), codes.slice(6)]).toEqual([[0, 1, 1, 1, 1, 1], ids.map(() => 0)]);
  expect(await json("check", run)).toMatchObject({ status: "complete", valid: 15, warnings: [] });
  const [job] = (await json("show", run, "S001")).jobs;
  expect(job.exchanges.map(({ attempt }) => attempt.answer.reason)).toEqual([rivals[codes.indexOf(0)]]);
});

test("briefs and check stay short at a thousand units", async () => {
  const { moot, run } = await initPanel(1000);
  for (const flags of [["briefs"], ["check"], ["briefs", "--json"], ["check", "--json"]]) {
    const { out } = await moot(...flags, run);
    expect(out).toContain("1000");
    expect(out.length).toBeLessThan(4000);
  }
});

test.each(["cards.json", "context/pitch.md", "definition.json", "template.md", "run.json"])(
  "a changed %s is reported, not counted",
  async (name) => {
    const { moot, run, folder, readRun } = await initPanel(2);
    fs.writeFileSync(path.join(folder, name), readRun(run, name).replace("o", "0"));
    const { code, json } = await moot("tally", run, "--json");
    expect([code, json().error]).toEqual([1, { code: "damaged", message: expect.stringContaining(name) }]);
  },
);

test("errors of the command line are objects too", async () => {
  const { moot } = panelProject();
  for (const words of [
    ["tally", "nothing"],
    ["tally"],
    ["init", "--n", "ten"],
    ["tallly", "x"],
    ["list", "-d", "missing"],
  ]) {
    const { code, json } = await moot(words, "--json");
    expect([code, json().status, json().schemaVersion]).toEqual([1, "error", 1]);
  }
});

test("a closed pipe is no error", async () => {
  const { start, run } = await initPanel(2);
  const { child, done } = start(["tally", run]);
  child.stdout.destroy();
  expect(await done).toMatchObject({ code: 0, err: "" });
});

test("a silent unit holds up no later wave", async () => {
  const { json, run, answer } = await initPanel(60);
  const wave = async () => (await json("briefs", run, "--wave", 2)).briefs.map(({ job }) => job);
  expect(await wave()).toEqual(["S001", "S002"]);
  answer(run, "S002", answerOf("S002"));
  expect(await wave()).toEqual(["S003", "S004"]);
});

test("with nothing to sort, themes sends a host back to its briefs", async () => {
  const { json, run, answer } = await initPanel(3);
  answer(run, "S001", answerOf("S001"));
  expect((await json("themes", run)).next).toBe(`moot briefs ${run}`);
  for (const id of ["S002", "S003"]) answer(run, id, answerOf(id));
  expect((await json("themes", run)).next).not.toMatch(/resume/);
});
