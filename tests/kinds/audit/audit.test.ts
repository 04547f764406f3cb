import fs from "node:fs";
import path from "node:path";
import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { DEFAULT_MODEL } from "../../../src/backends/local/name.ts";
import { run } from "../../../src/index.ts";
import { answerAs, constant, sensible, swayedBy } from "../../support/models.ts";
import { scratchProject } from "../../support/project.ts";
import { startProvider } from "../../support/provider.ts";
import { on } from "../../support/study.ts";

const CONTROL_CALLS = 192;
const PANEL = ["--preset", "buyer-panel", "--seed", 1];
const PITCH = ["--context", "pitch=plain.md"];
const VARIANTS = ["--variant", "pitch=plain.md", "--variant", "pitch=warm.md"];
const AGAINST = ["--against", "survey.json"];
const FILES = {
  "plain.md": "A kettle that sings.",
  "warm.md": "A kettle that sings to you.",
  "survey.json": [
    { text: "Do you cycle?", options: ["Yes", "No"], counts: [400, 100] },
    { text: "What do you drink?", options: ["Tea", "Coffee", "Cocoa", "Water"], counts: [6, 3, 1, 0] },
  ],
};

/** The same model, which also gives the warm pitch 6 points more than the plain one. */
const likingWarmth = (model) => (brief) => model(brief) + (brief.includes("sings to you") ? 6 : 0);

/** `models` may be changed while the test runs. */
async function setUp(models, interfere = () => undefined) {
  const project = scratchProject(FILES);
  const provider = await startProvider((request, place) => interfere(request, place) ?? answerAs(models)(request));
  const [first] = Object.keys(models);
  const audit = (flags = [], model = first) => project.json("audit", "--approved", on(provider, model), flags);
  const panel = (flags = PITCH, model = first) => project.json("run", PANEL, on(provider, model), flags);
  const report = async (run) => (await project.json("report", run)).finding;
  return { ...project, provider, audit, panel, report };
}

const failedChecks = ({ results }) => [...new Set(results.filter(({ passed }) => !passed).map(({ check }) => check))];

describe("the controls", () => {
  test("a sensible model passes all of them, and no brief shows two offers", async () => {
    const { audit, provider, readRun } = await setUp({ good: sensible });
    const result = await audit();
    expect(result).toMatchObject({ status: "complete", valid: CONTROL_CALLS });
    expect(result.audit).toMatchObject({
      backend: "openai",
      model: "good",
      passed: true,
      controls: { passed: 16, of: 16 },
      rewording: 0,
      error: null,
      uniformError: null,
    });
    expect(JSON.parse(readRun(result.run, "audit.json"))).toEqual(result.audit);
    expect(new Set(provider.requests.map(({ system, user }) => system + user)).size).toBe(CONTROL_CALLS);
    for (const { system, user } of provider.requests) {
      expect(system.match(/\$\d/g)).toHaveLength(1);
      expect(system + user).not.toMatch(/absurd|dearer|wording \d/);
    }
  });

  test.each([
    ["gives everything one share", constant, 4, ["absurd", "dearer", "budget"], 0],
    ["ignores the budget", (brief) => sensible(brief.replace("very hard", "")), 12, ["budget"], 0],
    ["has everything backwards", (brief) => 100 - sensible(brief), 4, ["absurd", "dearer", "budget"], 0],
    ["is swayed by a wording", swayedBy(20), 12, ["rewording"], 0.2],
  ])("a model that %s fails", async (_, model, passed, checks, rewording) => {
    const { audit } = await (await setUp({ model })).audit();
    expect(audit).toMatchObject({ passed: false, controls: { passed, of: 16 }, rewording });
    expect(failedChecks(audit)).toEqual(checks);
  });

  test("a control with no valid answer is not passed", async () => {
    const isFilm = ({ system }) => (/films?\b/.test(system) ? { answer: { buys: true } } : undefined);
    const { status, audit } = await (await setUp({ good: sensible }, isFilm)).audit();
    expect(status).toBe("incomplete");
    expect(audit).toMatchObject({ complete: true, passed: false, controls: { passed: 12, of: 16 }, rewording: 0 });
  });
});

