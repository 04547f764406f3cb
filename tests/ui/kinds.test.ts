import fs from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { councilProject, notes } from "../kinds/council/support.ts";
import { answerTo, askedIn, FLAGS, itemsProject, tickets } from "../kinds/items/support.ts";
import { PITCH, POPULATION, populationProject, variants } from "../kinds/poll/panel.ts";
import { BUG, claim, DOWN, finding, repo, stats } from "../kinds/review/support.ts";
import { FANOUT, nexusProject, pages, startHeldFanout } from "../nexus/support.ts";
import { never, startProvider } from "../support/provider.ts";
import { on } from "../support/study.ts";
import { startUi } from "../support/ui.ts";

const run = "latest";
const countsOf = ({ filters }) => Object.fromEntries(filters.map(({ label, count }) => [label, count]));
const PATIENT = { timeout: 60_000 };

function filesOf({ dir }) {
  const folder = path.join(dir, ".moot");
  return fs
    .readdirSync(folder, { recursive: true })
    .map((name) => [name, fs.statSync(path.join(folder, name)).mtimeMs]);
}

test("only runs that pair are offered, and two are compared under plain names", async () => {
  const project = await populationProject(({ pitch }) => ({ buys: pitch === "freedom" }));
  const flags = [POPULATION, "--n", 12];
  const [a, b, reseeded, both] = await Promise.all(
    [PITCH, ["--context", "pitch=warm.md"], [...PITCH, "--seed", 4], variants("plain.md", "warm.md")].map(
      async (more) => (await project.run(...flags, more)).run,
    ),
  );
  const { call } = await startUi(project);
  const before = filesOf(project);
  const { runs } = await call("comparable", { a });
  expect(runs.map(({ run }) => run).sort()).toEqual([a, b, reseeded].sort());
  expect(runs.filter(({ pairs }) => pairs)).toMatchObject([{ run: b, shown: ["warm.md"] }]);
  for (const run of [a, both]) expect(await call("isComparable", { run })).toEqual({ isSo: run === a });
  const { html } = await call("compare", { a, b });
  expect(html.markup).toMatch(/Simulated units.*“Run B” wins.*<svg/s);
  expect(html.markup).not.toMatch(/moot |--model|pitch=/);
  for (const [other, reason] of [
    [reseeded, "different cards"],
    [both, "variants of its own"],
    [a, "Both names"],
  ]) {
    const { obstacle } = await call("compare", { a, b: other });
    expect(obstacle.reason).toContain(reason);
    expect(obstacle.advice).not.toMatch(/--|moot/);
  }
  expect(filesOf(project)).toEqual(before);
});

test("a council's rounds tell a vote, a change of mind, a failure and an answer to come apart", async () => {
  const project = await councilProject(({ agent, round }) => {
    if (round === 1) return agent === "code-reviewer" ? DOWN : "Defer";
    return agent === "product-designer" ? never() : notes(agent === "product-manager" ? "Ship" : "defer.");
  });
  const agents = "product-manager,principal-engineer,product-designer,code-reviewer";
  project.start(["run", 3, "Ship it?", "--agents", agents, "--resolve", "off", ...project.backend]);
  const { call } = await startUi(project);
  const [first, second, ...later] = await vi.waitFor(async () => {
    const { rounds } = await call("rounds", { run });
    expect(rounds[1].turns.filter(({ vote }) => vote)).toHaveLength(3);
    return rounds;
  }, PATIENT);
  expect(later).toEqual([]);
  expect(first.sides).toMatchObject([{ stance: "Defer", count: 3 }]);
  expect(first.turns[3].failure).toContain("No.");
  expect(second.turns.map(({ movedFrom }) => movedFrom)).toEqual(["Defer", undefined, undefined, undefined]);
  expect(second.turns.map(({ series }) => series)).toEqual([1, 0, undefined, 0]);
  expect(second.turns[2]).toEqual({ agent: "product-designer", job: "product-designer.r2" });
  expect((await call("items", { run })).error.message).toContain("is not an item-jury");
});

