import { describe, expect, test } from "vitest";
import { scratchProject } from "../../support/project.ts";
import { startProvider } from "../../support/provider.ts";
import { on } from "../../support/study.ts";

const LIKELY = ["Not at all", "Hardly", "Perhaps", "Likely", "Surely"];

const questions = [
  { id: "order_it", ask: "Would you order it?", type: "scale", options: LIKELY },
  { id: "cooks", ask: "Do you cook?", type: "yesno" },
  {
    id: "lunch",
    ask: "Where is lunch from?",
    type: "choice",
    options: ["Nowhere", "Home", "Canteen", "Shop"],
    last: ["Nowhere"],
  },
  { id: "sides", ask: "What would you add?", type: "multi", options: ["Bread", "Salad"] },
  { id: "values", ask: "What matters most?", type: "rank", options: ["Cost", "Taste", "Speed"] },
  { id: "canteen", ask: "Would you recommend the canteen?", type: "nps" },
  { id: "spend", ask: "Dollars a week?", type: "number", min: 0, if: { cooks: false } },
  { id: "doubt", ask: "What holds you back?", type: "text", if: { order_it: ["not at all", "Hardly"] } },
];

const people = Array.from({ length: 20 }, (_, k) => `${k},${k < 10 ? "north" : "south"}`);
const POPULATION = ["--population", "people.csv", "--columns", "number,area", "--n", 20];

/** Person k votes by k alone, and answers every question, whether it is asked or not. */
const vote = ({ k }) => ({
  order_it: LIKELY[k % 5],
  cooks: k < 5,
  lunch: k < 10 ? "Home" : "shop",
  sides: ["Bread", "Salad"].slice(0, k % 3),
  values: k < 15 ? ["Taste", "Cost", "Speed"] : ["Cost", "Speed", "Taste"],
  canteen: [10, 9, 8, 7, 6, 0, 3, 5, 2, 6][k % 10],
  spend: k,
  doubt: `Doubt ${k}`,
  why: `Reason ${k}`,
});

const shares = ({ k }) => ({
  order_it: k < 10 ? { Hardly: 80, Likely: 20 } : { Perhaps: 40, Likely: 30, Surely: 30 },
  cooks: k < 10 ? 20 : 80,
  lunch: { Home: 50, Shop: 50 },
  sides: { Bread: 90, Salad: 70 },
  values: { Cost: 25, Taste: 75 },
  canteen: { 10: 20, 8: 30, 3: 50 },
  spend: k < 10 ? 50 : 0,
  doubt: `Doubt ${k}`,
  why_yes: "It is warm.",
  why_no: "It is dear.",
});

async function surveyProject(reply, survey = {}, files = {}) {
  const project = scratchProject({
    "study/survey.json": { title: "Soup", show: { offer: "offer.md" }, questions, ...survey },
    "study/offer.md": "Soup at your desk.",
    "people.csv": `number,area\n${people.join("\n")}\n`,
    ...files,
  });
  const provider = await startProvider(({ system, user }) => {
    const price = Number(/would pay is \$(\d+)/.exec(user)?.[1]);
    return { answer: reply({ k: Number(/number: (\d+)/.exec(user)?.[1]), brief: system + user, price }) };
  });
  const flags = ["--survey", "study/survey.json", "--seed", 1, "--approved"];
  const run = async (...more) => {
    const result = await project.json("run", flags, POPULATION, on(provider), ...more);
    expect(result.error).toBeUndefined();
    return result;
  };
  return { ...project, provider, flags, run };
}

