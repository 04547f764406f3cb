import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { repo } from "../kinds/review/support.ts";
import { equip } from "../nexus/support.ts";
import { answerAs } from "../support/models.ts";
import { picturesIn } from "../support/pictures.ts";
import { repository, scratchProject } from "../support/project.ts";
import { startProvider } from "../support/provider.ts";
import { countsOf, isSorting, playing, THEMES } from "../support/sorter.ts";
import { giveOpinion, on, sortingOn, unitOf } from "../support/study.ts";

// The command line made each of these, with a loopback mock or a host answering. Every release must open them, so they never change.
const STORED = path.join(repository, "tests/fixtures/stored");

/** A copy of a stored project. Its `.moot` is kept as `moot`, and without the file that would make git ignore it. */
function stored(name) {
  const project = scratchProject();
  for (const file of fs.readdirSync(path.join(STORED, name), { recursive: true })) {
    const from = path.join(STORED, name, file);
    if (!fs.statSync(from).isFile()) continue;
    const to = path.join(project.dir, file.replace(/^moot\b/, ".moot"));
    project.write(to, fs.readFileSync(from));
    // Nexus notices a change of mode, which would otherwise follow the umask.
    fs.chmodSync(to, 0o644);
  }
  return project;
}

test.each([
  ["panel", "S001"],
  ["paused", "S001"],
  ["jury", "J002"],
  ["council", "product-manager"],
  ["fanout", "about"],
  ["format-2-panel", "S001"],
  ["format-3-panel", "S001"],
  ["format-3-audit", "C001"],
  ["format-3-pictures", "S001"],
  ["format-3-survey", "R001"],
  ["format-4-review", "logic-reviewer"],
  ["format-4-survey", "R001"],
  ["format-4-council", "product-manager"],
  ["format-4-items", "T-4"],
  ["format-4-fanout", "src-a-js"],
])("every reader opens the stored %s whole", async (name, unit) => {
  const { moot, json } = stored(name);
  expect((await json("inspect", "latest")).warnings).toEqual([]);
  for (const words of [["inspect"], ["tally"], ["export"], ["report"], ["show", unit]]) {
    const { code, all } = await moot(words[0], "latest", words.slice(1));
    expect(code, all).toBe(0);
    expect(all).not.toMatch(/damaged|are not counted|change nothing/i);
  }
});

test("a panel with variants gives the same counts", async () => {
  const { tally } = await stored("panel").json("tally", "latest");
  expect(tally.variants.map(({ rate }) => [rate.all.yes, rate.all.of])).toEqual([
    [2, 5],
    [5, 6],
  ]);
  expect(tally.comparison.pairs).toMatchObject([{ n: 5, difference: expect.closeTo(0.4), verdict: "too-close" }]);
  expect(tally.spend).toMatchObject({ calls: 13, input: 1300, output: 260, costUsd: expect.closeTo(0.00182, 6) });
});

test("a review gives the same findings, and owes no check", async () => {
  const { complete, findings, fixed } = (await stored("format-4-review").json("tally", "latest")).review;
  expect([complete, fixed.length, findings.map(({ id, status }) => `${id} ${status}`)]).toEqual([
    true,
    1,
    ["f212d01d confirmed", "f1138a58 unsure", "f1474dfc unanchored", "fbd7eb0e refuted"],
  ]);
});

test("a jury over items gives the same verdicts, and owes nothing more", async () => {
  const { tally, complete } = await stored("format-4-items").json("tally", "latest");
  expect(tally.items.map(({ verdict }) => verdict)).toEqual(["bug", "feature", "question", "bug", null, "feature"]);
  expect([complete, tally.accuracy.majority.right, tally.calls.jobs]).toEqual([true, 3, 17]);
  expect(tally.agreement.alpha).toBeCloseTo(14 / 47, 6);
});

test("a survey gives the same counts", async () => {
  const { questions } = (await stored("format-3-survey").json("tally", "latest")).tally;
  expect([questions.owns.shares.yes, questions.today.base, Math.round(questions.shop.nps)]).toEqual([0.465, 1.86, 18]);
});

test("a host's jury counts its repaired answer, and the one that was never read", async () => {
  const { tally } = await stored("jury").json("tally", "latest");
  expect(tally.units).toMatchObject({ total: 3, valid: 3 });
  expect(tally.counts.severity.all).toEqual({ none: 0, minor: 1, serious: 2 });
});

test("a council gives the same verdict, and owes nothing", async () => {
  const provider = await startProvider();
  const { status, synthesis } = await stored("council").json("resume", "latest", on(provider));
  expect([status, synthesis.verdict, synthesis.failed, provider.requests]).toEqual(["complete", "Proceed", [], []]);
  expect(synthesis.sharedRisks).toEqual(["A second van is needed."]);
});