test("findings stand beside the code as the run froze it, and a dismissal shows at once", async () => {
  const other = "name = name.slice(1);";
  const project = await repo(undefined, { "stats.js": stats(BUG, { other: `  ${other}\n` }) });
  const slight = claim({ line: 11, quote: other, severity: "low", title: "The first letter is lost" });
  const invented = claim({ quote: "launch(rockets)", title: "Rockets go up" });
  project.model.review = (request) => [...finding(slight, claim())(request), invented];
  project.model.check = ({ user }) => (user.includes(slight.title) ? "refuted" : "confirmed");
  await project.review();
  project.write("stats.js", "Rewritten since.\n");
  const { call } = await startUi(project);
  const before = filesOf(project);
  const all = await call("findings", { run });
  expect(countsOf(all)).toEqual({ All: 3, Confirmed: 1, "Not found in the code": 1, Refuted: 1 });
  const { base64 } = await call("downloadData", { run, format: "sarif" });
  const [{ results }] = JSON.parse(Buffer.from(base64, "base64").toString()).runs;
  expect(results[0].locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: "stats.js" },
    region: { startLine: 3 },
  });
  const [{ id, lines }, unplaced] = all.rows;
  expect(lines.filter(({ isMeant }) => isMeant)).toMatchObject([{ number: 3, mark: "+", text: `  ${BUG}` }]);
  expect(lines.map(({ number, mark }) => number + mark).slice(0, 5)).toEqual(["1 ", "2 ", "3-", "3+", "4 "]);
  expect(unplaced.lines).toEqual([]);
  expect((await call("findings", { run, only: "refuted" })).rows).toMatchObject([{ title: slight.title }]);
  expect(filesOf(project)).toEqual(before);

  expect((await call("dismiss", { run, id, reason: " " })).error.code).toBe("invalid-input");
  await call("dismiss", { run, id, reason: "No list is <empty>." });
  const { rows } = await call("findings", { run, only: "dismissed" });
  expect(rows).toMatchObject([{ id, remarks: { markup: expect.stringContaining("No list is &#60;empty&#62;.") } }]);
});

test("items come disputed first, by the page, and a failure is no vote", async () => {
  const items = tickets(45).map((item, n) => (n === 7 ? { ...item, gold: "feature" } : item));
  const project = itemsProject({ "items.json": items });
  const votes = {
    30: ["bug", "bug", "feature"],
    40: ["bug", "feature", "question"],
    44: ["feature", undefined, "feature"],
  };
  const vote = ({ juror, n }) => (votes[n] ?? ["bug", "bug", "bug"])[["ash", "birch", "cedar"].indexOf(juror)];
  const provider = await startProvider(({ system, user }) =>
    vote(askedIn(system + user)) ? { answer: answerTo(system + user, vote) } : { text: "I cannot say." },
  );
  await project.moot("run", FLAGS, "--gold", "gold", "--all", "--approved", on(provider, "mock"));
  const { call } = await startUi(project);
  const first = await call("items", { run });
  expect(countsOf(first)).toEqual({
    All: 45,
    Disputed: 2,
    Bug: 43,
    Feature: 1,
    "No majority": 1,
    "Missed the known answer": 1,
  });
  expect(first.rows.map(({ id }) => id).slice(0, 3)).toEqual(["T40", "T30", "T0"]);
  expect(first.rows[1]).toMatchObject({ verdict: "bug", cells: [{ text: "Ticket number 30." }] });
  expect(first.rows[1].jurors[2]).toEqual({ juror: "cedar", vote: "feature", differs: true, reason: "So it reads." });
  expect((await call("items", { run, offset: 40 })).rows.map(({ id }) => id)).toEqual([
    "T39",
    "T41",
    "T42",
    "T43",
    "T44",
  ]);
  expect((await call("items", { run, only: "wrong" })).rows).toMatchObject([{ id: "T7", gold: "feature" }]);
  const [{ jurors }] = (await call("items", { run, only: "is-feature" })).rows;
  expect(jurors[1]).toEqual({ juror: "birch", failure: expect.any(String) });
});

test("tasks show work under way, then the files changed and what a failed check printed", async () => {
  const { project, done } = startHeldFanout('console.log("b broke"); process.exit(1);');
  const { call } = await startUi(project);
  await vi.waitFor(
    async () => expect(countsOf(await call("tasks", { run }))).toEqual({ All: 2, "At work": 2 }),
    PATIENT,
  );
  project.write("../go", "");
  await done;
  const before = filesOf(project);
  expect((await call("tasks", { run })).rows).toMatchObject([
    { label: "Failed", changed: ["src/b.js"], problems: [{ output: expect.stringContaining("b broke") }] },
    { label: "Done", changed: ["src/a.js"], summary: "Renewed.", problems: [] },
  ]);
  const resumed = await call("forecast", { task: "resume", input: { run, approved: true } });
  expect(resumed.error.message).toContain("Go on in a terminal");
  expect(filesOf(project)).toEqual(before);
});

test("a fan-out that an assistant answers has tasks too", async () => {
  const project = nexusProject(pages());
  const { run } = await project.json("init", ...FANOUT);
  project.answer(run, "contact", { id: "contact", done: true });
  const { call } = await startUi(project);
  expect(countsOf(await call("tasks", { run }))).toEqual({ All: 3, Waiting: 2, Done: 1 });
});
