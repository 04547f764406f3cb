import path from "node:path";
import { describe, expect, test } from "vitest";
import writeWorkbook from "write-excel-file/node";
import { startBatchProvider } from "../backends/http/batch-provider.ts";
import { FANOUT, nexusProject, pages } from "../nexus/support.ts";
import { scratchProject } from "../support/project.ts";
import { startProvider } from "../support/provider.ts";
import {
  countsOf,
  exported,
  isSorting,
  plantedVote,
  playing,
  sorted,
  surveyProject,
  THEMES,
  TWO_SOUPS,
  textsIn,
} from "../support/sorter.ts";
import { definition, on, panel, panelProject, sortingOn } from "../support/study.ts";
import { asked, notes } from "./council/support.ts";

const { price, taste, time } = THEMES;
const sortings = ({ requests }) => requests.filter(isSorting);
const bothSides = ({ open }) => [countsOf(open.why_yes), countsOf(open.why_no)];
/** What `plantedVote` gives for `n` cards. */
const planted = (n) => [
  { [taste]: n / 3, [time]: n / 12 },
  { [price]: n / 2, [time]: n / 12, none: n / 12 },
];

/** A panel that a backend has answered, and sorted unless the flags say otherwise. */
async function panelAfter(n, respond = playing(), ...flags) {
  const provider = await startProvider(respond);
  const project = panelProject();
  const result = await project.json("run", panel(n), sortingOn(provider), flags);
  return { ...project, provider, result };
}

function damage({ readRun, write }, run, mark) {
  const lines = readRun(run, "journal.jsonl").split("\n");
  const at = lines.findIndex((line) => line.includes(mark));
  write(`.moot/runs/${run}/journal.jsonl`, lines.with(at, lines[at].slice(0, 40)).join("\n"));
}

