import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describe, expect, onTestFinished, test } from "vitest";
import { ask, run } from "../../dist/index.js";
import { cli } from "../support/project.ts";
import { example, startProvider } from "../support/provider.ts";
import {
  countsOf,
  exported,
  numberIn,
  plantedVote,
  playing,
  surveyProject,
  THEMES,
  TWO_SOUPS,
} from "../support/sorter.ts";
import { definition, on, panel, panelInput, panelProject, scripted, sortingOn } from "../support/study.ts";
import { councilProject, notes } from "./council/support.ts";

const isFollowUp = (brief) => brief.includes("# One more question");
const followUps = ({ requests }) => requests.filter(({ user }) => isFollowUp(user));
const cardsAsked = (provider) =>
  followUps(provider)
    .map(({ user }) => numberIn(user))
    .sort((a, b) => a - b);
const fitting = (_, __, { schema }) => example(schema);
const SURE = ["ask", "latest", "Are you sure?", "--type", "yesno"];

/** `first` answers the run, and `later` its follow-ups. */
const answering = (first, later = fitting) =>
  startProvider(playing((n, brief, request) => (isFollowUp(brief) ? later : first)(n, brief, request)));

/** Twelve cards, of which 1, 2, 3 and 12 buy. */
async function panelAsked(later, ...flags) {
  const provider = await answering(plantedVote, later);
  const project = panelProject();
  const { run } = await project.json("run", panel(12), on(provider), flags);
  return { ...project, provider, run };
}

test("ask prints the follow-up's answers, and not the whole result again", async () => {
  const { moot } = await panelAsked();
  const { out } = await moot(...SURE);
  expect(out).toMatch(/Follow-up: Are you sure\?.*The whole result is in .*tally.md/s);
  expect(out).not.toContain("How far to trust it");
});

async function surveyAsked(more, first, later) {
  const provider = await answering(first, later);
  const project = surveyProject(4, [{ id: "buys", ask: "Would you buy?", type: "yesno" }], more);
  await project.json("run", project.survey, on(provider));
  return { ...project, provider };
}