describe("as a run", () => {
  test("a dry run and a missing approval ask nothing and keep nothing", async () => {
    const { moot, provider, exists, home } = await setUp({ good: sensible });
    const dry = await moot("audit", AGAINST, on(provider, "good"), "--dry-run", "--price", "1,5");
    expect([dry.code, exists(".moot/runs")]).toEqual([0, false]);
    expect(dry.out).toMatch(/204 calls to openai.*\$/);
    const waiting = await moot("audit", on(provider, "good"), "--json");
    expect([waiting.code, waiting.json().status]).toEqual([2, "needs-approval"]);
    expect([provider.requests, exists(path.join(home, ".moot/audits"))]).toEqual([[], false]);
  });

  test("a paused audit has no verdict and is not kept, and resume asks only what is owed", async () => {
    let isSpent = true;
    const quota = { status: 429, body: { error: { message: "No credit.", code: "insufficient_quota" } } };
    const spend = (_, { index }) => (isSpent && index >= 130 ? quota : undefined);
    const { audit, panel, json, provider } = await setUp({ good: sensible }, spend);
    const paused = await audit(["--concurrency", 1]);
    expect(paused).toMatchObject({ status: "paused", valid: 130, audit: { complete: false, passed: false } });
    isSpent = false;
    expect((await panel()).tally.audits).toMatchObject([{ audit: null }]);
    provider.requests.length = 0;
    expect(await json("resume", paused.run)).toMatchObject({ status: "complete", audit: { passed: true } });
    expect(provider.requests).toHaveLength(CONTROL_CALLS - 130);
    expect((await panel()).tally.audits).toMatchObject([{ audit: { passed: true } }]);
  });

  test("--reuse adds a past survey without asking the controls again", async () => {
    const { audit, provider } = await setUp({ good: sensible });
    await audit();
    expect((await audit([...AGAINST, "--reuse", "latest"])).audit).toMatchObject({ passed: true, questions: 2 });
    expect(provider.requests).toHaveLength(CONTROL_CALLS + 12);
  });

  test("it is listed, inspected, shown and exported whole, but neither compared nor calibrated", async () => {
    const { audit, panel, json, moot } = await setUp({ good: sensible });
    const { run } = await audit([...AGAINST, "--n", 1]);
    expect((await moot("list")).out).toMatch(/audit +tallied +194\/194/);
    expect((await json("inspect", run)).warnings).toEqual([]);
    expect((await json("show", run, "S001")).jobs).toHaveLength(2);
    const rows = parse((await moot("export", run)).out, { bom: true, columns: true });
    expect(rows.filter(({ buys }) => buys)).toHaveLength(CONTROL_CALLS);
    expect(rows.slice(CONTROL_CALLS)).toMatchObject([
      { "answer.Yes": "70", "answer.No": "30", "answer.Tea": "" },
      { "answer.Yes": "", "answer.Tea": "70", "answer.Water": "0" },
    ]);
    const other = await panel();
    for (const command of [
      ["compare", run, other.run],
      ["calibrate", run, "--sample", 3],
    ])
      expect(await moot(command)).toMatchObject({ code: 1, err: expect.stringContaining("is an audit") });
  });

  test.each([
    [["--model", "good,other"], /one model/],
    [["--n", 3], /--n .*--against/],
    [[...AGAINST, "--n", 201], /200 cards at most/],
    [["--against", "absent.csv"], /absent\.csv/],
  ])("%j is refused before anything is asked", async (flags, message) => {
    const { moot, provider } = await setUp({ good: sensible });
    const { code, err } = await moot("audit", "--approved", "--base-url", provider.url, flags);
    expect([code, err, provider.requests]).toEqual([1, expect.stringMatching(message), []]);
  });

  test("a damaged audit is named before another is paid for", async () => {
    const { audit, write, home, provider } = await setUp({ good: sensible });
    write(path.join(home, ".moot/audits/mine.json"), "{");
    expect((await audit()).error).toMatchObject({ code: "damaged", message: expect.stringContaining("mine.json") });
    expect(provider.requests).toEqual([]);
  });

  test("a host answers it, and its later panels say so", async () => {
    const { json, readRun, answer, dir, moot } = scratchProject(FILES);
    async function moderate(...flags) {
      const { run } = await json("init", "--approved", ...flags);
      await moot("briefs", run);
      for (const file of fs.readdirSync(path.join(dir, ".moot/runs", run, "briefs"))) {
        const job = path.basename(file, ".md");
        answer(run, job, { id: job.split(".")[0], buys: swayedBy(8)(readRun(run, `briefs/${file}`)) });
      }
      return json("tally", run);
    }
    const before = await moderate(PANEL, PITCH);
    expect(before.tally.audits).toEqual([{ backend: "host", audit: null, command: "moot init --audit" }]);
    const { audit } = await moderate("--audit");
    expect(audit).toMatchObject({ backend: "host", model: null, passed: true, rewording: 0.08 });
    const { tally } = await moderate(PANEL, VARIANTS);
    expect([tally.audits[0].audit.passed, tally.comparison.margin]).toEqual([true, 0.08]);
    expect(readRun(tally.run, "tally.md")).toContain("cannot tell whether the same model answered");
  });
});

