import { expect, test } from "vitest";
import { randomStream } from "../../../src/analysis/random.ts";
import { ask, run, tally } from "../../../src/index.ts";
import { readRun as loadRun } from "../../../src/kinds/index.ts";
import { pollChoices } from "../../../src/kinds/poll/read/choices.ts";
import { computeTally } from "../../../src/kinds/poll/tally/tally.ts";
import { PANEL } from "../../../src/kinds/poll/traits.ts";
import { plainAmounts } from "../../../src/spec/table/amounts.ts";
import { scratchProject } from "../../support/project.ts";

const people = Array.from(
  { length: 90 },
  (_, k) => `${k},${k % 3 ? "Town" : '"Farm, far"'},${k < 6 ? "club" : "none"}`,
);

const questions = [
  { id: "buys", ask: "Would you buy it?", type: "yesno" },
  { id: "likes", ask: "What do you like?", type: "multi", options: ["Tea", "Jam"] },
  { id: "note", ask: "Anything else?", type: "text" },
];

/** A finished survey of 90 people, aged 0 to 89, of whom every third lives on a farm. */
async function finished(buys, survey = {}) {
  const project = scratchProject({
    "survey.json": { method: "votes", questions, ...survey },
    "people.csv": `age,home,member\n${people.join("\n")}\n`,
  });
  const call = async ({ brief: { shared, own } }) => {
    const age = Number(/age: (\d+)/.exec(own)[1]);
    const asked = {
      age,
      isFarm: age % 3 === 0,
      isCosy: shared.includes("cosy"),
      price: Number(/would pay is (\d+)/.exec(own)?.[1]),
    };
    const likes = survey.method === "shares" ? { Tea: 50 } : ["Tea", "Jam"].slice(0, age && 1 + (age % 2));
    return { text: JSON.stringify({ buys: buys(asked), likes, note: "None." }) };
  };
  const input = {
    survey: "survey.json",
    population: "people.csv",
    columns: ["age", "home", "member"],
    n: 90,
    seed: 1,
    approved: true,
  };
  const result = await run(input, { ...project.context, backend: { name: "mock", model: "m", call } });
  return { ...project, result, cut: async (...flags) => (await project.json("tally", "latest", flags)).tally };
}

const yesBy = ({ questions }, field) =>
  Object.fromEntries(Object.entries(questions.buys.groups[field]).map(([value, { shares }]) => [value, shares.yes]));

test("a cut that leaves one group says so, whatever its size", async () => {
  const { moot } = await finished(({ age }) => age % 2 === 0);
  const { out } = await moot("tally", "latest", "--by", "home", "--where", "home=Town");
  expect(out).toContain("There is only one group");
});

test("a follow-up's answers are counted apart from the survey's", async () => {
  const { context, cut } = await finished(() => true);
  const backend = { name: "mock", model: "m", call: async () => ({ text: '{"answer":"Because."}' }) };
  const question = { run: "latest", question: "Why?", where: ["member=club"], approved: true, themes: false };
  await ask(question, { ...context, backend });
  expect(await cut()).toMatchObject({ answeredBy: [{ answers: 90 }], laterAnswers: 6 });
});

const VARIANTS = {
  variants: {
    offer: [
      { label: "Brisk", text: "A brisk offer." },
      { label: "Cosy", text: "A cosy offer." },
    ],
  },
};

test("a run is grouped again by a trait, a band or an answer, and its own tally stays", async () => {
  const { cut, readRun, result } = await finished(({ age }) => age >= 60);
  const before = readRun(result.run, "tally.json");
  expect(yesBy(await cut("--by", "Age"), "age")).toEqual({ "under 30": 0, "30 to under 60": 0, "60 or more": 1 });
  expect(yesBy(await cut("--by", "age:45"), "age")).toEqual({ "under 45": 0, "45 or more": expect.closeTo(2 / 3) });
  expect((await cut("--by", "likes")).groups.likes.sizes).toEqual({ Tea: 89, Jam: 45, "(none)": 1 });
  expect(readRun(result.run, "tally.json")).toBe(before);
});

test("filters keep only the cards that pass them all", async () => {
  const { cut } = await finished(({ age }) => age >= 60);
  const counts = {
    "home=farm, far": 30,
    "home!=Town": 30,
    "member=club,none": 90,
    "age=30-44": 15,
    "age>=65": 25,
    "age<1": 1,
    "age=89,90": 1,
    "buys=true": 30,
    "likes!=Jam": 45,
  };
  for (const [where, base] of Object.entries(counts))
    expect((await cut("--where", where)).questions.buys.base, where).toBe(base);
  const both = await cut("--where", "home=Town", "--where", "age>=45");
  expect([both.cut, both.questions.buys.shares.yes]).toMatchObject([{ cards: 30, of: 90 }, expect.closeTo(2 / 3)]);
});

