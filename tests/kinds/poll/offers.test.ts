import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { calibrate, run, tally, themes } from "../../../src/index.ts";
import { png } from "../../support/pictures.ts";
import { scratchProject } from "../../support/project.ts";
import { startProvider } from "../../support/provider.ts";
import { countsOf, sorted, THEMES } from "../../support/sorter.ts";
import { on } from "../../support/study.ts";
import { POPULATION, populationProject, variants } from "./panel.ts";

const NAMES = ["Plain", "Warm", "Posh"];
/** Of 100 people, how many buy at $10, $20, $30 and $40. Warm wins at $20, and Posh at $40 brings in most. */
const DEMAND = { Plain: [90, 20, 10, 5], Warm: [90, 80, 20, 10], Posh: [60, 60, 60, 60] };

const SURVEY = {
  method: "votes",
  variants: { offer: NAMES.map((label) => ({ label, text: `The ${label} offer.` })) },
  ladder: { price: ["$10", "$20", "$30", "$40"] },
  questions: [
    { id: "buys", ask: "Would you buy it?", type: "yesno" },
    { id: "cooks", ask: "Do you cook?", type: "yesno" },
  ],
};

const people = Array.from({ length: 100 }, (_, k) => `${k},${k < 20 ? "north" : "south"}`);

const vote = ({ k, version, price }) => ({
  buys: k < DEMAND[version][price / 10 - 1],
  cooks: k < 50,
  why: `${version} for ${price}.`,
});

const share = ({ k, version, price }) => ({
  buys: DEMAND[version][price / 10 - 1] + (k % 2 ? 2 : -2),
  cooks: 50,
  why_yes: `${version} for ${price}.`,
  why_no: "No need.",
});

/** A survey of 100 people, run through the library. */
async function surveyed(reply, survey = {}, more = {}) {
  const project = scratchProject({
    "survey.json": { ...SURVEY, ...survey },
    "people.csv": `number,area\n${people.join("\n")}\n`,
  });
  const asked = [];
  const call = async ({ brief: { shared, own } }) => {
    const [k, price] = [/number: (\d+)/, /would pay is \$(\d+)/].map((pattern) => Number(pattern.exec(own)?.[1]));
    const job = { k, price, version: /The (\w+) offer/.exec(shared)[1] };
    asked.push(job);
    const { model, ...answer } = reply(job);
    return { text: JSON.stringify(answer), model };
  };
  const input = { survey: "survey.json", population: "people.csv", columns: ["number", "area"], n: 100, seed: 1 };
  const backend = { name: "mock", model: "m", call };
  const result = await run({ ...input, approved: true, ...more }, { ...project.context, backend });
  const cut = async (flags) => (await tally({ run: "latest", ...flags }, project.context)).tally;
  return { ...project, ...result, asked, cut };
}

const byVersion = ({ ladders }, read) => Object.fromEntries(ladders.map((ladder) => [ladder.version, read(ladder)]));
const demandOf = ({ rungs }) => rungs.map(({ demand }) => Math.round(demand.rate * 100));

describe.each([
  ["votes", vote],
  ["shares", share],
])("under %s", (method, reply) => {
  test("each version gets a ladder, and the best offer is found among all", async () => {
    const { tally, asked, moot } = await surveyed(reply, { method });
    expect([asked.length, new Set(asked.map((job) => JSON.stringify(job))).size]).toEqual([1200, 1200]);
    expect(tally).toMatchObject({ complete: true, answers: { planned: 1200, owed: 0 }, units: { valid: 100 } });
    expect(tally.ladder).toBeUndefined();
    expect(byVersion(tally, demandOf)).toEqual(DEMAND);
    expect(byVersion(tally, ({ revenue }) => revenue.winner)).toEqual({ Plain: "$10", Warm: "$20", Posh: "$40" });
    expect(tally.best).toMatchObject({
      winner: "Posh at $40",
      leader: { version: "Posh", price: "$40", value: 40 },
      rival: { name: "Posh at $30" },
      pair: { n: 100, valueA: 18, valueB: 24 },
      tests: 66,
    });
    expect((await moot("tally", "latest")).out).toMatch(
      /At \$20, “Warm” wins.*at \$40, “Posh” is ahead, 60% against 10%.*“Posh” at \$40 brings in most.*one price, \$20/s,
    );
  });

  test("the versions are compared as in a run at the middle price alone", async () => {
    const { tally } = await surveyed(reply, { method });
    const alone = await surveyed((job) => reply({ ...job, price: 20 }), { method, ladder: undefined });
    expect(tally.comparedAt).toEqual({ context: "price", name: "$20", value: 20 });
    expect(tally.comparison.winner).toBe("Warm");
    for (const key of ["variants", "comparison", "segments", "questions", "quotes"])
      expect(tally[key]).toEqual(alone.tally[key]);
  });
});