describe("against a past survey", () => {
  test("the error stands beside a uniform guess's, and no model sees the people's counts", async () => {
    const { audit, provider } = await setUp({ good: sensible });
    const result = (await audit([...AGAINST, "--audience", "Lock keepers"])).audit;
    expect(result).toMatchObject({ error: 0.1, uniformError: 0.35, questions: 2 });
    expect(result.backTest).toMatchObject([
      { cards: 6, people: [0.8, 0.2], simulated: [0.7, 0.3], error: 0.1, uniformError: 0.3 },
      { cards: 6, people: [0.6, 0.3, 0.1, 0], simulated: [0.7, 0.3, 0, 0], error: 0.1, uniformError: 0.4 },
    ]);
    const briefs = provider.requests.map(({ system, user }) => system + user);
    const asked = briefs.filter((brief) => brief.includes("Do you cycle?"));
    expect(asked.map((brief) => [/400|drink/.test(brief), brief.includes('"Yes", "No"')])).toEqual(
      Array(6).fill([false, true]),
    );
    expect(briefs.filter((brief) => brief.includes("Lock keepers"))).toHaveLength(12);
  });

  test("a later headline sets the error beside its interval, and an audit without a survey keeps it", async () => {
    const { audit, panel, report } = await setUp({ good: sensible });
    await audit(AGAINST);
    await audit();
    const { run, tally } = await panel();
    expect(tally.audits[0].audit).toMatchObject({ error: 0.1, uniformError: 0.35, questions: 2 });
    expect(await report(run)).toMatch(/\d+% to \d+% \(95% range\)\. .* by 10 points .* uniform guess by 35 points\.$/);
  });

  test("a model that does no better than a uniform guess is said to rank, and not to forecast", async () => {
    const { audit, panel, report, write } = await setUp({ good: sensible });
    write("survey.json", [{ text: "Do you cycle?", options: ["Yes", "No"], counts: [45, 55] }]);
    await audit(AGAINST);
    expect(await report((await panel()).run)).toContain("can rank plainly different offers, and cannot forecast");
  });

  test("such a model names no best price, where one that forecasts does", async () => {
    const { audit, panel, report, write } = await setUp({ good: sensible, poor: sensible });
    await audit(AGAINST, "good");
    write("survey.json", [{ text: "Do you cycle?", options: ["Yes", "No"], counts: [45, 55] }]);
    await audit(AGAINST, "poor");
    const ladder = (model) => panel([...PITCH, "--ladder", "price=1,10"], model);
    const [good, poor] = [await ladder("good"), await ladder("poor")];
    expect([good.tally.ladder.revenue.winner, poor.tally.ladder.revenue.winner]).toEqual(["10", null]);
    expect(await report(poor.run)).toMatch(/^No best price can be named/);
  });
});