describe("a panel that a backend answers", () => {
  test("counts the themes of each side, by group and in a cut, and exports them", async () => {
    const project = await panelAfter(24);
    const { status, jobs, tally, run } = project.result;
    expect([status, jobs, sortings(project.provider).length]).toEqual(["complete", 24, 2]);
    expect(bothSides(tally)).toEqual(planted(24));
    expect(tally.open.why_no.themes[0]).toMatchObject({ name: price, share: 0.75 });
    for (const { text } of tally.open.why_no.themes[0].quotes) expect(text).toContain("price");

    const rows = await exported(project);
    const inTown = rows.filter(({ segment, reason }) => segment === "town" && reason.includes("price")).length;
    expect(countsOf(tally.open.why_no, ({ groups }) => groups.segment.town)[price]).toBe(inTown);
    const cut = await project.json("tally", run, "--where", "segment=town");
    expect(countsOf(cut.tally.open.why_no)[price]).toBe(inTown);
    expect([rows[2], rows[3], rows[9]]).toMatchObject([
      { why_yes_themes: `${time}; ${taste}`, why_no_themes: null },
      { why_yes_themes: null, why_no_themes: price },
      { why_no_themes: "(no theme)" },
    ]);

    const before = project.readRun(run, "journal.jsonl");
    expect((await project.json("tally", run)).tally).toEqual(tally);
    expect((await project.json("themes", run)).tally).toEqual(tally);
    expect([project.readRun(run, "journal.jsonl"), project.provider.requests.length]).toEqual([before, 26]);
  });

  test("under shares weighs each reason by the part of its card, and makes the calls that it forecast", async () => {
    const provider = await startProvider(
      playing((n) => ({
        buys: n % 2 ? 80 : 20,
        why_yes: `${n}: ${n % 2 ? "taste" : "time"}`,
        why_no: `${n}: ${n % 2 ? "time" : "price"}`,
      })),
    );
    const { json, survey } = surveyProject(90, [{ id: "buys", ask: "Would you buy?", type: "yesno" }]);
    const plan = await json("run", survey, sortingOn(provider), "--dry-run");
    const { open } = (await json("run", survey, sortingOn(provider))).tally;
    expect([plan.calls, plan.themeCalls, provider.requests.length]).toEqual([94, 4, 94]);
    expect(open.why_yes.themes.slice(0, 2)).toMatchObject([
      { name: taste, count: 45, share: 0.8 },
      { name: time, count: 45, share: 0.2 },
    ]);
    expect(open.why_no.themes[0]).toMatchObject({ name: price, count: 45, share: 0.8 });
  });

  test("counts a text question by version and by side, under one set of themes", async () => {
    const provider = await startProvider(
      playing((n, brief) => ({
        why: "Because.",
        buys: n <= 4,
        change: `${n}: ${brief.includes("Cheap soup") && n > 4 ? "taste" : "price"}`,
      })),
    );
    const questions = [
      { id: "buys", ask: "Would you buy?", type: "yesno" },
      { id: "change", ask: "What would you change?", type: "text" },
    ];
    const { json, survey } = surveyProject(12, questions, { method: "votes", variants: TWO_SOUPS });
    const [cheap, fine] = (await json("run", survey, sortingOn(provider))).tally.variants.map(({ open }) => open);
    expect([countsOf(cheap.change), countsOf(fine.change)]).toEqual([{ [taste]: 8, [price]: 4 }, { [price]: 12 }]);
    expect(countsOf(cheap.change, ({ sides }) => sides.yes)).toEqual({ [price]: 4 });
    expect(sortings(provider)).toHaveLength(1);
  });

  test("gives the objection that only the losing version meets, beside the winner's reasons", async () => {
    const answer = (n, brief) => {
      const isCheap = brief.includes("Cheap soup");
      return { buys: n <= (isCheap ? 2 : 12), why: `${n}: ${isCheap ? "taste" : "price"}` };
    };
    const questions = [{ id: "buys", ask: "Would you buy?", type: "yesno" }];
    const { moot, survey } = surveyProject(20, questions, { method: "votes", variants: TWO_SOUPS });
    const { out } = await moot("run", survey, sortingOn(await startProvider(playing(answer))), "--approved");
    expect(out).toContain(`“${taste}” is 18 of 18 (100%) of the reasons against “Cheap”, and none for “Fine”.`);
  });

  test("makes no call for a few different texts, and says so when it is asked to", async () => {
    const { result, provider, json } = await panelAfter(
      24,
      playing((n) => ({ buys: n % 2 === 0, reason: `Reason ${n % 6}.` })),
    );
    expect([result.status, result.tally.open.why_no.themes]).toEqual(["complete", []]);
    expect(await json("themes", "latest")).toMatchObject({ status: "complete", advice: expect.any(String) });
    expect(sortings(provider)).toEqual([]);
  });

  test("remembers --no-themes, until themes are asked for", async () => {
    let isDown = true;
    const respond = playing((n) => (isDown && n === 24 ? { status: 400 } : plantedVote(n)));
    const { json, provider } = await panelAfter(24, respond, "--no-themes");
    isDown = false;
    expect([(await json("resume", "latest")).status, sortings(provider)]).toEqual(["complete", []]);
    expect(bothSides((await json("themes", "latest")).tally)).toEqual(planted(24));
  });

  test("names the themes once, and sorts the rest and any late answers under them", async () => {
    let isDown = true;
    const respond = playing((n) => (isDown && n === 4 ? { status: 400 } : plantedVote(n)));
    const { json, provider } = await panelAfter(144, respond);
    isDown = false;
    expect(bothSides((await json("resume", "latest")).tally)).toEqual(planted(144));
    const against = sortings(provider).filter(({ system }) => system.includes("did not answer"));
    expect(against.map(({ user, system }) => [textsIn(user).length, system.includes(price)])).toEqual([
      [80, false],
      [15, true],
      [1, true],
    ]);
  });

  test("stops at the cost cap before it sorts, and sorts when the cap is raised", async () => {
    const respond = (request) => ({ ...playing()(request), usage: { input: 1_000_000, output: 0 } });
    const { json, provider, result } = await panelAfter(24, respond, "--price", "1,1", "--max-cost", 24.0001);
    expect([result.status, result.valid, sortings(provider)]).toEqual(["paused", 24, []]);
    expect(bothSides((await json("resume", "latest", "--max-cost", 30)).tally)).toEqual(planted(24));
  });

  test("pays nothing for sorting that another run has done", async () => {
    const { json, provider, result } = await panelAfter(144);
    const made = provider.requests.length;
    const { tally } = await json("run", panel(144), sortingOn(provider), "--reuse", result.run);
    expect([bothSides(tally), provider.requests.length]).toEqual([planted(144), made]);
  });

  test("shows a theme's name as text, whatever it holds", async () => {
    const names = { price: "<script>alert(1)</script>", taste: "=cmd|x\u001b[2J", time: "[a](http://b.invalid)\n# c" };
    const { moot, json, read, readRun, result } = await panelAfter(
      24,
      playing(plantedVote, (brief) => ({ answer: sorted(brief, names) })),
    );
    const page = read((await json("report", "latest")).path);
    expect([page.includes("alert(1)"), page.includes("<script>alert")]).toEqual([true, false]);
    expect(readRun(result.run, "tally.md")).not.toMatch(/(?<!\\)<script|(?<!\\)\[a\]\(|^# c/m);
    expect((await moot("tally", "latest")).all).not.toContain("\u001b");
    expect((await moot("export", "latest")).out).not.toMatch(/,"?=cmd/);
  });
});

describe("sorting that goes wrong", () => {
  const named = (brief, ...names) => ({
    answer: { ...sorted(brief), themes: names.map((name, i) => ({ number: i + 1, name })) },
  });
  const none = (brief) => Object.fromEntries(textsIn(brief).map((_, i) => [i + 1, []]));

  test.each([
    ["prose", () => ({ text: "They mind the price." })],
    ["an error", () => ({ status: 400 })],
    ["a refused key", () => ({ status: 401 })],
    ["a theme that was not named", (brief) => named(brief, "Only one")],
    ["one name twice", (brief) => named(brief, "Cost", "cost ", "Time")],
    ["no theme", (brief) => ({ answer: { themes: [], sorted: none(brief) } })],
  ])("with %s leaves the run whole, and is tried again", async (_, fail) => {
    let sort = fail;
    const { json, result } = await panelAfter(
      24,
      playing(plantedVote, (brief) => sort(brief)),
    );
    expect(result).toMatchObject({ status: "complete", valid: 24, failed: 0, invalid: 0 });
    expect(bothSides(result.tally)).toEqual([{}, {}]);
    expect(await json("themes", "latest")).toMatchObject({ status: "incomplete", advice: expect.any(String) });
    sort = (brief) => ({ answer: sorted(brief) });
    const { status, tally } = await json("themes", "latest");
    expect([status, bothSides(tally)]).toEqual(["complete", planted(24)]);
  });

  test("in a later job counts only what is sorted, and only the rest is asked again", async () => {
    let isDown = true;
    const sort = (brief) => (isDown && brief.includes("# Themes") ? { text: "No." } : { answer: sorted(brief) });
    const { json, result, provider } = await panelAfter(144, playing(plantedVote, sort));
    expect(result.tally.open.why_no).toMatchObject({ answers: 96, sorted: 80 });
    isDown = false;
    provider.requests.length = 0;
    expect(bothSides((await json("themes", "latest")).tally)).toEqual(planted(144));
    expect(provider.requests.map(({ user }) => textsIn(user).length)).toEqual([16]);
  });

  test.each(['"key":"pile:2"', '"job":"themes+2.1"', '"job":"themes+2.2"'])(
    "by the loss of the line with %s puts no text under another's theme",
    async (mark) => {
      let isReversed = false;
      const sort = (brief) => {
        const answer = sorted(brief);
        return { answer: { ...answer, themes: isReversed ? answer.themes?.toReversed() : answer.themes } };
      };
      const project = await panelAfter(144, playing(plantedVote, sort));
      damage(project, project.result.run, mark);
      expect((await project.json("tally", "latest")).tally.warnings).toHaveLength(1);
      isReversed = true;
      project.provider.requests.length = 0;
      expect(bothSides((await project.json("themes", "latest")).tally)).toEqual(planted(144));
      expect(project.provider.requests).not.toEqual([]);
    },
  );
});

describe("moot themes", () => {
  const RENAMED = { price: "Dear", taste: "Tasty", time: "Quick" };
  const renaming = playing(plantedVote, (brief) => ({ answer: sorted(brief, RENAMED) }));

  test("on another model leaves what the run says of its own", async () => {
    const { json, result, provider } = await panelAfter(24, playing(), "--no-themes");
    const other = await startProvider(playing());
    const { tally } = await json("themes", "latest", sortingOn(other, "sorter"));
    expect(tally.open.why_no.sortedBy).toEqual([{ backend: "openai", model: "sorter" }]);
    for (const key of ["answeredBy", "audits", "reproduce", "models"]) expect(tally[key]).toEqual(result.tally[key]);
    await json("ask", "latest", "Sure?", "--type", "yesno");
    expect([other.requests.length, provider.requests.at(-1).model]).toEqual([2, "test-model"]);
  });

  test("puts no follow-up to the model that sorts", async () => {
    const respond = playing((n, brief) => (brief.includes("Sure?") ? { status: 400 } : plantedVote(n)));
    const { json } = await panelAfter(24, respond, "--no-themes");
    await json("ask", "latest", "Sure?", "--where", "buys=yes");
    const other = await startProvider(playing());
    await json("themes", "latest", sortingOn(other, "sorter"));
    expect(other.requests.map(isSorting)).toEqual([true, true]);
  });

  test("--again replaces the themes, and keeps the old ones if it fails", async () => {
    const { json } = await panelAfter(24);
    const failed = await json("themes", "latest", "--again", sortingOn(await startProvider(() => ({ text: "No." }))));
    expect([failed.status, bothSides(failed.tally)]).toEqual(["incomplete", planted(24)]);
    const { tally } = await json("themes", "latest", "--again", sortingOn(await startProvider(renaming)));
    expect(countsOf(tally.open.why_yes)).toEqual({ Tasty: 8, Quick: 2 });
  });

  test("--again --batch comes to an end when it is repeated, although its questions end at different times", async () => {
    const { json } = await panelAfter(144);
    const provider = await startBatchProvider("openai", renaming);
    const step = async () => {
      provider.finish();
      return json("themes", "latest", "--again", sortingOn(provider), "--batch", "--yes");
    };
    const results = [await step(), await step(), await step()];
    expect(results.map(({ status }) => status)).toEqual(["paused", "paused", "complete"]);
    expect([provider.sizes(), countsOf(results[2].tally.open.why_no).Dear]).toEqual([[2, 1], 72]);
  });

  test("a run in batches sorts in one more", async () => {
    const provider = await startBatchProvider("openai", playing());
    const { json } = panelProject();
    await json("run", panel(24), sortingOn(provider), "--batch", "--yes");
    provider.finish();
    await json("resume", "latest", "--yes");
    provider.finish();
    expect([bothSides((await json("resume", "latest")).tally), provider.sizes()]).toEqual([planted(24), [24, 2]]);
  });

  test("is done by a host, which may give a job up and take it again", async () => {
    const { json, moot, answer, read, write } = panelProject();
    const { run } = await json("init", panel(24));
    expect((await json("themes", run)).error.code).toBe("invalid-input");
    for (const [i, { job }] of (await json("briefs", run)).briefs.entries())
      answer(run, job, { id: job, ...plantedVote(i + 1) });
    expect(await json("check", run)).toMatchObject({ status: "complete", jobs: 24 });

    expect(await json("themes", run)).toMatchObject({ status: "added", owed: 2 });
    const [first, second] = (await json("briefs", run)).briefs;
    write(first.answer, sorted(read(first.brief)));
    expect(await json("check", run)).toMatchObject({ status: "incomplete", gaps: [{ job: second.job }] });
    expect(await json("briefs", run, "--skip-missing")).toMatchObject({ status: "complete", owed: 0 });
    expect((await json("check", run)).status).toBe("complete");

    expect(await json("themes", run)).toMatchObject({ status: "added", owed: 1 });
    const [again] = (await json("briefs", run)).briefs;
    write("reply.txt", sorted(read(again.brief)));
    expect((await json("save", run, "themes", "--input", "reply.txt")).job).toBe(again.job);
    const { tally } = await json("tally", run);
    expect([bothSides(tally), tally.answeredBy, tally.warnings]).toEqual([
      planted(24),
      [{ backend: "host", answers: 24 }],
      [],
    ]);
    expect((await moot("show", run, again.job)).out).toContain("Card 4 thinks of price.");
  });

  test("sorts a jury's findings only when it is asked to", async () => {
    const provider = await startProvider(playing());
    const list = Array.from({ length: 12 }, (_, i) => ({ lens: `Lens ${i}` }));
    const { json } = panelProject({
      "panel.json": {
        ...definition,
        kind: "jury",
        units: { source: "list", idPrefix: "S", list },
        tally: { rate: "buys" },
      },
      "brief.md": "You are {{unit.id}}. {{card.lens}} {{context.pitch}} Write to {{answer.path}}.",
    });
    const made = await json(
      "run",
      "--definition",
      "panel.json",
      "--context",
      "pitch=pitch.md",
      "--approved",
      sortingOn(provider),
    );
    expect([made.error ?? made.status, sortings(provider)]).toEqual(["complete", []]);
    expect(bothSides((await json("themes", "latest")).tally)).toEqual(planted(12));
  });

  test("refuses a fan-out and an audit, as ask does", async () => {
    const fanout = nexusProject(pages());
    fanout.commit();
    await fanout.moot("init", FANOUT);
    const audit = scratchProject();
    await audit.moot("audit", "--approved", on(await startProvider(() => ({ status: 401 }))));
    for (const { json } of [fanout, audit]) {
      expect((await json("themes", "latest")).error.code).toBe("invalid-input");
      expect((await json("ask", "latest", "Why?")).error.code).toBe("invalid-input");
    }
  });
});

describe("a codebook", () => {
  const listed = [{ name: "Cost", meaning: "the price, or fees" }, "Saves time"];

  test("is read from text, Markdown, YAML, JSON, CSV and a workbook alike", async () => {
    const { json, write, dir, provider } = await panelAfter(24, playing(), "--no-themes");
    const files = {
      "a.txt": "Cost:\u00a0the price, or fees\r\n\r\nSaves time\r\n",
      "a.md": "# Themes\n\n- **Cost**: the price, or fees\n\n---\n2. Saves time\n",
      "a.yml": "- name: Cost\n  meaning: the price, or fees\n- Saves time\n",
      "a.json": listed,
      "a.csv": 'Theme,Meaning\nCost,"the price, or fees"\nSaves time,\n',
    };
    for (const [name, text] of Object.entries(files)) write(name, text);
    const rows = [["theme", "description"], ["Cost", "the price, or fees"], ["Saves time"]];
    await writeWorkbook(rows).toFile(path.join(dir, "a.xlsx"));
    for (const file of [...Object.keys(files), "a.xlsx"]) {
      const { why_no } = (await json("themes", "latest", "--codebook", file)).tally.open;
      expect([countsOf(why_no), why_no.isCodebook], file).toEqual([{ Cost: 12, "Saves time": 2, none: 2 }, true]);
    }
    // The same themes are sorted once, so every file gave the same.
    expect(sortings(provider)).toHaveLength(2);
  });

  test("for one question leaves the others as they are", async () => {
    const { json, write } = await panelAfter(24);
    write("a.json", { why_no: listed });
    const { tally } = await json("themes", "latest", "--codebook", "a.json");
    expect(bothSides(tally)).toEqual([planted(24)[0], { Cost: 12, "Saves time": 2, none: 2 }]);
  });

  test("that is bad is refused, and changes nothing", async () => {
    const { json, write, readRun, result } = await panelAfter(24);
    const before = readRun(result.run, "journal.jsonl");
    const files = {
      "empty.txt": ["# Themes\n", "0 themes"],
      "twice.txt": ["Cost\ncost\n", '"cost"'],
      "long.txt": [`Cost\n${"x".repeat(121)}\n`, "long.txt:2"],
      "empty.json": ["{}", "empty.json"],
      "other.yml": ["why_not: [Cost]", "why_no"],
      "columns.csv": ["a,b\n1,2\n", "theme"],
    };
    for (const [name, [text, named]] of Object.entries(files)) {
      write(name, text);
      const { error } = await json("themes", "latest", "--codebook", name);
      expect(error, name).toMatchObject({ code: "invalid-input", message: expect.stringContaining(named) });
    }
    expect(readRun(result.run, "journal.jsonl")).toBe(before);
  });
});

describe("a council's points", () => {
  const RISKS = {
    "product-manager": ["Buyers walk away at that price.", "The price scares people off.", "Nobody staffs support."],
    "product-engineer": ["Churn follows a higher price.", "The database fills up."],
    "product-designer": ["Nobody staffs support.", "The logo is dull."],
  };
  const propose = (brief) => ({
    answer: {
      themes: [{ number: 7, name: "Price" }],
      sorted: Object.fromEntries(textsIn(brief).map((text, i) => [i + 1, text.includes("price") ? 7 : 0])),
    },
  });

  async function councilWith(sort, ...flags) {
    const provider = await startProvider((request) => {
      if (isSorting(request)) return sort(request.user);
      const { agent } = asked(request);
      return {
        answer: notes("Proceed", { risks: RISKS[agent], objections: [`${agent.slice(8)}?`], reasoning: [agent] }),
      };
    });
    const words = ["run", 1, "Raise it?", "--preset", "product-triad", sortingOn(provider), flags, "--json"];
    const { code, json } = await scratchProject().moot(...words);
    return { code, ...json(), provider };
  }

  test("are those that its orchestrator proposes, and an agent counts once in each", async () => {
    const { synthesis } = await councilWith(propose);
    const raised = synthesis.risks.map(({ raisedBy }) => raisedBy.length);
    expect([synthesis.mergedBy, raised, synthesis.sharedRisks.length]).toEqual(["model", [3, 2, 1, 1], 2]);
    expect(Object.values(RISKS).flat()).toEqual(expect.arrayContaining(synthesis.sharedRisks));
  });

  test("that one agent alone makes twice are not shared", async () => {
    const own = (brief) => propose(brief.replace("a higher price", "it"));
    expect((await councilWith(own)).synthesis.sharedRisks).toEqual(["Nobody staffs support."]);
  });

  test.each([{ text: "No." }, { status: 401 }])("are merged by wording after %j, and a gate passes", async (reply) => {
    const { code, gate, synthesis, provider } = await councilWith(() => reply, "--fail-on", "Reject");
    expect([code, gate, synthesis.mergedBy, sortings(provider).length > 0]).toEqual([0, "pass", "wording", true]);
    expect(synthesis.sharedRisks).toEqual(["Nobody staffs support."]);
  });

  test("need no call with --resolve off", async () => {
    const { synthesis, provider } = await councilWith(propose, "--resolve", "off");
    expect([synthesis.mergedBy, provider.requests.length]).toEqual(["wording", 3]);
  });
});

test("the local model sorts only when it is asked to", async () => {
  const { json } = panelProject();
  const forecast = (...flags) => json("run", panel(20), "--backend", "local", "--dry-run", ...flags);
  expect(await forecast()).toMatchObject({ calls: 20, themeCalls: 0 });
  expect(await forecast("--themes")).toMatchObject({ calls: 22, themeCalls: 2 });
});

test("a host is told of every sorting job, also of those that wait for the themes' names", async () => {
  const { json, answer } = panelProject();
  const { run } = await json("init", panel(200));
  for (let i = 1; i <= 200; i++) {
    const id = `S${String(i).padStart(3, "0")}`;
    answer(run, id, { id, buys: false, reason: `Card ${i} thinks of price.` });
  }
  expect((await json("themes", run, "--dry-run")).calls).toBe(3);
});

test("a field that is named like a side keeps its own answers, and so does that side", async () => {
  const fields = { ...definition.answer.fields, why_no: { type: "string" } };
  const quotes = { reason: 1, why_no: 1 };
  const own = { ...definition, answer: { ...definition.answer, fields }, tally: { ...definition.tally, quotes } };
  const { json, answer } = panelProject({ "panel.json": own });
  const { run } = await json("init", panel(1));
  answer(run, "S001", { id: "S001", buys: false, reason: "Too dear.", why_no: "Something else." });
  const { open } = (await json("tally", run)).tally;
  expect([open["reason.no"].quotes[0].text, open.why_no.quotes[0].text]).toEqual(["Too dear.", "Something else."]);
});
