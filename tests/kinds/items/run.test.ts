import { expect, test } from "vitest";
import { run } from "../../../src/operations/run.ts";
import { startBatchProvider } from "../../backends/http/batch-provider.ts";
import { never, startProvider, waitForRequests } from "../../support/provider.ts";
import { on, scripted } from "../../support/study.ts";
import {
  answerTo,
  askedIn,
  FLAGS,
  INPUT,
  itemsProject,
  JURORS,
  juryOf,
  tickets,
  usualVote,
  voteOn,
  voting,
} from "./support.ts";

async function judged(files, vote, input = {}) {
  const backend = voting(vote);
  const result = await run({ ...INPUT, ...input }, { ...itemsProject(files).context, backend });
  return { ...result, asked: backend.calls.map(({ brief }) => askedIn(brief.shared + brief.own)) };
}

/** Jurors who each stray from a ticket's label at a rate of their own. */
function noisyVote({ juror, n }) {
  const chance = Math.abs(Math.sin(n * 12.9898 + JURORS.indexOf(juror) * 78.233) * 43758.5453) % 1;
  const strays = chance < 0.05 + 0.08 * JURORS.indexOf(juror);
  return ["bug", "feature", "question"][(n + (strays ? 1 + (Math.floor(chance * 1000) % 2) : 0)) % 3];
}

test.each([3, 4, 5])(
  "%i jurors who stop early give the verdicts and the alpha of all, for fewer calls",
  async (size) => {
    const files = { "jury.json": juryOf(size), "items.json": tickets(600) };
    const early = await judged(files, noisyVote);
    const all = await judged(files, noisyVote, { all: true });
    const verdicts = ({ tally }) => tally.items.map(({ id, verdict }) => [id, verdict]);
    expect([early.status, all.asked.length]).toEqual(["complete", 600 * size]);
    expect(verdicts(early)).toEqual(verdicts(all));
    expect(early.asked.length).toBeLessThan(0.9 * all.asked.length);
    expect(Math.abs(early.tally.agreement.alpha - all.tally.agreement.alpha)).toBeLessThan(0.03);
    expect(early.tally.totals.noMajority).toBe(all.tally.totals.noMajority);
  },
);

test("jurors who all agree share the work evenly, and a seed changes who gets what", async () => {
  const files = { "jury.json": juryOf(5), "items.json": tickets(50) };
  const { tally, asked } = await judged(files, () => "bug");
  expect(tally.jurors.map(({ votes }) => votes)).toEqual([30, 30, 30, 30, 30]);
  expect(tally.agreement.alpha).toBeNull();
  expect((await judged(files, () => "bug")).asked).toEqual(asked);
  expect((await judged(files, () => "bug", { seed: 9 })).asked).not.toEqual(asked);
});

test("a failure is no vote: another juror is asked, and one vote of three is no verdict", async () => {
  const { tally, status } = await judged({}, ({ juror, n }) =>
    juror === "ash" || (n === 0 && juror === "birch") ? undefined : "bug",
  );
  expect(status).toBe("incomplete");
  expect(tally.items[0]).toEqual({ id: "T0", verdict: null, unanimous: false, votes: { cedar: "bug" } });
  for (const item of tally.items.slice(1))
    expect(item).toMatchObject({ verdict: "bug", votes: { birch: "bug", cedar: "bug" } });
  expect(tally.totals).toMatchObject({ unanimous: 5, open: 1 });
});

test("items without a majority lead the disputed ones", async () => {
  const threeWays = { ash: "bug", birch: "feature", cedar: "question" };
  const { tally } = await judged({}, (asked) => (asked.n === 4 ? threeWays[asked.juror] : usualVote(asked)), {
    all: true,
  });
  expect(tally.disputed.map(({ id, verdict }) => `${id} ${verdict}`)).toEqual([
    "T4 null",
    "T1 bug",
    "T3 bug",
    "T5 bug",
  ]);
  expect(tally.totals).toEqual({ items: 6, unanimous: 2, split: 3, noMajority: 1, open: 0 });
});

test.each([
  [3, true],
  [12, false],
])("a juror who alone is right on %i labelled items is named; could be chance: %s", async (misses, couldBeChance) => {
  const items = tickets(40).map((item, n) => ({ ...item, truth: n < 20 ? "Bug" : "" }));
  const vote = ({ juror, n }) => (n < misses && juror !== "cedar" ? "feature" : "bug");
  const { tally, asked } = await judged({ "items.json": items }, vote, { gold: "truth" });
  expect(asked).toHaveLength(20 * 3 + 20 * 2);
  expect(tally.accuracy).toMatchObject({
    majority: { right: 20 - misses, of: 20 },
    better: { juror: "cedar", couldBeChance },
  });
  expect(tally.accuracy.jurors.map(({ right }) => right)).toEqual([20 - misses, 20 - misses, 20]);
});

