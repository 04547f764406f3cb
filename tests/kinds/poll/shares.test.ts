import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { startBatchProvider } from "../../backends/http/batch-provider.ts";
import { scratchProject } from "../../support/project.ts";
import { startProvider } from "../../support/provider.ts";
import { on } from "../../support/study.ts";
import { PITCH, POPULATION, populationProject, variants } from "./panel.ts";
import { definition, MOTIVES } from "./tally/poll.ts";

const PROFILE = ["--profile", "profile.json"];

const sharesProject = (decide, change) => populationProject(decide, { method: "shares", ...change });

/** Replies with each answer in turn, then with the last for ever. Use it with one call at a time. */
function inTurn(...answers) {
  let calls = 0;
  return () => answers[Math.min(calls++, answers.length - 1)];
}
const IN_ORDER = ["--concurrency", 1];

const withMotive = (motive) => ({
  answer: { required: ["motive"], fields: { motive: { type: "enum", ...motive } } },
  tally: { counts: ["motive"] },
});

const exported = async ({ moot }) => parse((await moot("export", "latest")).out, { bom: true, columns: true });

describe("the method", () => {
  const BUYERS = ["run", "--preset", "buyer-panel", "--context", "pitch=pitch.md"];

  test("a bundled panel asks 12 cards for shares and both sides' reasons, and with votes 24 for a vote", async () => {
    const { json, readRun } = scratchProject({ "pitch.md": "A kettle that sings." });
    const provider = await startProvider();
    const shares = await json(BUYERS, on(provider));
    const asked = provider.requests.splice(0);
    expect([shares.tally.method, asked.length]).toEqual(["shares", 12]);
    expect(Object.keys(asked[0].schema.properties)).toEqual(["why_yes", "why_no", "buys"]);
    expect(asked[0].schema.properties.buys).toEqual({ type: "integer", minimum: 0, maximum: 100 });
    expect(JSON.parse(readRun(shares.run, "run.json")).format).toBe(4);
    expect(readRun(shares.run, "tally.md")).not.toContain("votes missed");

    const votes = await json(BUYERS, "--method", "votes", on(provider));
    expect(votes.tally).toMatchObject({ method: "votes", rate: { all: { yes: 24, of: 24 } } });
    expect(Object.keys(provider.requests[0].schema.properties)).toEqual(["reason", "buys", "factor"]);
    expect(provider.requests[0].system).not.toContain("100");
    expect(readRun(votes.run, "tally.md")).toMatch(/against real people, votes missed/);
    expect(votes.tally.reproduce).toContain("--method votes");
  });

  test("a definition that names none votes, unless --method says otherwise", async () => {
    const { run } = await populationProject(({ request }) => ({
      buys: request.schema.properties.buys.type.includes("boolean") || 30,
    }));
    expect((await run(PROFILE, PITCH, "--n", 2)).tally).toMatchObject({ method: "votes", rate: { all: { rate: 1 } } });
    const { tally } = await run(PROFILE, PITCH, "--n", 2, "--method", "shares");
    expect(tally).toMatchObject({ method: "shares", rate: { all: { rate: 0.3 } } });
  });

  test("a field for votes only is neither asked nor tallied", async () => {
    const answer = { ...definition.answer, required: ["motive", "why"], votesOnly: ["motive", "why"] };
    const { run, provider } = await sharesProject(() => ({ buys: 30, score: 4 }), { answer });
    const { tally } = await run(PROFILE, PITCH, "--n", 2);
    expect(Object.keys(provider.requests[0].schema.properties)).toEqual(["why_yes", "why_no", "buys", "score"]);
    expect([tally.units.valid, tally.counts, Object.keys(tally.quotes)]).toEqual([2, {}, ["why_yes", "why_no"]]);
  });

  test.each([
    [{ answer: { ...definition.answer, votesOnly: ["buys", "motive", "score"] } }, /need a field to count/],
    [{ answer: { ...definition.answer, votesOnly: ["motiv"] } }, /votesOnly.*"motiv"/],
    [{ method: "share" }, /Did you mean "shares"/],
    [{ kind: "jury", units: { source: "list", list: [{ lens: "a" }] } }, /method.*is for a panel only/],
  ])("%j is refused", async (change, message) => {
    const { json, study } = await sharesProject(undefined, change);
    expect((await json("init", study, PROFILE, PITCH, "--n", 2)).error.message).toMatch(message);
  });
});