describe("under votes", () => {
  test("each type is counted in its usual way", async () => {
    const { run, readRun } = await surveyProject(vote, { method: "votes" });
    const { tally, run: id } = await run();
    const { order_it, cooks, lunch, sides, values, canteen } = tally.questions;
    expect(order_it).toMatchObject({ type: "scale", base: 20, top2: 0.4, mean: 3, top: ["Likely", "Surely"] });
    expect(order_it.interval).toEqual([expect.closeTo(0.2188, 4), expect.closeTo(0.6134, 4)]);
    expect(cooks.shares).toEqual({ yes: 0.25, no: 0.75 });
    expect(cooks.groups.area).toMatchObject({ north: { shares: { yes: 0.5 } }, south: { shares: { yes: 0 } } });
    expect(lunch.shares).toEqual({ Home: 0.5, Canteen: 0, Shop: 0.5, Nowhere: 0 });
    expect(sides.shares).toEqual({ Bread: 0.65, Salad: 0.3 });
    expect(values).toMatchObject({
      shares: { Cost: 0.25, Taste: 0.75, Speed: 0 },
      places: { Cost: 1.75, Taste: 1.5, Speed: 2.75 },
    });
    expect(canteen).toMatchObject({ nps: -40, mean: 5.6 });
    expect(readRun(id, "tally.md")).toContain(
      "Of 20 simulated respondents, 40% said “Likely” or “Surely” to “Would you order it?”",
    );
  });

  test("an answer to a question that was not asked is dropped, whatever it is", async () => {
    const { run, moot } = await surveyProject(({ k }) => ({ ...vote({ k }), spend: k < 5 ? "n/a" : k }), {
      method: "votes",
    });
    const { tally } = await run();
    expect(tally.units.valid).toBe(20);
    expect(tally.questions.spend).toMatchObject({ base: 15, mean: 12, median: 12 });
    expect(tally.questions.doubt.base).toBe(8);
    const rows = (await moot("export", "latest", "--format", "jsonl")).out.trim().split("\n").map(JSON.parse);
    expect(
      rows
        .filter(({ doubt }) => doubt)
        .map(({ number }) => number % 5)
        .sort(),
    ).toEqual([0, 0, 0, 0, 1, 1, 1, 1]);
  });

  test.each([
    [{ doubt: null, order_it: "Hardly" }, /"doubt" is missing/],
    [{ values: ["Cost", "Taste"] }, /all 3 options/],
    [{ values: ["Cost", "Cost", "Taste"] }, /twice/],
    [{ sides: ["Cake"] }, /"Bread" or "Salad"/],
    [{ canteen: 11 }, /at most 10/],
  ])("the reply %j is not counted", async (change, problem) => {
    const { run } = await surveyProject(({ k }) => ({ ...vote({ k }), ...(k === 0 && change) }), { method: "votes" });
    const { tally } = await run();
    expect(tally.units.skipped).toEqual([expect.objectContaining({ reason: expect.stringMatching(problem) })]);
    expect(tally.questions.cooks.base).toBe(19);
  });

  test("a scale keeps its order, and other options rotate before those that are last", async () => {
    const { run, provider } = await surveyProject(vote, { method: "votes", language: "Polish" });
    await run();
    const orders = (id) =>
      new Set(provider.requests.map(({ user }) => new RegExp(`Options for "${id}": (.*)\\.`).exec(user)[1]));
    expect([...orders("order_it")]).toEqual([LIKELY.map((option) => `"${option}"`).join(", ")]);
    expect([...orders("lunch")]).toEqual(Array(3).fill(expect.stringMatching(/"Nowhere"$/)));
    expect(provider.requests[0].user).toContain("Polish");
  });
});