test("two offers that bring in about the same are too close to call, and free ones are not ranked", async () => {
  const buyers = { Plain: 10, Warm: 60, Posh: 63 };
  const reply = ({ k, version, price }) => ({ buys: k < buyers[version] + (price ? 0 : 30), cooks: true });
  const { best } = (await surveyed(reply, { ladder: { price: ["$0", "$50"] } })).tally;
  expect(best).toMatchObject({
    winner: null,
    leader: { name: "Posh at $50" },
    rival: { name: "Warm at $50" },
    tests: 3,
  });
  const unpriced = (await surveyed((job) => reply({ ...job, price: 50 }), { ladder: undefined })).tally.comparison;
  const { unitsToSettle, p } = unpriced.pairs[unpriced.deciding];
  expect(best.pair).toMatchObject({ unitsToSettle, p });
});

test("a card that fails or changes model at another price leaves every ladder, but not the comparison", async () => {
  const { tally } = await surveyed((job) => {
    if (job.version !== "Posh" || job.price !== 40 || job.k > 1) return vote(job);
    return job.k === 0 ? { buys: "perhaps" } : { ...vote(job), model: "other" };
  });
  expect(tally.units).toMatchObject({ valid: 99, skipped: [{ reason: expect.stringContaining("Posh at $40") }] });
  expect(tally.ladders.map(({ n }) => n)).toEqual([98, 98, 98]);
  expect([tally.best.pair.n, tally.best.dropped.length, tally.best.mixedModels]).toEqual([98, 2, 1]);
  expect(tally.comparison).toMatchObject({ dropped: [], mixedModels: 0, pairs: [{ n: 100 }, { n: 100 }, { n: 100 }] });
  expect(tally.models.filter(({ model }) => model.includes("other"))).toMatchObject([{ variant: "Posh at $40" }]);
});

test("the reasons against are sorted and counted at every price", async () => {
  const why = ({ price }) => `At ${price}, it is the ${price > 20 ? "price" : "taste"}.`;
  const { context, json, moot } = await surveyed((job) => ({ ...vote(job), why: why(job) }), {}, { themes: false });
  const call = async ({ brief }) => ({ text: JSON.stringify(sorted(`${brief.shared}\n\n${brief.own}`)) });
  await themes({ run: "latest", approved: true }, { ...context, backend: { name: "mock", model: "m", call } });
  const { objections } = (await json("tally", "latest")).tally;
  const warm = objections.filter(({ version }) => version === "Warm");
  expect(warm.map((offer) => [offer.price, countsOf(offer)])).toEqual([
    ["$10", { [THEMES.taste]: 10 }],
    ["$20", { [THEMES.taste]: 20 }],
    ["$30", { [THEMES.price]: 80 }],
    ["$40", { [THEMES.price]: 90 }],
  ]);
  expect((await moot("tally", "latest")).out).toMatch(/It costs too much +none +none +80 of 80 \(100%\) +90 of 90/);
  const behind = ["--question", "why_no", "--theme", THEMES.price, "--variant", "Warm", "--price", "$40"];
  expect(await json("answers", "latest", behind)).toMatchObject({ total: 90, of: 90 });
});

test("noise is measured at every price", async () => {
  const seen = new Set();
  const fickle = (job) => {
    const key = JSON.stringify(job);
    const flips = seen.has(key) && job.price === 40;
    seen.add(key);
    return { ...vote(job), cooks: flips };
  };
  const { tally } = await surveyed(fickle, {}, { n: 5, repeat: 2 });
  expect(tally.noise.fields).toMatchObject({ buys: { changed: 0 }, cooks: { changed: 5, rate: 0.25 } });
});

test("a cut applies to the ladders, and one by an answer that changes with the price names no best price", async () => {
  const { cut } = await surveyed(vote);
  const north = await cut({ where: ["area=north"] });
  expect(byVersion(north, demandOf).Plain).toEqual([100, 100, 50, 25]);

  const { preferences } = (await cut({ by: ["area"] })).ladders[1].segments;
  expect(preferences.find(({ value }) => value === "north")).toMatchObject({ n: 20, levels: [1, 1, 1, 0.5] });
  expect(preferences.find(({ value }) => value === "south")).toMatchObject({ n: 80, winner: "$20" });

  const cooks = await cut({ where: ["cooks=yes"] });
  expect([cooks.ladders[0].n, cooks.cut.variesByPrice, cooks.best.winner]).toEqual([50, undefined, "Posh at $40"]);

  const buyers = await cut({ where: ["buys=yes"] });
  expect(byVersion(buyers, demandOf).Plain).toEqual([100, 100, 50, 25]);
  expect([buyers.cut.variesByPrice, buyers.best.winner, buyers.ladders[2].revenue.winner]).toEqual([true, null, null]);
});