describe("a reply", () => {
  test("a share is a whole number from 0 to 100, and nothing else is counted", async () => {
    const wrong = [true, false, 0.4, 40.5, -1, 101, "40", "40%", [40], { yes: 40 }];
    const twice = wrong.flatMap((buys) => [buys, buys]);
    const project = await sharesProject(inTurn(...[0, 1, 100, ...twice].map((buys) => ({ buys }))));
    const { tally } = await project.run(PROFILE, PITCH, "--n", 13, IN_ORDER);
    expect(tally.rate.all).toMatchObject({ yes: 1.01, of: 3 });
    expect([tally.units.valid, project.provider.requests.length]).toEqual([3, 23]);
  });

  test.each([
    [{ cost: 50, time: 30, trust: 20 }, [50, 30, 20]],
    [{ cost: 57, time: 19, trust: 19 }, [60, 20, 20]],
    [{ cost: 63, time: 21, trust: 21 }, [60, 20, 20]],
    [{ Trust: 40, cost: 60 }, [60, 0, 40]],
  ])("%j is scaled to %j", async (motive, scaled) => {
    const project = await sharesProject(() => ({ motive }));
    const { tally } = await project.run(PROFILE, PITCH, "--n", 2);
    expect(Object.values(tally.counts.motive.all)).toEqual(scaled.map((share) => share / 50));
    const [row] = await exported(project);
    expect(MOTIVES.map((option) => Number(row[`motive.${option}`]))).toEqual(scaled);
  });

  test.each([
    [{ cost: 54, time: 20, trust: 20 }, /add up to 94/],
    [{ cost: 66, time: 20, trust: 20 }, /add up to 106/],
    [{ cost: 0.5, time: 0.3, trust: 0.2 }, /motive\.cost.*whole number/],
    [{ cost: 110, time: -10 }, /at most 100/],
    [{ cost: true }, /must be a number/],
    [{ cost: 50, Cost: 50 }, /twice/],
    [{ cost: 60, luck: 40 }, /luck/],
    [{}, /add up to 0/],
    ["cost", /each option a number/],
    [[50, 30, 20], /each option a number/],
  ])("%j is invalid, and the repair says why", async (motive, problem) => {
    const { run, provider } = await sharesProject(inTurn({ motive }, { motive: { time: 100 } }));
    const { tally } = await run(PROFILE, PITCH, "--n", 1);
    expect(tally.counts.motive.all).toEqual({ cost: 0, time: 1, trust: 0 });
    expect(provider.requests[1].user).toMatch(problem);
  });

  test("an option may have any name", async () => {
    const values = ["__proto__", "constructor", 'say "no"', "10", "2", "a.b"];
    const said = [35, 25, 20, 12, 5, 3];
    const motive = Object.fromEntries(values.map((option, i) => [option, said[i]]));
    const project = await sharesProject(inTurn({ motive }, { motive }, { motive: 3 }), withMotive({ values }));
    await project.run(PROFILE, PITCH, "--n", 3, IN_ORDER);
    expect(Object.keys(project.provider.requests[0].schema.properties.motive.properties).sort()).toEqual(
      values.toSorted(),
    );
    const { all } = (await project.json("tally", "latest")).tally.counts.motive;
    expect(values.map((option) => all[option])).toEqual(said.map((share) => share / 50));
    expect((await project.json("report", "latest")).finding).toContain(
      '35% chose “__proto__”, 25% “constructor”, 20% “say "no"”',
    );
    const cells = (await exported(project)).map((row) => values.map((option) => row[`motive.${option}`]).join());
    expect(cells).toEqual([said.join(), said.join(), ",,,,,"]);
  });

  test.each([
    [true, 1],
    [undefined, 3],
  ])("with ordered: %s, the cards see %i orders of three options", async (ordered, orders) => {
    const { run, provider } = await sharesProject(
      () => ({ motive: { cost: 100 } }),
      withMotive({ values: MOTIVES, ordered }),
    );
    await run(PROFILE, PITCH, "--n", 6);
    const shown = new Set(provider.requests.map(({ user }) => /Options for "motive": (.*)\./.exec(user)[1]));
    expect(shown.size).toBe(orders);
    if (ordered) expect([...shown]).toEqual(['"cost", "time", "trust"']);
  });
});