describe("under shares, the default", () => {
  test("each type is the mean over the cards", async () => {
    const { tally } = await (await surveyProject(shares)).run();
    const { order_it, cooks, sides, values, canteen } = tally.questions;
    expect([tally.method, order_it.top2, order_it.mean, cooks.shares.yes]).toEqual(["shares", 0.4, 3.15, 0.5]);
    expect(sides.shares).toEqual({ Bread: 0.9, Salad: 0.7 });
    expect(values.shares).toEqual({ Cost: 0.25, Taste: 0.75, Speed: 0 });
    expect([canteen.nps, canteen.mean]).toEqual([-30, 5.9]);
    expect(tally.quotes.why_no.all[0].text).toBe("It is dear.");
  });

  test("a question with a condition weighs each card by the part of it that is asked", async () => {
    const { tally } = await (await surveyProject(shares)).run();
    expect(tally.questions.spend).toMatchObject({ base: 10, mean: 40 });
    expect(tally.questions.doubt.base).toBe(8);
    expect(tally.questions.doubt.quotes.map(({ text }) => text)).toEqual(
      Array(5).fill(expect.stringMatching(/^Doubt \d$/)),
    );
  });

  test("a condition on a question that has one of its own counts each once", async () => {
    const chained = [
      questions[1],
      { ...questions[2], if: { cooks: "yes" } },
      { ...questions[3], if: { lunch: "Home", cooks: "yes" } },
    ];
    const reply = () => ({ cooks: 40, lunch: { Home: 50, Shop: 50 }, sides: { Bread: 10 } });
    const { tally } = await (await surveyProject(reply, { questions: chained })).run();
    expect([tally.questions.lunch.base, tally.questions.sides.base]).toEqual([8, 4]);
  });

  test.each([
    [{ options: LIKELY.toReversed() }, ["Surely", "Likely"], 0.3],
    [{ options: [...LIKELY, "No idea"], last: ["No idea"] }, ["Likely", "Surely"], 0.3],
    [{ top: ["Surely"] }, ["Surely"], 0.1],
  ])("the top of the scale %j is its positive end", async (change, top, top2) => {
    const reply = () => ({ order_it: { Hardly: 70, Likely: 20, Surely: 10 } });
    const { tally } = await (await surveyProject(reply, { questions: [{ ...questions[0], ...change }] })).run();
    expect(tally.questions.order_it).toMatchObject({ top, top2 });
  });
});

test.each([
  [[5, 4, 3, 2, 1], "4", ["5", "4"], 4],
  [["0 - Not at all", 1, 2, "3 - Very"], "2", ["2", "3 - Very"], 2],
  [["1 = Agree", 2, 3, "4 = Disagree"], "2", ["1 = Agree", "2"], 2],
  [["Very easy", "Easy", "Difficult", "Very difficult"], "Easy", ["Very easy", "Easy"], 3],
  [["Disagree", "Neutral", "Agree", "Fully agree", "Don't know", "N/A"], "Agree", ["Agree", "Fully agree"], 3],
])("the scale %j is read as people mean it", async (options, said, top, mean) => {
  const survey = { method: "votes", questions: [{ id: "mark", ask: "How is it?", type: "scale", options }] };
  const { tally } = await (await surveyProject(() => ({ mark: said }), survey)).run();
  expect(tally.questions.mark).toMatchObject({ top, top2: 1, mean });
});

