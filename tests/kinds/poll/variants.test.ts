import { expect, test } from "vitest";
import { PITCH, POPULATION, populationProject, variants } from "./panel.ts";

const byPitch = ({ budget, pitch }) => ({ buys: budget >= (pitch === "freedom" ? 40 : 150), why: `About ${pitch}` });

test("one approval covers every variant and repeat, and says what gap can be found", async () => {
  const { moot } = await populationProject();
  const flags = [POPULATION, "--n", 20, variants("plain.md", "warm.md", "loud.md"), "--repeat", 2];
  const { code, all } = await moot("init", "--definition", "panel.json", ...flags);
  expect(code).toBe(2);
  expect(all).toContain("120 calls");
  expect(all).toMatch(/20 units can detect a gap of about \d+ points/);
});

test("a backend sees each card with each pitch, and neither a variant's name nor a column left out", async () => {
  const { run, provider } = await populationProject(byPitch);
  const { tally } = await run(POPULATION, "--n", 30, variants("plain.md", "warm.md"), "--repeat", 2);
  expect(provider.requests).toHaveLength(120);
  expect(JSON.stringify(provider.requests)).not.toMatch(/plain\.md|warm\.md|example\.org/);
  expect(tally.comparison).toMatchObject({ winner: "warm.md", pairs: [{ n: 30, verdict: "b" }] });
  expect(tally.noise.fields.buys).toEqual({ changed: 0, of: 30, rate: 0 });
});

test("a host's sub-agents can answer variants", async () => {
  const { json, study, answer, readRun, moot } = await populationProject();
  const { run } = await json("init", study, POPULATION, "--n", 8, variants("plain.md", "warm.md"));
  await moot("briefs", run, "--wave", 16);
  for (const { id } of JSON.parse(readRun(run, "cards.json"))) {
    for (const job of [`${id}.1`, `${id}.2`]) {
      const brief = readRun(run, `briefs/${job}.md`);
      expect(brief).not.toMatch(/plain\.md|warm\.md/);
      answer(run, job, { id, buys: brief.includes("bicycle") });
    }
  }
  expect((await json("tally", run)).tally.comparison).toMatchObject({
    field: "buys",
    winner: "plain.md",
    pairs: [{ n: 8, valueA: 1, valueB: 0 }],
  });
});

test("a ladder puts one price in each job", async () => {
  const { run } = await populationProject(({ budget, price }) => ({ buys: budget >= price }));
  const result = await run(POPULATION, "--n", 200, PITCH, "--ladder", "price=20.00,100,180");
  const rungs = result.tally.ladder.rungs.map(({ name, demand, revenue }) => [name, demand.yes, revenue]);
  expect(rungs).toEqual([
    ["20.00", 180, 18],
    ["100", 100, 50],
    ["180", 20, 18],
  ]);
  expect(result.tally.ladder.revenue.winner).toBe("100");
});

test("a model that takes the first option in its brief is evened out and flagged, under one schema", async () => {
  const { run, provider } = await populationProject(({ request }) => ({
    motive: /cost|time|trust/.exec(request.user)[0],
  }));
  const { tally } = await run(POPULATION, "--n", 30, PITCH);
  expect(tally.counts.motive.all).toEqual({ cost: 10, time: 10, trust: 10 });
  expect(tally.bias).toMatchObject([{ check: "position", field: "motive" }]);
  expect(new Set(provider.requests.map(({ schema }) => JSON.stringify(schema))).size).toBe(1);
});

test("compare gives two runs the verdict that variants would get", async () => {
  const { run, json, moot } = await populationProject(byPitch);
  const flags = [POPULATION, "--n", 30];
  const [a, b, both] = await Promise.all([
    run(...flags, PITCH),
    run(...flags, "--context", "pitch=warm.md"),
    run(...flags, variants("plain.md", "warm.md")),
  ]);
  const { comparison, warnings } = await json("compare", a.run, b.run);
  expect(comparison.pairs).toEqual([{ ...both.tally.comparison.pairs[0], a: a.run, b: b.run }]);
  expect(warnings).toEqual([]);
  expect((await moot("compare", a.run, b.run)).out).toMatch(
    new RegExp(
      `^Simulated units.*\\n\\n“${b.run}” wins: .*\\n\\n- ${a.run} showed pitch=plain.md\\n- ${b.run} showed pitch=warm.md`,
    ),
  );
  expect((await moot("compare", a.run, both.run)).err).toContain("has variants of its own");
  expect((await moot("compare", a.run, a.run)).err).toContain("Name two runs");
});

test("compare refuses different cards, and flags a different model", async () => {
  const { run, moot } = await populationProject();
  const flags = [POPULATION, "--n", 6, ...PITCH];
  const [a, same, seed, model] = await Promise.all(
    [[], [], ["--seed", 4], ["--model", "other"]].map((more) => run(...flags, more)),
  );
  const refused = await moot("compare", a.run, seed.run);
  expect(refused.code).toBe(1);
  expect(refused.err).toMatch(/seed 3.*seed 4.*different cards/);
  expect((await moot("compare", a.run, model.run)).out).toMatch(/A different model answered.*mock.*other/);
  expect((await moot("compare", a.run, same.run)).out).toContain("Both runs showed the same text");
});

test("compare tests two runs that count only an enum, if its options are the same", async () => {
  const only = { tally: { counts: ["motive"] } };
  const { run, moot, json, read, write } = await populationProject(
    ({ pitch }) => ({ motive: pitch === "freedom" ? "time" : "cost" }),
    only,
  );
  const runPitch = (pitch) => run(POPULATION, "--n", 12, "--context", `pitch=${pitch}`);
  const [a, b] = await Promise.all([runPitch("plain.md"), runPitch("warm.md")]);
  const { comparison } = await json("compare", a.run, b.run);
  expect(comparison.field).toBe("motive");
  expect(comparison.pairs[0]).toMatchObject({ option: "cost", a: a.run, b: b.run, verdict: "a" });
  write("panel.json", read("panel.json").replace('"trust"', '"habit"'));
  expect((await moot("compare", a.run, (await runPitch("warm.md")).run)).err).toMatch(
    /"trust".*"habit".*same question/,
  );
});

test("compare tests every field that both runs ask alike, and names those that it cannot", async () => {
  const { run, json, read, write } = await populationProject(({ budget, pitch }) => ({
    buys: budget > 90,
    score: budget + (pitch === "freedom" ? 50 + (budget % 3) : 0),
    motive: "cost",
  }));
  const runPitch = (pitch) => run(POPULATION, "--n", 12, "--context", `pitch=${pitch}`);
  const a = await runPitch("plain.md");
  write("panel.json", read("panel.json").replace('"trust"', '"habit"'));
  const { comparison, finding, warnings } = await json("compare", a.run, (await runPitch("warm.md")).run);
  expect(comparison.others).toMatchObject([{ field: "score", pairs: [{ verdict: "b" }] }]);
  expect(finding).toContain("a clear gap on “score”");
  expect(finding).not.toContain("No gap");
  expect(warnings).toContainEqual(expect.stringContaining("motive is not tested"));
});