test("a verdict is scored though one juror failed on its item, and that juror is not", async () => {
  const items = tickets(4).map((item) => ({ ...item, truth: "Bug" }));
  const onFirst = { birch: "feature", cedar: "feature" };
  const vote = ({ juror, n }) => (n === 0 ? onFirst[juror] : "bug");
  const { accuracy } = (await judged({ "items.json": items }, vote, { gold: "truth" })).tally;
  expect(accuracy).toMatchObject({ majority: { right: 3, of: 4 }, better: null });
  expect(accuracy.jurors.map(({ id, right, of }) => `${id} ${right}/${of}`)).toEqual([
    "ash 3/3",
    "birch 3/4",
    "cedar 3/4",
  ]);
});

test.each([
  ["Ticket ID", ["T-1", "T-2"], ["T-1", "T-2"]],
  ["Customer ID", ["C-1", "C-1"], ["1", "2"]],
  ["Paid", ["10", "20"], ["1", "2"]],
])("a first column %s with %j gives the ids %j", async (column, values, ids) => {
  const items = values.map((value, n) => ({ [column]: value, text: tickets(2)[n].text }));
  const { tally } = await judged({ "items.json": items }, () => "bug");
  expect(tally.items.map(({ id }) => id)).toEqual(ids);
});

test.each([
  [{ type: "boolean" }, [false, true], "nominal"],
  [{ type: "integer", min: 0, max: 5 }, [0, 4], "interval"],
])("a vote of false or 0 is a vote: %j", async (field, values, level) => {
  const { context } = itemsProject({ "jury.json": juryOf(3, { answer: { required: ["v"], fields: { v: field } } }) });
  const backend = scripted(({ brief }) => ({ text: JSON.stringify({ v: values[askedIn(brief.own).n % 2] }) }));
  const { tally } = await run(INPUT, { ...context, backend });
  expect(tally.items.map(({ verdict }) => verdict)).toEqual([...values, ...values, ...values]);
  expect([backend.calls.length, tally.agreement]).toMatchObject([12, { alpha: 1, level }]);
});

test("each juror keeps one model, its own if it names one", async () => {
  const jury = juryOf();
  jury.units.list[2].model = "own";
  const provider = await startProvider(voteOn);
  const { json } = itemsProject({ "jury.json": jury });
  expect((await json("run", ...FLAGS, ...on(provider, "one,two,three"), "--all")).status).toBe("complete");
  const pairs = [...new Set(provider.requests.map(({ system, model }) => `${askedIn(system).juror} ${model}`))].sort();
  expect([pairs.length, pairs[2]]).toEqual([3, "cedar own"]);
  expect(new Set(provider.requests.map(({ model }) => model)).size).toBe(3);
});

test("approval and the forecast count the most that it can take", async () => {
  const provider = await startProvider(voteOn);
  const { json } = itemsProject({ "items.json": tickets(10) });
  expect(await json("run", ...FLAGS, ...on(provider))).toMatchObject({ status: "needs-approval", calls: 30 });
  expect(provider.requests).toEqual([]);
});

test("a killed run resumes to the same verdicts, and every reader opens it", async () => {
  let isStuck = true;
  const provider = await startProvider((request, { index }) => (isStuck && index === 7 ? never() : voteOn(request)));
  const { start, json, moot } = itemsProject();
  const { child, done } = start(["run", ...FLAGS, ...on(provider), "--concurrency", 1]);
  await waitForRequests(provider, 8);
  child.kill("SIGKILL");
  await done;
  isStuck = false;
  expect((await json("inspect", "latest")).state).toBe("unfinished");
  const { status, tally, valid } = await json("resume", "latest");
  expect([status, provider.requests.length]).toEqual(["complete", valid + 1]);
  expect(tally.items).toEqual((await judged()).tally.items);
  expect((await json("resume", "latest", "--dry-run")).calls).toBe(0);
  expect((await moot("list")).out).toContain(`${valid}/${valid}`);
  const { jobs } = await json("show", "latest", "T1");
  expect(jobs.map(({ exchanges }) => exchanges.at(-1).attempt.answer.label)).toHaveLength(
    Object.keys(tally.items[1].votes).length,
  );
  const rows = (await moot("export", "latest", "--format", "jsonl")).out
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(rows.map(({ id, verdict, text }) => ({ id, verdict, text }))).toEqual(
    tickets(6).map((item) => ({ ...item, verdict: "bug" })),
  );
  for (const juror of JURORS.slice(0, 3)) expect(rows[1][`${juror}.label`]).toBe(tally.items[1].votes[juror] ?? null);
});