test("a paused panel is finished with only the calls that it owes", async () => {
  const { json } = stored("paused");
  expect((await json("tally", "latest")).tally.rate.all).toMatchObject({ yes: 1, of: 3 });
  const provider = await startProvider(giveOpinion);
  expect((await json("resume", "latest", on(provider))).tally.rate.all).toMatchObject({ yes: 2, of: 6 });
  expect(provider.requests.map(({ user }) => unitOf(user)).sort()).toEqual(["S004", "S005", "S006"]);
});

test("a fan-out with one task accepted and one open is finished by hand", async () => {
  const { json, steps, write, moot } = equip(stored("fanout"));
  expect((await json("tally", "latest")).tally.units).toMatchObject({ total: 3, valid: 1 });
  const finish = async (id) => {
    write(`site/${id}/index.html`, "done\n");
    write(`site/${id}/reply.json`, { id, done: true });
    await moot("save", "latest", id, "--input", `site/${id}/reply.json`);
    await steps(`record ${id}`, `verify ${id}`, `accept ${id}`);
  };
  await finish("pricing");
  await steps("start contact");
  await finish("contact");
  expect((await json("tally", "latest")).tally.rate.all).toMatchObject({ yes: 3, of: 3 });
});

test("a one-command fan-out with one task failed is finished, and both tasks are committed", async () => {
  const { env, git, write, read, steps, agent, json, calls } = equip(stored("format-4-fanout"));
  const { tasks } = (await json("tally", "latest")).tally;
  expect(tasks).toMatchObject([{ status: "done", changed: ["src/a.js"] }, { status: "failed" }]);
  // The same files, author and time give the commit at which the run began.
  env.GIT_AUTHOR_DATE = env.GIT_COMMITTER_DATE = "2027-01-01T00:00:00Z";
  const migrated = read("src/a.js");
  write("src/a.js", "var a = 1;\n");
  git("init");
  git("add", "src", "test.js");
  git("commit", "-m", "first");
  write("src/a.js", migrated);
  await steps("retry src-b-js --extra");
  const flags = agent('put("src/b.js", "const b = 2;");', { done: true, summary: "Migrated." });
  expect(await json("nexus", "run", "latest", flags, "--approved")).toMatchObject({ status: "complete", accepted: 2 });
  await steps("commit --branch done");
  expect(git("grep", "const", "done")).toBe("done:src/a.js:const a = 1;\ndone:src/b.js:const b = 2;\n");
  expect(calls()).toHaveLength(1);
});

test("a review's memory keeps a finding open, and its dismissal holds", async () => {
  const { review, model, home, write } = await repo();
  model.review = () => [];
  // A memory's name follows from the project's path, so a first review makes the file that is replaced.
  await review();
  const folder = path.join(home, ".moot/reviews");
  const name = fs.readdirSync(folder).find((file) => file.endsWith(".json"));
  write(path.join(folder, name), fs.readFileSync(path.join(STORED, "review-memory/memory.json")));
  write(".moot/dismissed.yml", fs.readFileSync(path.join(STORED, "review-memory/moot/dismissed.yml")));
  const { earlier, findings } = await review();
  expect([earlier, findings.map(({ id, status, since }) => `${id} ${status} ${since}`)]).toEqual([
    "review-20270104-q1xo",
    ["f212d01d confirmed earlier", "f1138a58 dismissed earlier"],
  ]);
});

test("an intake's answers are kept, and the rest can be added", async () => {
  const { moot } = stored("intake");
  const intake = (...args) => moot("intake", ...args, "--intake", "intake.yml", "--answers", "answers.json");
  expect((await intake("plan")).code).toBe(2);
  await intake("record", "--set", "reader=Shop owners");
  expect((await intake("plan")).code).toBe(0);
  expect((await intake("render")).out).toMatch(/Shop owners.*plain.*The work cannot be sized/s);
});

test("show says so where an older run's brief cannot be reproduced, and only there", async () => {
  const rebuilt = async (name, unit) => {
    const { jobs } = (await stored(name).moot("show", "latest", unit, "--json")).json();
    return jobs.flatMap(({ exchanges }) => exchanges.map((exchange) => exchange.rebuilt === true));
  };
  expect(await rebuilt("panel", "S001")).toEqual([false, false]);
  expect(await rebuilt("council", "product-manager")).toEqual([true, true]);
  expect((await stored("council").moot("show", "latest", "product-manager")).out).toContain("cannot be reproduced");
});

test("a panel in format 2 gives the same count, and shows the brief that it stored", async () => {
  const { json } = stored("format-2-panel");
  expect((await json("tally", "latest")).tally.units).toMatchObject({ total: 4, valid: 4 });
  const [{ exchanges }] = (await json("show", "latest", "S001")).jobs;
  expect(exchanges.map(({ brief, rebuilt }) => [brief.shared.includes("Fresh soup"), rebuilt])).toEqual([
    [true, undefined],
  ]);
});