test("groups that differ are named, and small ones are marked", async () => {
  const { cut, readRun, result } = await finished(({ isFarm, age }) => isFarm || age % 10 === 0);
  const { segments, groups } = await cut("--by", "home", "--by", "member");
  expect(segments.gaps).toEqual([
    { by: "home", high: { value: "Farm, far", n: 30, level: 1 }, low: { value: "Town", n: 60, level: 0.1 } },
  ]);
  expect([groups.home.small, groups.member.small]).toEqual([[], ["club"]]);
  expect(readRun(result.run, "tally-cut.md")).toMatch(/member: club .?\(small base/);
});

test("groups that the leading question makes are not said to agree on it", async () => {
  const { cut, readRun, result } = await finished(({ isFarm }) => isFarm);
  await cut("--by", "buys");
  expect(readRun(result.run, "tally-cut.md")).not.toMatch(/no group clearly differs/i);
});

test("a base is small by those who answered, not by those who were dealt", async () => {
  const { cut } = await finished(({ age }) => (age === 0 ? "perhaps" : true));
  expect((await cut("--by", "home")).groups.home).toMatchObject({ sizes: { "Farm, far": 30 }, small: ["Farm, far"] });
});

test("groups that differ only by chance are seldom named", async () => {
  const { study, state } = loadRun((await finished(() => true)).context, "latest");
  const stream = randomStream("chance");
  const named = Array.from({ length: 300 }, () => {
    for (const job of state.jobs.values()) job.answer.buys = stream.fraction() < 0.4;
    return (
      computeTally(study, state, PANEL, { by: ["home", "member", "age:15,30,45,60,75"], where: [] }).segments.gaps
        .length > 0
    );
  });
  expect(named.filter(Boolean).length / named.length).toBeLessThanOrEqual(0.05);
});

test("groups that prefer different variants are the headline", async () => {
  const { result, json } = await finished(({ isFarm, isCosy }) => isFarm === isCosy, VARIANTS);
  expect(result.tally.segments.split.map(({ value, winner }) => [value, winner])).toEqual([
    ["Town", "Brisk"],
    ["Farm, far", "Cosy"],
  ]);
  expect((await json("report", "latest")).finding).toMatch(
    /^Groups prefer different versions: “Brisk” wins among “home: Town”, “Cosy” wins/,
  );
});

test("a group that is only indifferent makes no such headline", async () => {
  const { result } = await finished(({ isFarm, isCosy }) => isFarm || isCosy, VARIANTS);
  expect([result.tally.comparison.winner, result.tally.segments.split]).toEqual(["Cosy", undefined]);
});

test("a ladder is cut too, and each group has its own best price", async () => {
  const { cut } = await finished(({ age, price }) => (age < 45 && price === 20 ? 10 : 60), {
    method: "shares",
    ladder: { price: [10, 20] },
  });
  expect((await cut("--where", "age<45")).ladder).toMatchObject({ n: 45, revenue: { winner: "10" } });
  const { split } = (await cut("--by", "age:45")).segments;
  expect(Object.fromEntries(split.map(({ value, winner, levels }) => [value, [winner, ...levels]]))).toEqual({
    "under 45": ["10", 0.6, 0.1],
    "45 or more": ["20", 0.6, 0.6],
  });
});

test("a cut that cannot be made names the cause", async () => {
  const [votes, shares] = [await finished(() => true), await finished(() => 50, { method: "shares" })];
  const cases = [
    [votes, ["--by", "hoem"], /Did you mean "home"/],
    [votes, ["--by", "note"], /no trait or answer "note"/],
    [votes, ["--by", "home:1,2"], /no number/],
    [votes, ["--by", "age:50,20"], /rising/],
    [votes, ["--by", "age", "--by", "age:5"], /twice/],
    [votes, ["--where", "home"], /a field and a value/],
    [votes, ["--where", "home=Twon"], /Did you mean "Town"/],
    [votes, ["--where", "home>3"], /compares numbers/],
    [votes, ["--where", "buys=no"], /No card has/],
    [shares, ["--by", "buys"], /--method votes/],
  ];
  for (const [{ moot }, flags, cause] of cases)
    expect(await moot("tally", "latest", flags)).toMatchObject({ code: 1, err: expect.stringMatching(cause) });
});

/** How many cards each filter keeps, or why it is refused, where one card has each value. */
async function filtered(values, filters) {
  const { json, context } = scratchProject({
    "survey.json": { questions },
    "people.json": values.map((size) => ({ size })),
  });
  const people = ["--population", "people.json", "--columns", "size", "--n", values.length];
  await json("init", "--survey", "survey.json", people, "--approved");
  const count = (where) =>
    tally({ run: "latest", where: [where] }, context).then(
      (result) => result.tally.cut.cards,
      (error) => error.message,
    );
  const results = {};
  for (const where of filters) results[where] = await count(where);
  return results;
}

const splits = (band) => expect.stringContaining(`splits the band "${band}"`);

test.each([
  [
    ["under 18", "18-24", "25-44", "45-54", "55-69", "70+"],
    {
      "size>=45": 3,
      "size>44": 3,
      "size<18": 1,
      "size<=54": 4,
      "size>=70": 1,
      "size=25-54": 2,
      "size!=25-54": 4,
      "size=18-24,70+": 2,
      "size>45": splits("45-54"),
      "size=30-35": splits("25-44"),
      "size=55-99": splits("70+"),
      "size=30-64": expect.stringContaining("start at 18, 25, 45, 55 and 70, and end at 18, 24, 44, 54 and 69"),
    },
  ],
  [
    ["0 to 10", "10 to 20", "20 to 50", "over 50"],
    { "size>=10": 3, "size=0-20": 2, "size>50": 1, "size>=50": splits("20 to 50") },
  ],
  [["0", "1-2", "3 or more"], { "size>=1": 2, "size=1-2": 1, "size=0": 1, "size=2": splits("1-2") }],
  [["1-2", "lots"], { "size>=1": expect.stringContaining("compares numbers") }],
])("a comparison or a range takes whole bands of %j", async (values, expected) => {
  expect(await filtered(values, Object.keys(expected))).toEqual(expected);
});

test("with versions, a filter takes the cards whose answers all fit it, although they differ", async () => {
  const project = scratchProject({
    "survey.json": {
      method: "votes",
      n: 6,
      variants: { pitch: ["plain", "cosy"].map((text) => ({ label: text, text })) },
      questions: [{ id: "spend", ask: "How much?", type: "number" }],
    },
  });
  const call = async ({ card, brief }) => {
    const spend = 10 * Number(card.slice(1)) + (brief.shared.includes("cosy") ? 5 : 0);
    return { text: JSON.stringify({ spend }) };
  };
  await run({ survey: "survey.json" }, { ...project.context, backend: { name: "mock", call } });
  const kept = async (where) => (await tally({ run: "latest", where: [where] }, project.context)).tally.cut.cards;
  expect([await kept("spend>=30"), await kept("spend>=35"), await kept("spend=10-25")]).toEqual([4, 3, 2]);
  await expect(kept("spend=35")).rejects.toThrow("on every variant");
});

/** A finished panel of one card for each age, in which those of 50 or more buy. */
async function byAge(ages) {
  const project = scratchProject({
    "survey.json": { method: "votes", questions: questions.slice(0, 1) },
    "people.csv": `age,plan\n${ages.map((age, k) => `${age},${k % 2 ? "Pro" : "Free"}`).join("\n")}\n`,
  });
  const call = async ({ brief }) => ({ text: JSON.stringify({ buys: /age: [5-9]\d/.test(brief.own) }) });
  const people = { population: "people.csv", columns: ["age", "plan"], n: ages.length };
  const input = { survey: "survey.json", ...people, approved: true };
  const result = await run(input, { ...project.context, backend: { name: "mock", call } });
  const cut = async (flags) => (await tally({ run: "latest", ...flags }, project.context)).tally;
  return { ...project, result, cut };
}

const agesFrom = (first, n, step = 1) => Array.from({ length: n }, (_, k) => first + k * step);

test("a list's numeric trait is compared in bands without being asked for", async () => {
  const { result, readRun, json, cut } = await byAge(agesFrom(20, 60));
  expect(result.tally.segments.gaps).toMatchObject([{ by: "age", high: { value: "60 or more", n: 20, level: 1 } }]);
  expect(readRun(result.run, "tally.md")).not.toMatch(/no group clearly differs/i);
  expect((await cut({ where: ["plan=Pro"] })).groups.age.sizes).toEqual({
    "under 40": 10,
    "40 to under 60": 10,
    "60 or more": 10,
  });
  expect(await json("answers", "latest", "--group", "age=under 40")).toMatchObject({ total: 20 });
});

test.each([
  ["few cards", agesFrom(20, 12, 5), { "under 50": 6, "50 or more": 6 }],
  ["mostly one value", [...Array(40).fill(18), ...agesFrom(50, 14)], { "under 50": 40, "50 or more": 14 }],
  ["gaps", [...agesFrom(40, 20), "", "unknown"], { "under 50": 10, "50 or more": 10, "": 1, unknown: 1 }],
  ["few values", Array(4).fill([20, 40, 60]).flat(), { 20: 4, 40: 4, 60: 4 }],
])("a number's groups suit a list with %s", async (_, ages, sizes) => {
  const { result, cut } = await byAge(ages);
  expect(result.tally.groups.age.sizes).toEqual(sizes);
  expect((await cut({ by: ["age"] })).groups.age.sizes).toEqual(sizes);
  expect((await cut({ where: [`age=${ages.at(-1)}`] })).groups.age.values).toBe(1);
});

test("numbers too long to name a band make no groups", async () => {
  const { result } = await byAge(agesFrom(10, 12).map((start) => `${start}${"0".repeat(24)}`));
  expect(Object.keys(result.tally.groups)).toEqual(["plan"]);
});

test("an unknown field is answered with the questions that the command can use", async () => {
  const [votes, shares] = [await finished(() => true), await finished(() => 50, { method: "shares" })];
  const input = { run: "latest", where: ["zzzzzz=1"] };
  const both = "Its traits: age, home, member. Its questions: buys, likes.";
  await expect(tally(input, votes.context)).rejects.toThrow(both);
  for (const { context } of [votes, shares])
    await expect(ask({ ...input, question: "Why?" }, context)).rejects.toThrow(both);
  await expect(tally(input, shares.context)).rejects.toThrow(/home, member\. Under shares.*--method votes/);
});

test.each([
  [
    ["$993.50", "$1,397.50", "-$5", "($7.25)", "", "unknown"],
    ["993.50", "1397.50", "-5", "-7.25", "", "unknown"],
  ],
  [
    ["$1,250", "$980", "0"],
    ["1250", "980", "0"],
  ],
  [
    ["15%", "7.5%"],
    ["15", "7.5"],
  ],
  [
    ["€12", "€7"],
    ["12", "7"],
  ],
  [
    ["1.397,50 €", "12 €"],
    ["1397.50", "12"],
  ],
  [
    ["1,397.50", "12"],
    ["1397.50", "12"],
  ],
  [["€1.250", "€12"]],
  [["$5", "€5"]],
  [["1,3", "2"]],
  [["$10-20", "$50+"]],
])("amounts are read as numbers, unless that is a guess (%#)", (written, plain = written) =>
  expect(plainAmounts(written)).toEqual(plain),
);

test("a money column is banded and filtered, and the cards keep its text", async () => {
  const rows = Array.from({ length: 30 }, (_, k) => `"$${(k * 50).toLocaleString("en-US")}.50",${k}`);
  const project = scratchProject({
    "s.json": { method: "votes", questions },
    "p.csv": `spend,k\n${rows.join("\n")}\n`,
  });
  const call = async () => ({ text: JSON.stringify({ buys: true, likes: ["Tea"], note: "None." }) });
  const input = { survey: "s.json", population: "p.csv", columns: ["spend"], n: 30, approved: true };
  await run(input, { ...project.context, backend: { name: "mock", model: "m", call } });
  const cut = async (...flags) => (await project.json("tally", "latest", flags)).tally;
  const bands = { "under 500.5": 10, "500.5 to under 1000.5": 10, "1000.5 or more": 10 };
  expect((await cut()).groups.spend.sizes).toEqual(bands);
  expect((await cut("--by", "spend:1200")).groups.spend.sizes).toEqual({ "under 1200": 24, "1200 or more": 6 });
  for (const limit of ["1200", "$1,200"]) expect((await cut("--where", `spend>${limit}`)).cut.cards).toBe(6);
  const { study, state } = loadRun(project.context, "latest");
  expect(study.cards.map(({ spend }) => spend)).toContain("$1,450.50");
  const offered = pollChoices(study, state).facets[0].values.map(({ label }) => label);
  expect(offered).toEqual(["under 500.5", "under 1000.5", "500.5 or more", "1000.5 or more"]);
});

test("with versions, --by splits every question for each version", async () => {
  const { moot } = await finished(({ isCosy }) => isCosy, VARIANTS);
  const likes = async (...flags) =>
    (await moot("tally", "latest", flags)).out.split(/^(?:## )?What do you like\?$/m)[1];
  expect(await likes("--by", "member")).toMatch(/Brisk, by group.*member: club.*Cosy, by group.*member: club/s);
  expect(await likes()).not.toContain(", by group");
});