describe("the tally", () => {
  test("a rate is the mean over cards, with Student's interval, and the headline is whole", async () => {
    const answers = [12, 35, 41, 58, 23].map((buys) => ({ buys, why_yes: `Up ${buys}`, why_no: `Down ${buys}` }));
    const { run, readRun } = await sharesProject(inTurn(...answers));
    const { tally } = await run(PROFILE, PITCH, "--n", 5, IN_ORDER);
    // The interval is that of scipy.stats.ttest_1samp.
    const interval = [expect.closeTo(0.120195, 6), expect.closeTo(0.555805, 6)];
    expect(tally.rate.all).toMatchObject({ rate: 0.338, yes: 1.69, of: 5, interval });
    expect(JSON.parse(readRun(tally.run, "tally.json"))).toEqual(tally);
    const text = readRun(tally.run, "tally.md");
    expect(text).toMatch(/An estimated 34% .*How far to trust it.*12% to 56% \(95% range\)/s);
    expect(text).toMatch(/Reasons for.*Up 12.*Reasons against.*Down 12/s);
  });

  test("the same shares from every card are flagged, of a rate and of options alike", async () => {
    const flagged = async (decide) => {
      const { tally } = await (await sharesProject(decide)).run(POPULATION, PITCH, "--n", 12);
      return tally.bias.filter(({ check }) => check === "unanimous").map(({ field }) => field);
    };
    const saying = (share) => ({ buys: share, motive: { cost: share, time: 100 - share } });
    expect(await flagged(() => saying(40))).toEqual(["buys", "motive"]);
    expect(await flagged(({ budget }) => saying(budget % 100))).toEqual([]);
  });

  test("the report quotes a definition's own texts beside both sides' reasons", async () => {
    const answer = { buys: 30, why_yes: "It is handy.", why_no: "I walk.", why: "It sells bicycles." };
    const { run, json, read } = await sharesProject(() => answer);
    for (const shown of [PITCH, variants("plain.md", "warm.md")]) {
      await run(PROFILE, shown, "--n", 2);
      expect(read((await json("report", "latest")).path)).toMatch(/It is handy.*I walk.*It sells bicycles/s);
    }
  });

  test("one card has no interval, and an interval stays between 0 and 1", async () => {
    const { run } = await sharesProject(inTurn({ buys: 50 }, { buys: 0 }, { buys: 90 }));
    expect((await run(PROFILE, PITCH, "--n", 1)).tally.rate.all.interval).toBeUndefined();
    expect((await run(PROFILE, PITCH, "--n", 2)).tally.rate.all.interval).toEqual([0, 1]);
  });

  test.each([
    [0, null],
    [3, null],
    [-3, null],
    [4, "warm.md"],
    [-4, "plain.md"],
  ])("a steady gap of %i points gives the winner %s", async (gap, winner) => {
    const { run } = await sharesProject(({ budget, pitch }) => ({
      buys: 20 + (budget % 40) + (pitch === "freedom" ? gap : 0),
    }));
    const { comparison } = (await run(PROFILE, variants("plain.md", "warm.md"), "--n", 12)).tally;
    expect(comparison).toMatchObject({ margin: 0.03, winner, pairs: [{ difference: gap / 100, unitsToSettle: null }] });
    expect(comparison.pairs[0].verdict === "too-close").toBe(winner === null);
  });

  test("a significant gap above the margin is too close while its interval reaches into it", async () => {
    const gaps = inTurn(1, 7, 1, 7, 1, 7, 1, 7, 1, 7, 1, 7);
    const { run } = await sharesProject(({ pitch }) => ({ buys: 40 + (pitch === "freedom" ? gaps() : 0) }));
    const [pair] = (await run(PROFILE, variants("plain.md", "warm.md"), "--n", 12)).tally.comparison.pairs;
    // The figures are those of scipy.stats.ttest_rel.
    const interval = [expect.closeTo(0.0200913, 6), expect.closeTo(0.0599087, 6)];
    expect(pair).toMatchObject({ verdict: "too-close", difference: 0.04, p: expect.closeTo(0.0010248, 6), interval });
    expect(pair.unitsToSettle).toBeGreaterThan(12);
  });

  test("an option's share and a number must clear the margin too", async () => {
    const gaps = { "a bicycle": 0, freedom: 2, "BUY NOW": 20 };
    const { run } = await sharesProject(({ pitch }) => ({
      buys: 40,
      motive: { cost: 50 + gaps[pitch], time: 50 - gaps[pitch] },
      score: 5000 + 100 * gaps[pitch],
    }));
    const { others } = (await run(PROFILE, variants("plain.md", "warm.md", "loud.md"), "--n", 12)).tally.comparison;
    const verdicts = (name, option) =>
      others
        .find(({ field }) => field === name)
        .pairs.filter((pair) => pair.option === option)
        .map(({ verdict }) => verdict);
    expect(verdicts("motive", "cost")).toEqual(["too-close", "b", "b"]);
    expect(verdicts("score")).toEqual(["too-close", "b", "b"]);
  });

  test("a ladder gives demand and revenue, and names only a card whose share clearly rises with the price", async () => {
    const demand = { 10: 60, 20: 40, 30: 10 };
    const atTop = inTurn(42, 45, 10);
    const { run } = await sharesProject(({ price }) => ({ buys: price === 30 ? atTop() : demand[price] }));
    const { ladder } = (await run(PROFILE, PITCH, "--ladder", "price=10,20,30", "--n", 20, IN_ORDER)).tally;
    expect(ladder.rungs.map(({ demand, revenue }) => [demand.rate, revenue])).toEqual([
      [0.6, 6],
      [0.4, 8],
      [0.1335, 4.005],
    ]);
    expect(ladder).toMatchObject({
      revenue: { winner: "20" },
      inconsistent: [{ unit: "R002", refused: "20", accepted: "30" }],
    });
  });

  test("a gap in revenue that is worth under 3 points of demand names no price", async () => {
    const { run } = await sharesProject(({ price }) => ({ buys: price === 10 ? 60 : 31 }));
    const { revenue } = (await run(PROFILE, PITCH, "--ladder", "price=10,20", "--n", 12)).tally.ladder;
    expect(revenue).toMatchObject({ winner: null, pairs: [{ difference: 0.2, margin: 0.45 }] });
  });

  test("repeats give the mean gap between askings, and are never more cards", async () => {
    const seen = new Set();
    const { run } = await sharesProject(({ budget }) => {
      const isFirst = !seen.has(budget);
      seen.add(budget);
      return isFirst ? { buys: 40, motive: { cost: 100 } } : { buys: 46, motive: { cost: 80, time: 10, trust: 10 } };
    });
    const { tally } = await run(POPULATION, PITCH, "--n", 4, "--repeat", 2, IN_ORDER);
    expect(tally.rate.all).toMatchObject({ rate: 0.4, of: 4 });
    expect(tally.noise.fields).toMatchObject({
      buys: { rate: expect.closeTo(0.06) },
      motive: { rate: expect.closeTo(0.2) },
    });
  });

  test.each([
    [42, false],
    [60, true],
  ])("a model that says %i is flagged beside one that says 40: %s", async (share, isFlagged) => {
    const { json, study, provider } = await sharesProject(({ request }) => ({
      buys: request.model === "a" ? 40 : share,
    }));
    const { tally } = await json("run", study, PROFILE, PITCH, "--n", 12, on(provider, "a,b"));
    expect(tally.models.map(({ rate }) => rate.all.rate)).toEqual([0.4, share / 100]);
    expect(tally.bias.some(({ text }) => text.includes("models disagree"))).toBe(isFlagged);
  });
});