test("a gate in format 2 still cannot pass the code that it left unread", async () => {
  const { code, json } = await stored("format-2-gate").moot("tally", "latest", "--json");
  expect([code, json().gate]).toEqual([1, "undecided"]);
});

test("a panel of shares in format 3 gives the same figures, under the audit that it froze", async () => {
  const { tally } = await stored("format-3-panel").json("tally", "latest");
  expect(tally.variants.map(({ rate }) => rate.all.rate)).toEqual([0.2, 0.24]);
  expect(tally.counts.factor.all).toEqual({ price: 1.8, need: 1.2, trust: 0 });
  expect(tally.comparison).toMatchObject({ margin: 0.05, winner: null, pairs: [{ n: 3, difference: 0.04 }] });
  expect(tally.audits).toMatchObject([{ model: "test-model", audit: { passed: true, error: 0.1 } }]);
});

test("a paused panel of pictures in format 3 is finished with the picture that it owes", async () => {
  const provider = await startProvider(giveOpinion);
  const project = stored("format-3-pictures");
  expect((await project.json("resume", "latest", on(provider))).status).toBe("complete");
  const frozen = ".moot/runs/shoppers-20270104-9e9g/pictures/c008ed3fbb5eba01fbe0.png";
  const picture = fs.readFileSync(path.join(project.dir, frozen), "base64");
  expect(provider.requests.map(({ body }) => picturesIn(body))).toEqual([[picture]]);
});

test("a paused audit in format 3 is finished with only the calls that it owes", async () => {
  const provider = await startProvider(answerAs({ "test-model": () => 40 }));
  const { audit } = await stored("format-3-audit").json("resume", "latest", on(provider));
  expect(audit).toMatchObject({ answers: { valid: 146 }, controls: { of: 16 }, error: 0.1, uniformError: 0.3 });
  expect(provider.requests).toHaveLength(140);
});

test("a kept audit is still stated by a new panel", async () => {
  const { json, home } = scratchProject({ "pitch.md": "Soup." });
  fs.cpSync(path.join(STORED, "format-3-kept"), path.join(home, ".moot"), { recursive: true });
  const { tally } = await json(
    "run",
    "--preset",
    "buyer-panel",
    "--context",
    "pitch=pitch.md",
    on(await startProvider()),
  );
  expect(tally.audits).toMatchObject([{ audit: { controls: { passed: 16, of: 16 }, rewording: 0.05, error: 0.1 } }]);
});

test("a survey in format 4 gives the same themes and follow-up for each version", async () => {
  const { variants, ladders } = (await stored("format-4-survey").json("tally", "latest")).tally;
  expect(ladders).toHaveLength(2);
  const against = { [THEMES.price]: 2, [THEMES.time]: 1 };
  expect(variants.map(({ open }) => countsOf(open.why_no))).toEqual([against, against]);
  expect(variants.map(({ followUps }) => followUps["follow-up-1"])).toMatchObject([
    { base: 1.8, shares: { yes: 0.4 } },
    { base: 2.1, shares: { yes: 0.4 } },
  ]);
});

test("a council in format 4 keeps its merged points and its follow-up", async () => {
  const { synthesis } = await stored("format-4-council").json("tally", "latest");
  expect([synthesis.mergedBy, synthesis.risks.map(({ raisedBy }) => raisedBy.length)]).toEqual(["model", [2, 1]]);
  expect(synthesis.followUps[0].sides.map(({ stance, count }) => [stance, count])).toEqual([
    ["May", 2],
    ["June", 1],
  ]);
});

test.each(["panel", "jury", "council", "format-2-panel", "format-3-panel", "format-3-survey"])(
  "the stored %s is raised to format 4 by a follow-up, keeps its result, and sorts nothing unasked",
  async (name) => {
    const provider = await startProvider();
    const { json, readRun } = stored(name);
    const resultOf = ({ tally, synthesis }) => [tally?.rate, tally?.counts, tally?.questions, synthesis?.risks];
    const before = await json("tally", "latest");
    const after = await json("ask", "latest", "Sure?", "--type", "yesno", sortingOn(provider));
    expect(JSON.parse(readRun(after.run, "run.json")).format).toBe(4);
    expect([provider.requests.length > 0, provider.requests.some(isSorting)]).toEqual([true, false]);
    expect(resultOf(await json("tally", "latest"))).toEqual(resultOf(before));
    expect((await json("inspect", "latest")).warnings).toEqual([]);
  },
);

test("an older run is raised to format 4 by its themes", async () => {
  const { json, readRun, write } = stored("panel");
  write("themes.txt", "Cost: the price");
  const provider = await startProvider(playing());
  const { run, tally } = await json("themes", "latest", "--codebook", "themes.txt", sortingOn(provider));
  expect([JSON.parse(readRun(run, "run.json")).format, tally.open.why_no.sorted]).toEqual([4, 3]);
});
