import { expect, test } from "vitest";
import { startBatchProvider } from "../../backends/http/batch-provider.ts";
import { startProvider } from "../../support/provider.ts";
import { notes } from "../council/support.ts";
import { PITCH, POPULATION, populationProject } from "./panel.ts";
import { INVALID_TWICE, tallied } from "./tally/poll.ts";

const SMALL = [POPULATION, "--n", 4, ...PITCH];

test("a host's run is unfinished in every result until its last answer is in", async () => {
  const { json, moot, study, answer, readRun } = await populationProject();
  const { run } = await json("init", study, ...SMALL);
  await moot("briefs", run);
  answer(run, "R001", { id: "R001", buys: true });
  const next = `moot briefs ${run}`;
  expect(await json("tally", run)).toMatchObject({ complete: false, next, tally: { units: { valid: 1, owed: 3 } } });
  expect(await moot("tally", run)).toMatchObject({ code: 0, out: expect.not.stringMatching(/skipped/i) });
  expect(await json("report", run)).toMatchObject({ finding: expect.stringMatching(/^Unfinished/), next });
  expect(readRun(run, "report.html")).not.toMatch(/skipped/i);
  expect(await json("export", run)).toMatchObject({ next });
  expect(await json("inspect", run)).toMatchObject({ state: "briefed", next });

  for (const id of ["R002", "R003", "R004"]) answer(run, id, { id, buys: false });
  expect(await json("tally", run)).toMatchObject({ complete: true, next: `moot report ${run}` });
  expect(readRun(run, "tally.md")).not.toContain("Unfinished");
});

test("a host can give up on a panel's silent units, which a late answer or a backend can still fill", async () => {
  const { json, moot, study, answer } = await populationProject();
  const { run } = await json("init", study, ...SMALL);
  await moot("briefs", run);
  for (const id of ["R001", "R002"]) answer(run, id, { id, buys: true });
  await moot("briefs", run, "--skip-missing");
  expect(await json("briefs", run)).toMatchObject({ owed: 0 });
  expect(await json("tally", run)).toMatchObject({
    next: `moot report ${run}`,
    tally: { units: { valid: 2, owed: 0 } },
  });
  answer(run, "R003", { id: "R003", buys: false });
  expect((await json("tally", run)).tally.units.valid).toBe(3);
  const provider = await startProvider(() => ({ answer: { buys: true } }));
  expect((await json("resume", run, "--base-url", provider.url, "--model", "m")).tally.units.valid).toBe(4);
  expect(provider.requests).toHaveLength(1);
});

test("giving up in a long run spares the waves that were never listed", async () => {
  const { json, moot, study, answer } = await populationProject();
  const { run } = await json("init", study, POPULATION, "--n", 60, "--approved", ...PITCH);
  await moot("briefs", run);
  answer(run, "R002", { id: "R002", buys: true });
  expect((await json("briefs", run, "--skip-missing")).owed).toBe(48);
});

test("a backend's run is finished by resume, and owes replies rather than files", async () => {
  const { run, json, moot } = await populationProject();
  const [paused, whole] = await Promise.all([run(...SMALL, "--price", "900,900", "--max-cost", 0.001), run(...SMALL)]);
  const unfinished = { complete: false, next: expect.stringContaining(`moot resume ${paused.run}`) };
  expect(await json("tally", paused.run)).toMatchObject(unfinished);
  expect(await json("compare", whole.run, paused.run)).toMatchObject({
    ...unfinished,
    finding: expect.stringMatching(/^Unfinished, with 4 of 8/),
  });
  const [row] = (await moot("export", paused.run, "--format", "jsonl")).out.split("\n");
  expect(JSON.parse(row).problem).toBe("no reply yet");
});

test("units that wait in a batch are owed, not skipped", async () => {
  const { json, moot, study } = await populationProject();
  const batches = await startBatchProvider("openai");
  const sent = await moot("run", study, ...SMALL, "--backend", "openai", "--base-url", batches.url, "--batch");
  expect(sent.out).toContain("Unfinished");
  expect(sent.all).not.toMatch(/skipped/i);
  const { run, ...waiting } = await json("tally", "latest");
  expect(waiting).toMatchObject({ complete: false, next: `moot resume ${run}`, tally: { units: { owed: 4 } } });
  batches.finish();
  expect((await json("resume", run)).tally.complete).toBe(true);
});

test("a council's verdict is unfinished while its last agent may still answer", async () => {
  const { json, answer, readRun } = await populationProject();
  const { run } = await json("init", 1, "Close on Mondays?", "--preset", "triad", "--decision", "Close / Stay");
  const [last, ...early] = (await json("briefs", run)).briefs;
  for (const { job } of early) answer(run, job, notes("Close"));
  const next = `moot briefs ${run}`;
  expect(await json("tally", run)).toMatchObject({ complete: false, next, synthesis: { complete: false } });
  expect(readRun(run, "synthesis.md")).toContain("# Unfinished");
  expect((await json("report", run)).finding).toMatch(/^Unfinished/);
  answer(run, last.job, notes("Stay"));
  expect(await json("report", run)).toMatchObject({ finished: true, finding: expect.stringMatching(/^Verdict/) });
});

test("a unit that will not be asked again is skipped, and leaves the run complete", () => {
  const { complete, units, text } = tallied(3, ({ i }) => (i ? { buys: true } : INVALID_TWICE));
  expect([complete, units.owed]).toEqual([true, 0]);
  expect(text).toContain("Skipped R001");
});

test("an owed variant drops no unit, and an owed repeat leaves the run unfinished", () => {
  const half = tallied(3, ({ variant }) => (variant ? undefined : { buys: true }), { variants: ["a", "b"] });
  expect(half).toMatchObject({ units: { owed: 3 }, comparison: { dropped: [] } });
  const once = tallied(3, ({ repeat }) => (repeat ? undefined : { buys: true }), { repeat: 2 });
  expect(once).toMatchObject({ complete: false, answers: { planned: 6, owed: 3 }, units: { valid: 3, owed: 0 } });
});