describe("other commands", () => {
  test("compare holds two runs to the margin, and refuses shares against votes", async () => {
    const shares = { "a bicycle": 40, freedom: 42, "BUY NOW": 20 };
    const { run, json } = await sharesProject(({ pitch, request }) => ({
      buys: request.schema.properties.buys.type.includes("boolean") || shares[pitch],
    }));
    const runOn = async (file, ...flags) => (await run(PROFILE, "--context", `pitch=${file}`, "--n", 6, flags)).run;
    const plain = await runOn("plain.md");
    const against = async (...args) => json("compare", plain, await runOn(...args));
    expect((await against("warm.md")).comparison).toMatchObject({ margin: 0.03, winner: null });
    expect((await against("loud.md")).comparison).toMatchObject({ winner: plain, pairs: [{ difference: -0.2 }] });
    expect((await against("warm.md", "--method", "votes")).error.message).toMatch(/--method/);
  });

  test("calibrate corrects shares with people's yes and no", async () => {
    const { run, json, read, write } = await sharesProject(({ budget }) => ({ buys: budget >= 130 ? 95 : 25 }));
    await run(POPULATION, PITCH, "--n", 200);
    await json("calibrate", "latest", "--sample", 60, "--out", "ask.csv");
    const sheet = parse(read("ask.csv"), { bom: true, columns: true });
    write("real.csv", `id,buys\n${sheet.map(({ id, row }) => `${id},${row - 2 >= 130 ? "yes" : "no"}\n`).join("")}`);
    const { calibration } = await json("calibrate", "latest", "--real", "real.csv");
    expect(calibration).toMatchObject({ method: "ppi++", real: 60, simulated: 0.495 });
    const [low, high] = calibration.interval;
    expect([low < 0.35, high > 0.35, high < 0.495]).toEqual([true, true, true]);
    expect(calibration.worth).toBeGreaterThan(0);
    write("real.csv", "id,buys\nR001,40\nR002,yes\nR003,no\nR004,no");
    expect((await json("calibrate", "latest", "--real", "real.csv")).error.message).toMatch(/row 2.*40/s);
  });

  test("a host's briefs ask for shares, and its files are checked as replies are", async () => {
    const { json, moot, study, readRun, answer } = await sharesProject();
    const { run } = await json("init", study, PROFILE, PITCH, "--n", 3);
    await moot("briefs", run);
    expect(readRun(run, "briefs/R001.md")).toMatch(
      /"why_yes".*"buys": a whole number from 0 to 100.*"motive": an object.*"cost"/s,
    );
    answer(run, "R001", { id: "R001", buys: 20, motive: { cost: 48, time: 48 } });
    answer(run, "R002", { id: "R002", buys: 50 });
    answer(run, "R003", { id: "R003", buys: true });
    const { tally } = await json("tally", run);
    expect(tally.rate.all).toMatchObject({ rate: 0.35, of: 2 });
    expect(tally.counts.motive.all).toEqual({ cost: 0.5, time: 0.5, trust: 0 });
  });

  test.each(["anthropic", "openai"])("a batch on %s asks for shares and counts them", async (backend) => {
    const { json, study } = await sharesProject();
    const provider = await startBatchProvider(backend, () => ({
      answer: { buys: 30, motive: { cost: 76, time: 19 } },
    }));
    await json("run", study, PROFILE, PITCH, "--n", 4, "--backend", backend, "--base-url", provider.url, "--batch");
    provider.finish();
    const { tally } = await json("resume", "latest");
    expect(tally.rate.all).toMatchObject({ rate: 0.3, of: 4 });
    expect(tally.counts.motive.all).toEqual({ cost: 3.2, time: 0.8, trust: 0 });
  });
});

test("a field that only votes are asked for leaves no order in a run of shares", async () => {
  const { json, moot } = scratchProject({ "pitch.md": "Soup." });
  const headerUnder = async (method) => {
    const { run } = await json("init", "--preset", "buyer-panel", "--context", "pitch=pitch.md", "--method", method);
    return (await moot("export", run)).out.split("\r\n")[0];
  };
  expect(await headerUnder("votes")).toContain("factor_order");
  expect(await headerUnder("shares")).not.toContain("factor");
});