describe("a panel", () => {
  test("reminds each card of its own answers, and of no other's", async () => {
    const { json, provider } = await panelAsked((n) => ({ answer: `Later words of ${n}.` }));
    await json("ask", "latest", "What would help?");
    await json("ask", "latest", "What else?");
    const briefs = followUps(provider).map(({ system, user }) => system + user);
    expect(briefs).toHaveLength(24);
    for (const [i, brief] of briefs.entries()) {
      const n = numberIn(brief);
      expect(brief.match(/Card \d+|words of \d+/g)).toEqual(i < 12 ? [`Card ${n}`] : [`Card ${n}`, `words of ${n}`]);
      expect(brief).toContain("Fresh soup");
    }
  });

  test("is filtered by vote and trait, and its answers join the tally, the report and the export", async () => {
    const project = await panelAsked((n) => ({ answer: n % 2 === 0 }));
    const { json, read, readRun, run, provider } = project;
    const { tally } = await json(...SURE, "--where", "buys=no");
    expect(cardsAsked(provider)).toEqual([4, 5, 6, 7, 8, 9, 10, 11]);
    expect(tally.followUps["follow-up-1"]).toMatchObject({ asked: 8, answered: 8, shares: { yes: 0.5 } });
    expect([tally.rate.all.of, tally.answeredBy[0].answers]).toEqual([12, 12]);
    expect(readRun(run, "tally.md")).toContain("Are you sure?");
    expect(read((await json("report", run)).path)).toContain("Are you sure?");
    const rows = await exported(project);
    expect(rows.slice(2, 5).map((row) => row["follow-up-1"])).toEqual([null, true, false]);

    provider.requests.length = 0;
    await json(...SURE, "--where", "segment=town");
    expect(cardsAsked(provider)).toEqual(
      rows.filter(({ segment }) => segment === "town").map(({ id }) => numberIn(id)),
    );
    expect((await json(...SURE, "--where", "segment=moon")).error.code).toBe("invalid-input");
  });

  test.each(["votes", "shares"])("under %s is asked every type of question", async (method) => {
    const later = (_, brief, { schema }) =>
      method === "votes" && brief.includes("As a rank?") ? { answer: ["Low", "Mid", "High"] } : example(schema);
    const { json } = await surveyAsked({ method }, fitting, later);
    const options = ["Low", "Mid", "High"].flatMap((option) => ["--option", option]);
    const types = {
      yesno: [],
      nps: [],
      number: [],
      text: [],
      choice: options,
      multi: options,
      scale: options,
      rank: options,
    };
    for (const [i, [type, flags]] of Object.entries(types).entries()) {
      const { status, tally } = await json("ask", "latest", `As a ${type}?`, "--type", type, flags);
      const counted = tally.followUps[`follow-up-${i + 1}`];
      expect([status, counted], type).toMatchObject(["complete", { type, answered: 4, base: 4 }]);
      if (flags.length) expect(counted.shares.Low, type).toBe(1);
    }
  });

  test("under shares weighs each card by the part that gave the answer named", async () => {
    const first = (n) => ({ buys: [100, 80, 40, 20][n - 1], why_yes: "Good.", why_no: "Bad." });
    const { json, provider } = await surveyAsked({}, first, (n) => ({ answer: n === 4 ? 100 : 0 }));
    const { tally } = await json(...SURE, "--where", "buys=no");
    expect(cardsAsked(provider)).toEqual([2, 3, 4]);
    expect(tally.followUps["follow-up-1"]).toMatchObject({ base: 1.6, shares: { yes: 0.5 } });
  });

  test("under shares is chosen by any yes/no field, counted or not", async () => {
    const fields = { ...definition.answer.fields, owns: { type: "boolean" } };
    const answer = { required: ["buys", "owns"], fields };
    const provider = await answering((n) => ({ buys: 50, owns: n === 2 ? 40 : 0 }));
    const { json } = panelProject({ "panel.json": { ...definition, answer } });
    await json("run", panel(3), "--method", "shares", on(provider));
    const { tally } = await json(...SURE, "--where", "owns=yes");
    expect(tally.followUps["follow-up-1"]).toMatchObject({ asked: 1, base: 0.4 });
  });

  test("under shares takes whole bands of a question, as a cut does", async () => {
    const visits = { id: "visits", ask: "How often?", type: "choice", options: ["0-2", "3-5", "6+"] };
    const provider = await answering(() => ({ visits: { "0-2": 50, "3-5": 30, "6+": 20 } }));
    const { json, survey } = surveyProject(2, [visits]);
    await json("run", survey, on(provider));
    const { tally } = await json(...SURE, "--where", "visits>=3");
    expect(tally.followUps["follow-up-1"]).toMatchObject({ if: { visits: ["3-5", "6+"] }, base: 1 });
  });

  test("is asked once about each version, by what it said of that version", async () => {
    const first = (n, brief) => ({ why: "So.", buys: brief.includes("Cheap") ? n > 1 : n > 3 });
    const { json, provider } = await surveyAsked({ method: "votes", variants: TWO_SOUPS }, first);
    const counts = ({ tally }) => tally.variants.map(({ followUps }) => followUps["follow-up-1"].answered);
    const [, fine] = (await json("tally", "latest")).tally.variants;
    expect(counts(await json(...SURE, "--where", "buys=no", "--variant", fine.name))).toEqual([0, 3]);
    expect(counts(await json(...SURE, "--where", "buys=no"))).toEqual([1, 3]);
    expect(cardsAsked(provider)).toEqual([1, 1, 2, 3]);
  });

  test("with a ladder is asked at the middle price, unless another is named", async () => {
    const { json, provider } = await surveyAsked({ ladder: { price: ["$5", "$7", "$9"] } }, fitting);
    await json(...SURE);
    await json("ask", "latest", "Why?", "--variant", "$9");
    const prices = followUps(provider).map(({ system, user }) => /\$\d/.exec(system + user)[0]);
    expect(prices).toEqual([...Array(4).fill("$7"), ...Array(4).fill("$9")]);
    expect((await json(...SURE, "--variant", "$8")).error.code).toBe("invalid-input");
  });

  test("with repeats and several models asks each card once, of the model that played it", async () => {
    const { json, provider } = await panelAsked(fitting, "--repeat", 2, "--model", "second");
    await json(...SURE);
    const pairs = (requests) => new Set(requests.map(({ user, model }) => `${numberIn(user)} ${model}`));
    expect(new Set(provider.requests.map(({ model }) => model)).size).toBe(2);
    expect([followUps(provider).length, pairs(followUps(provider))]).toEqual([12, pairs(provider.requests)]);
  });

  test("counts no failure as a vote, and a repeated command asks only those who are left", async () => {
    let isDown = true;
    const { json, provider } = await panelAsked((n) => (isDown && n > 10 ? { status: 400 } : { answer: true }));
    const { status, tally } = await json(...SURE);
    expect([status, tally.followUps["follow-up-1"]]).toMatchObject([
      "incomplete",
      { asked: 12, answered: 10, shares: { yes: 1 } },
    ]);
    isDown = false;
    provider.requests.length = 0;
    expect([(await json(...SURE)).status, (await json(...SURE)).status]).toEqual(["complete", "complete"]);
    expect(cardsAsked(provider)).toEqual([11, 12]);
  });

  test("that has since gained answers puts a repeated question to the new cards alone", async () => {
    let isDown = true;
    const provider = await answering((n) => (isDown && n === 3 ? { status: 400 } : plantedVote(n)));
    const { json } = panelProject();
    await json("run", panel(4), on(provider));
    await json(...SURE);
    isDown = false;
    await json("resume", "latest");
    const { tally } = await json(...SURE);
    expect([cardsAsked(provider), Object.keys(tally.followUps)]).toEqual([[1, 2, 3, 4], ["follow-up-1"]]);
  });

  test("never takes the answers to a question whose line was lost for those to the next", async () => {
    const { json, readRun, write, run } = await panelAsked((_, brief) => ({ answer: brief.includes("sure?") }));
    await json(...SURE);
    write(`.moot/runs/${run}/journal.jsonl`, readRun(run, "journal.jsonl").replace('"key":"follow-up:1"', "lost"));
    const { tally } = await json("ask", "latest", "Any doubts?", "--type", "yesno");
    expect(Object.values(tally.followUps)).toMatchObject([{ answered: 12, shares: { yes: 0 } }]);
  });

  test("names in the report the answers that were invalid twice, and a repeated command asks those afresh", async () => {
    let isMuddled = true;
    const { json, provider, read } = await panelAsked((n) => (isMuddled && n > 10 ? {} : { answer: true }));
    expect(await json(...SURE)).toMatchObject({ status: "incomplete", advice: expect.stringContaining("moot ask") });
    expect(read((await json("report", "latest")).path)).toContain("Missing from the follow-ups: 2 of 12 answers.");
    isMuddled = false;
    provider.requests.length = 0;
    expect([(await json(...SURE)).status, cardsAsked(provider)]).toEqual(["complete", [11, 12]]);
    expect(read((await json("report", "latest")).path)).toContain("no answer is missing");
  });

  test("stores nothing for a dry run, a question over the budget, bad input or a backend that is refused", async () => {
    const provider = await answering(plantedVote);
    const { json, readRun } = panelProject();
    const { run } = await json("run", panel(36), on(provider));
    const before = readRun(run, "journal.jsonl");
    expect(await json(...SURE, "--dry-run")).toMatchObject({ status: "planned", calls: 36 });
    expect((await json(...SURE)).status).toBe("needs-approval");
    expect((await json(...SURE, "--approved", "--backend", "anthropic")).error).toBeDefined();
    expect((await json("ask", run, "Which?", "--option", "One")).error.code).toBe("invalid-input");
    expect([readRun(run, "journal.jsonl"), followUps(provider)]).toEqual([before, []]);
    expect((await json(...SURE, "--approved")).status).toBe("complete");
  });

  test("has its answers in words sorted into themes, and is complete even if that fails", async () => {
    const answer = (n, brief) =>
      isFollowUp(brief) ? { answer: `${n}: a lower price` } : { buys: true, reason: "So." };
    const { json } = panelProject();
    await json("run", panel(12), sortingOn(await startProvider(playing(answer))));
    const { tally } = await json("ask", "latest", "What would help?");
    expect(countsOf(tally.open["follow-up-1"])).toEqual({ [THEMES.price]: 12 });
    const failing = await startProvider(playing(answer, () => ({ status: 401 })));
    expect((await json("ask", "latest", "What else?", sortingOn(failing))).status).toBe("complete");
  });

  test("is asked by a host", async () => {
    const { json, answer, read, write } = panelProject();
    const { run } = await json("init", panel(2));
    expect((await json(...SURE)).error.code).toBe("refused");
    for (const n of [1, 2]) answer(run, `S00${n}`, { id: `S00${n}`, ...plantedVote(n) });
    expect(await json(...SURE)).toMatchObject({ status: "added", owed: 2 });
    const [first] = (await json("briefs", run)).briefs;
    expect([read(first.brief).includes("Card 1 thinks"), read(first.brief).includes("S001.json")]).toEqual([
      true,
      false,
    ]);
    write(first.answer, { id: "S001", answer: true });
    expect((await json("check", run)).status).toBe("incomplete");
    write("reply.txt", { id: "S002", answer: false });
    await json("save", run, "S002", "--input", "reply.txt");
    expect((await json("check", run)).status).toBe("complete");
    expect((await json("tally", run)).tally.followUps["follow-up-1"].shares).toEqual({ yes: 0.5, no: 0.5 });
  });

  test("is asked from the library", async () => {
    const { context } = panelProject();
    await run(panelInput(3), { ...context, backend: scripted() });
    const backend = scripted(() => ({ text: '{"answer":"Tea"}' }));
    const { tally } = await ask(
      { run: "latest", question: "Which?", option: ["Tea", "Soup"] },
      { ...context, backend },
    );
    expect([backend.calls.length, tally.followUps["follow-up-1"].shares]).toEqual([3, { Tea: 1, Soup: 0 }]);
  });

  test("is asked over MCP", async () => {
    const { dir, env, provider } = await panelAsked();
    const client = new Client({ name: "test", version: "1" });
    await client.connect(new StdioClientTransport({ command: process.execPath, args: [cli, "mcp"], cwd: dir, env }));
    onTestFinished(() => client.close());
    const input = { action: "ask", run: "latest", question: "Sure?", type: "yesno", where: ["buys=yes"] };
    const { structuredContent } = await client.callTool({ name: "moot_run", arguments: input });
    expect([structuredContent.status, cardsAsked(provider)]).toEqual(["complete", [1, 2, 3, 12]]);
  });
});