test("in batches, the deciding jurors follow in a second one", async () => {
  const provider = await startBatchProvider("anthropic", voteOn);
  const { json } = itemsProject();
  let result = await json("run", ...FLAGS, "--backend", "anthropic", "--base-url", provider.url, "--batch");
  for (let i = 0; i < 2; i++) {
    provider.finish();
    result = await json("resume", "latest");
  }
  const live = await judged();
  expect([result.status, provider.sizes()]).toEqual(["complete", [12, live.asked.length - 12]]);
  expect(result.tally.items).toEqual(live.tally.items);
});

test("a host is handed the deciding jurors once the first have answered", async () => {
  const { json, read, write } = itemsProject();
  await json("init", ...FLAGS);
  const waves = [];
  for (let next = await json("briefs", "latest"); next.owed; next = await json("briefs", "latest")) {
    waves.push(next.owed);
    for (const { unit, brief, answer } of next.briefs) write(answer, { id: unit, ...answerTo(read(brief)) });
  }
  const live = await judged();
  expect(waves).toEqual([12, live.asked.length - 12]);
  expect(await json("tally", "latest")).toMatchObject({
    complete: true,
    tally: { items: live.tally.items, warnings: [] },
  });
});

test("the result is bounded, keeps an item's text inert, and leaves method words to the end", async () => {
  const items = tickets(300).map(({ id, text }) => ({ id, text: `<script>x()</script>\u001b[2J ${text}` }));
  const { context, moot, json, read } = itemsProject({ "items.json": items });
  await run(INPUT, { ...context, backend: voting(noisyVote) });
  const { out } = await moot("tally", "latest");
  expect(out.split("\n").length).toBeLessThan(70);
  expect(out).not.toContain("\u001b[2J");
  expect(out.split("Method")[0]).not.toMatch(/alpha|Krippendorff|"label"/);
  expect(read((await json("report", "latest")).path)).not.toContain("<script>x");
});

test("a long list of items is written to tally.json whole", async () => {
  const { context, readRun } = itemsProject({ "items.json": tickets(2001), "jury.json": juryOf(1) });
  const { run: id, tally } = await run(INPUT, { ...context, backend: voting() });
  expect(readRun(id, "tally.json")).toBe(`${JSON.stringify(tally, null, 2)}\n`);
});

test("a host can give up on silent jurors, and others decide their items", async () => {
  const { json, read, write } = itemsProject();
  const answerAll = (briefs) => {
    for (const { unit, brief, answer } of briefs) write(answer, { id: unit, ...answerTo(read(brief), () => "bug") });
  };
  await json("init", ...FLAGS);
  const [silent, ...others] = (await json("briefs", "latest")).briefs;
  expect((await json("briefs", "latest", "--skip-missing")).error.message).toMatch(/No agent has answered/);
  answerAll(others);
  const deciding = await json("briefs", "latest", "--skip-missing");
  expect(deciding).toMatchObject({ owed: 1, warnings: [`Gave up on ${silent.job}.`] });
  expect(deciding.briefs[0].job).not.toBe(silent.job);
  answerAll(deciding.briefs);
  expect(await json("briefs", "latest")).toMatchObject({ status: "complete", owed: 0 });
  expect(await json("tally", "latest")).toMatchObject({
    complete: true,
    tally: { totals: { unanimous: 6, open: 0 }, calls: { valid: 12, failed: 1 } },
  });
});

test("an item that a host's silent jurors leave open keeps the run incomplete", async () => {
  const { json, read, write } = itemsProject({ "jury.json": juryOf(1) });
  await json("init", ...FLAGS);
  for (const { unit, brief, answer } of (await json("briefs", "latest")).briefs.slice(1))
    write(answer, { id: unit, ...answerTo(read(brief)) });
  expect(await json("briefs", "latest", "--skip-missing")).toMatchObject({ status: "incomplete", owed: 0 });
  expect(await json("briefs", "latest")).toMatchObject({ status: "incomplete", owed: 0 });
  expect(await json("check", "latest")).not.toHaveProperty("advice");
  expect(await json("tally", "latest")).toMatchObject({
    next: expect.stringMatching(/report/),
    tally: { totals: { open: 1 } },
  });
});