describe("as a panel", () => {
  const likely = (people) => ({ order_it: { Hardly: 100 - people, Likely: people } });
  const only = { questions: questions.slice(0, 1) };

  test("variants go by their labels, which no card is shown", async () => {
    const variants = {
      offer: [
        { label: "Plain <b>", file: "offer.md" },
        { label: "Cosy", text: "Warm soup, as at home." },
      ],
    };
    const reply = ({ k, brief }) => likely((brief.includes("Warm") ? 50 : 30) + (k % 3));
    const { run, provider, moot, readRun } = await surveyProject(reply, { ...only, variants });
    const { tally, run: id } = await run();
    expect(tally.comparison).toMatchObject({
      field: "order_it",
      winner: "Cosy",
      margin: 0.03,
      pairs: [{ difference: 0.2 }],
    });
    expect(tally.variants.map(({ name, questions }) => [name, Math.round(questions.order_it.top2 * 100)])).toEqual([
      ["Plain <b>", 31],
      ["Cosy", 51],
    ]);
    expect(provider.requests.filter(({ system, user }) => /Cosy|Plain/.test(system + user))).toEqual([]);
    await moot("report", id);
    expect(readRun(id, "report.html")).toContain("Plain &lt;b&gt;");
    expect(readRun(id, "report.html")).not.toContain("Plain <b>");
  });

  test("flags give variants and their labels in place of what the file shows", async () => {
    const { run } = await surveyProject(({ brief }) => likely(brief.includes("Stew") ? 10 : 60), only, {
      "a.md": "Stew.",
      "b.md": "Broth.",
    });
    const { tally } = await run(
      "--variant",
      "offer=a.md",
      "--label",
      "Thick",
      "--variant",
      "offer=b.md",
      "--label",
      "Thin",
    );
    expect(tally.comparison.winner).toBe("Thin");
  });

  test("a ladder's demand is the top of the leading scale", async () => {
    const reply = ({ price }) => likely({ 4: 60, 8: 50, 12: 10 }[price]);
    const { tally } = await (await surveyProject(reply, { ...only, ladder: { price: ["$4", "$8", "$12"] } })).run();
    expect(tally.ladder.rungs.map(({ revenue }) => revenue)).toEqual([2.4, 4, 1.2]);
    expect(tally.ladder.revenue.winner).toBe("$8");
  });

  test("real answers to a scale or an NPS question calibrate it", async () => {
    const { run, json, write, readRun } = await surveyProject(shares);
    const ids = JSON.parse(readRun((await run()).run, "cards.json"))
      .slice(0, 4)
      .map(({ id }) => id);
    const said = ["surely,10", "Hardly,9", "Perhaps,8", "Not at all,9"];
    write("real.csv", `id,order_it,canteen\n${ids.map((id, i) => `${id},${said[i]}`).join("\n")}\n`);
    const calibrate = async (...more) => (await json("calibrate", "latest", "--real", "real.csv", ...more)).calibration;
    expect(await calibrate()).toMatchObject({ field: "order_it", simulated: 0.4, realOnly: { value: 0.25 } });
    expect(await calibrate("--field", "canteen")).toMatchObject({ simulated: -30, realOnly: { value: 75 } });
  });

  test("real answers may stand under the question's words, and a sheet of one's own is refused once", async () => {
    const { run, json, moot, write } = await surveyProject(shares);
    await run();
    const sheet = (head, start) =>
      `${head},Would you order it?\n${[1, 2, 3, 4].map((k) => `${start}${k},Likely\n`).join("")}`;
    for (const head of ["Customer ID", "id"]) {
      write("own.csv", sheet(head, "100"));
      const { err } = await moot("calibrate", "latest", "--real", "own.csv");
      expect(err.trim()).toMatch(/^moot: own.csv is not Moot's own sheet.*drew at random.*--sample.*$/);
    }
    write("real.csv", sheet("id", "R00"));
    const { calibration } = await json("calibrate", "latest", "--real", "real.csv");
    expect(calibration).toMatchObject({ field: "order_it", real: 4, realOnly: { value: 1 } });
  });

  test("a report names files, and no folder", async () => {
    const { run, json, read } = await surveyProject(
      shares,
      {},
      { "private/list.csv": `number,area\n${people.join("\n")}\n` },
    );
    await run("--population", "private/list.csv");
    const page = read((await json("report", "latest")).path);
    expect(page).toMatch(/Audience: rows of list.csv.*Reproduce it.* survey.json .* list.csv /s);
    expect(page).not.toMatch(/private\/|study\//);
  });

  test("repeats, several models and compare take the questions", async () => {
    const { run, json } = await surveyProject(shares);
    const [first, second] = [await run("--repeat", 2), await run("--model", "other")];
    expect(first.tally.noise.fields.sides).toEqual({ changed: 0, of: 20, rate: 0 });
    expect(second.tally.models.map(({ questions }) => questions.sides.shares.Bread)).toEqual([0.9, 0.9]);
    const { comparison } = await json("compare", first.run, second.run);
    expect([comparison.field, comparison.others.map(({ field }) => field)]).toEqual([
      "order_it",
      ["cooks", "lunch", "sides", "values", "canteen"],
    ]);
  });

  test("compare names no winner between different questions, and quotes both", async () => {
    const { run, json, moot, read, write } = await surveyProject(({ k }) => shares({ k: isSecond ? 19 : k }));
    let isSecond = false;
    const first = await run();
    isSecond = true;
    const original = read("study/survey.json");
    async function comparedWith(from, to) {
      write("study/survey.json", original.replaceAll(from, to));
      const other = (await run()).run;
      return {
        ...(await json("compare", first.run, other)),
        other,
        out: (await moot("compare", first.run, other)).out,
      };
    }
    const beside = await comparedWith("Do you cook?", "Do you bake?");
    expect(beside.comparison.winner).toBe(beside.other);
    expect(beside.warnings.join()).toMatch(/cooks is not tested.*“Do you cook\?”.*“Do you bake\?”/);
    const reworded = await comparedWith("Would you order it?", "Would you cancel it?");
    expect(reworded.comparison.winner).toBeNull();
    expect(reworded.finding).toMatch(
      /No winner.*40% would say .* to “Would you order it\?”.*60% .* to “Would you cancel it\?”/,
    );
    expect(reworded.out).not.toMatch(/wins|Comparison: order_it/);
    expect((await comparedWith("Not at all", "NOT AT ALL")).finding).toMatch(/No winner.*"Not at all".*"NOT AT ALL"/);
  });

  test("a host answers the survey that moot new writes", async () => {
    const { moot, json, answer, readRun } = scratchProject({ "docs/offer.md": "Soup at your desk." });
    expect((await json("new", "survey", "--pitch", "docs/offer.md", "--audience", "Night nurses")).next).toBe(
      "moot run --survey survey.yml",
    );
    const { run, units } = await json("init", "--survey", "survey.yml");
    await moot("briefs", run);
    expect(readRun(run, "briefs/R001.md")).toMatch(/Soup at your desk.*Night nurses/s);
    answer(run, "R001", {
      id: "R001",
      intent: { Maybe: 70, Probably: 30 },
      appeal: { "The price": 5 },
      barrier: "No time.",
    });
    const { tally } = await json("tally", run);
    expect([units, tally.questions.intent.top2, tally.questions.barrier.base]).toEqual([12, 0.3, 0.7]);
  });
});

describe("a bad survey", () => {
  test.each([
    ["{ id: q, ask: Which?, type: choice, options: [$500, $1,000, $2,000] }", 1, /splits "\$1,000"/],
    ['{ id: q, ask: "At {{context.price}}?", type: yesno }', 1, /no placeholder/],
    ["{ id: q, ask: Which?, type: choice, options: [100,200,300] }", 0, /^$/],
  ])("the question %s exits %i", async (question, code, said) => {
    const { moot } = scratchProject({ "survey.yml": `questions:\n  - ${question}\n` });
    expect(await moot("init", "--survey", "survey.yml")).toMatchObject({ code, err: expect.stringMatching(said) });
  });

  test("gets all its problems at once, each with its line", async () => {
    const lines = [
      "titel: Soup",
      "primary: doubt",
      'ladder: { price: ["5", "10,500"] }',
      "questions:",
      "  - { id: one, ask: One?, type: scal, options: [a, b] }",
      "  - { id: two, ask: Two?, type: choice, options: [a, A] }",
      "  - { id: two, ask: Again?, type: multi, options: [a, b], last: [z] }",
      "  - { id: four, ask: Four?, type: number, min: 5, max: 1 }",
      "  - { id: five, ask: Five?, type: yesno, if: { doubt: a } }",
      "  - { id: six, ask: Six?, type: yesno, if: { five: maybe } }",
      "  - { id: seven, ask: Seven?, type: yesno, if: { four: 3 } }",
      "  - { id: doubt, type: text }",
    ];
    const { moot, exists } = scratchProject({ "survey.yml": lines.join("\n") });
    const { code, err } = await moot("init", "--survey", "survey.yml");
    const found = [...err.matchAll(/survey\.yml:(\d+):/g)].map(([, line]) => Number(line));
    expect([code, found.sort((a, b) => a - b), exists(".moot")]).toEqual([
      1,
      [1, 2, 3, 5, 6, 7, 7, 8, 9, 10, 11, 12],
      false,
    ]);
  });

  test.each([
    [{ show: { offer: "../people.csv" } }, [], /show\.offer/],
    [{ show: { offer: ".env" } }, [], /\.env/],
    [{ show: { offer: "gone.md" } }, [], /gone\.md/],
    [
      { variants: { offer: ["offer.md", "offer.md"] }, show: {} },
      ["--variant", "logo=people.csv", "--variant", "logo=people.csv"],
      /only one thing can have variants/,
    ],
    [{}, ["--preset", "buyer-panel"], /--survey alone/],
    [{}, ["--label", "Only"], /one --label for each --variant/],
  ])("%j with %j is refused before any call", async (survey, more, problem) => {
    const { moot, flags, provider } = await surveyProject(shares, survey, { "study/.env": "KEY=1" });
    const { code, err } = await moot("run", flags, on(provider), more);
    expect([code, err, provider.requests]).toEqual([1, expect.stringMatching(problem), []]);
  });
});