describe("a council", () => {
  const STANCES = { "product-manager": "Proceed", "product-engineer": "Reject", "product-designer": "Proceed" };

  async function councilAsked() {
    const project = await councilProject(({ agent }, { user, schema }) => {
      if (!isFollowUp(user)) return notes(STANCES[agent], { risks: [`Worry of ${agent}.`] });
      if (!schema.properties.why) return { answer: `Words of ${agent}.` };
      return { why: "So.", answer: STANCES[agent] === "Reject" ? "June" : "May" };
    });
    await project.run(1, "Ship?", "--preset", "product-triad", "--resolve", "off");
    return project;
  }

  test("answers in words, by stance, and each member is reminded of its own notes", async () => {
    const project = await councilAsked();
    const { synthesis, path } = await project.json("ask", "latest", "What would sway you?", "--where", "stance=reject");
    expect(synthesis.followUps[0].answers).toEqual([
      { agent: "product-engineer", answer: "Words of product-engineer." },
    ]);
    expect(followUps(project).map(({ user }) => user.match(/Worry of [\w-]+/g))).toEqual([
      ["Worry of product-engineer"],
    ]);
    expect([synthesis.verdict, project.read(path).includes("What would sway you?")]).toEqual(["Proceed", true]);
    expect((await project.json("ask", "latest", "Why?", "--where", "stance=Defer")).error.code).toBe("invalid-input");
  });

  test("chooses among options, which code counts", async () => {
    const project = await councilAsked();
    const { synthesis } = await project.json("ask", "latest", "When?", "--option", "May", "--option", "June");
    expect(synthesis.followUps[0].sides).toMatchObject([
      { stance: "May", count: 2 },
      { stance: "June", count: 1 },
    ]);
    expect((await exported(project)).map((row) => row["follow-up-1"])).toEqual(["May", "June", "May"]);
  });
});