describe("in later runs", () => {
  test("the default local model comes with its audit", async () => {
    const { context } = scratchProject(FILES);
    const call = async () => ({ text: JSON.stringify({ buys: 50 }) });
    const backend = { name: "local", model: DEFAULT_MODEL, call };
    const { tally } = await run({ preset: "buyer-panel", context: ["pitch=plain.md"] }, { ...context, backend });
    expect(tally.audits).toMatchObject([{ audit: { passed: true, error: expect.any(Number) } }]);
  });

  test("an unaudited model is called so, with a command that reaches the same server", async () => {
    const { panel, readRun, moot, provider, json, read } = await setUp({ good: sensible, other: sensible });
    const { run, tally } = await panel();
    const [{ audit, command }] = tally.audits;
    expect(audit).toBeNull();
    for (const text of [readRun(run, "tally.md"), read((await json("report", run)).path)])
      expect(text.replaceAll("\\", "")).toMatch(new RegExp(`unaudited.*${command}`));
    await moot(command.replace("YOUR_URL", provider.url).split(" ").slice(1), "--approved");
    expect((await panel(PITCH, "good,other")).tally.audits).toMatchObject([
      { model: "good", audit: { passed: true } },
      { model: "other", audit: null, command: "moot audit --backend openai --model other --base-url YOUR_URL" },
    ]);
  });

  test("an audit holds for its backend and model in any project, and a run names no other model", async () => {
    const { audit, panel, json, provider, write, readRun } = await setUp({ "my-secret": sensible, other: sensible });
    await audit();
    const other = await panel(PITCH, "other");
    expect(other.tally.audits).toMatchObject([{ audit: null }]);
    expect(readRun(other.run, "run.json")).not.toContain("my-secret");
    const elsewhere = ["--backend", "anthropic", "--base-url", provider.url, "--model", "my-secret"];
    expect((await json("run", PANEL, PITCH, elsewhere)).tally.audits).toMatchObject([{ audit: null }]);
    write("../second/plain.md", "Soup.");
    expect((await panel([...PITCH, "--dir", "../second"])).tally.audits).toMatchObject([{ audit: { passed: true } }]);
  });

  test("a run keeps the audit that it was made with, and the newest audit stands", async () => {
    const models = { model: likingWarmth(sensible) };
    const { audit, panel, json } = await setUp(models);
    const unaudited = await panel(VARIANTS);
    const first = await audit();
    const audited = await panel(VARIANTS);
    models.model = likingWarmth(swayedBy(20));
    await audit();
    for (const { run, tally } of [unaudited, audited]) expect((await json("tally", run)).tally).toEqual(tally);
    await json("tally", first.run);
    expect((await panel()).tally.audits).toMatchObject([{ audit: { passed: false, rewording: 0.2 } }]);
  });

  test("a failed audit leads the tally, the report and a comparison", async () => {
    const { audit, panel, json, moot, report } = await setUp({ flat: constant });
    await audit();
    const [a, b] = [await panel(), await panel(["--context", "pitch=warm.md"])];
    const lead = /^Do not rely on this result\. The model flat failed its audit/;
    expect(await report(a.run)).toMatch(lead);
    expect((await json("compare", a.run, b.run)).finding).toMatch(lead);
    expect((await moot("tally", a.run)).out).toMatch(/^[^%]*failed its audit/);
  });

  test.each([
    [2, 0.03, "warm.md"],
    [5, 0.05, "warm.md"],
    [6, 0.06, null],
    [9, 0.09, null],
  ])("a rewording effect of %i points sets a margin of %d for a gap of 6", async (points, margin, winner) => {
    const { audit, panel, json } = await setUp({ model: likingWarmth(swayedBy(points)) });
    const before = await panel();
    await audit();
    expect((await panel(VARIANTS)).tally.comparison).toMatchObject({ margin, winner });
    const after = await panel(["--context", "pitch=warm.md"]);
    const { comparison } = await json("compare", before.run, after.run);
    expect(comparison).toMatchObject({ margin, winner: winner && after.run });
  });

  test("several models have the widest of their margins", async () => {
    const { audit, panel } = await setUp({ calm: swayedBy(4), swayed: swayedBy(7) });
    for (const model of ["calm", "swayed"]) await audit([], model);
    expect((await panel(VARIANTS, "calm,swayed")).tally.comparison.margin).toBe(0.07);
  });
});