test("calibration takes a version's name to mean the compared price", async () => {
  const { context, write, cut, run: id, moot } = await surveyed(vote);
  const { out } = await moot("export", id);
  const ids = [...new Set(parse(out, { columns: true, bom: true }).map((row) => row.id))].slice(0, 30);
  write("real.csv", `id,buys\n${ids.map((unit, i) => `${unit},${i % 2}`).join("\n")}\n`);
  const check = async (variant) => (await calibrate({ run: id, real: "real.csv", variant }, context)).calibration;
  expect(await check("Warm at $30")).toMatchObject({ variant: "Warm at $30", simulated: 0.2 });
  expect(await check("Warm")).toMatchObject({ variant: "Warm", simulated: 0.8 });
  expect((await cut({})).calibration).toMatchObject({ variant: "Warm", simulated: 0.8 });
  await expect(check("$20")).rejects.toThrow(/--variant Plain, Warm or Posh/);
});

test("the export, a card's jobs and the report name the version and the price", async () => {
  const { moot, json, read } = await surveyed(vote, {}, { n: 6 });
  const rows = parse((await moot("export", "latest")).out, { columns: true, bom: true });
  expect(rows).toHaveLength(72);
  expect(rows.map(({ version, price }) => `${version} for ${price}.`)).toEqual(rows.map(({ why }) => why));
  const { jobs } = await json("show", "latest", rows[0].id);
  expect(jobs.map(({ variant }) => variant)).toContain("Warm at $30");
  const page = read((await json("report", "latest")).path);
  const [demand] = /<svg[^>]*class="narrow".*?<\/svg>/s.exec(page);
  for (const name of NAMES) expect(demand).toContain(`>${name}</text>`);
  expect(new Set(demand.match(/stroke-dasharray="[^"]+"/g)).size).toBe(2);
  expect([...new Set(page.match(/(?<=\w+ for )\d+(?=\.)/g))]).toEqual(["20"]);
});

test("a flag's ladder joins a survey's versions, and a flag's versions join its ladder", async () => {
  const { tally, write, json } = await surveyed(vote, { ladder: undefined }, { n: 2, ladder: "price=$10,$20,$30" });
  expect([tally.comparedAt.name, tally.ladders.length]).toEqual(["$20", 3]);
  write("priced.json", { ...SURVEY, variants: undefined });
  const versions = ["--variant", "offer=people.csv", "--variant", "offer=survey.json"];
  await json("init", "--survey", "priced.json", versions, "--n", 2, "--approved");
  expect((await json("tally", "latest")).tally).toMatchObject({ answers: { owed: 16 }, best: { winner: null } });
});

test("a preset shows each picture at each price", async () => {
  const pictures = { "dark.png": png(), "light.png": png({ shade: 200 }) };
  const { json } = scratchProject(pictures);
  const provider = await startProvider(({ body, user }) => {
    const isLight = JSON.stringify(body).includes(pictures["light.png"].toString("base64"));
    const buys = (isLight ? 60 : 30) - Number(/would pay is (\d+)/.exec(user)[1]);
    return { answer: { buys, why_yes: "It looks good to me.", why_no: "I have one already." } };
  });
  const flags = [...variants("dark.png", "light.png"), "--ladder", "price=5,10", "--n", 6, "--approved"];
  const { tally } = await json("run", "--preset", "buyer-panel", flags, on(provider));
  expect(byVersion(tally, demandOf)).toEqual({ "dark.png": [25, 20], "light.png": [55, 50] });
  expect([tally.comparedAt.name, tally.best.winner]).toEqual(["5", "light.png at 10"]);
});

test("a definition's template must show the price, and the notes say where the versions are compared", async () => {
  const { moot, study, write } = await populationProject();
  const flags = [POPULATION, "--n", 20, variants("plain.md", "warm.md"), "--ladder", "price=1,2,3"];
  expect((await moot("init", study, flags.flat())).all).toMatch(/compared at 2: the middle price.*can detect a gap/s);
  write("brief.md", "{{card}} {{context.pitch}}");
  expect(await moot("init", study, flags.flat())).toMatchObject({
    code: 1,
    err: expect.stringContaining("no {{context.price}}"),
  });
});

test.each([
  [{ ladder: { offer: [1, 2] } }, {}, /ladder\.offer.*also under variants/],
  [
    {},
    { variant: ["cost=people.csv", "cost=people.csv"], ladder: "cost=1,2", context: ["offer=people.csv"] },
    /both name "cost"/,
  ],
  [{ questions: [{ id: "spend", ask: "How much?", type: "number" }] }, {}, /need a measure of demand/],
])("%j with %j is refused", async (survey, flags, problem) => {
  await expect(surveyed(vote, survey, flags)).rejects.toThrow(problem);
});
