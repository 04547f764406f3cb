import fs from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { crc32 } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { startBatchProvider } from "./backends/http/batch-provider.ts";
import { FLAGS, itemsProject, voteOn } from "./kinds/items/support.ts";
import { claim, isCheck, repo } from "./kinds/review/support.ts";
import { FANOUT, nexusProject, pages } from "./nexus/support.ts";
import { killedAt, startToBeKilled } from "./support/kill.ts";
import { example, startProvider } from "./support/provider.ts";
import { isSorting, plantedVote, playing, sorted, surveyProject } from "./support/sorter.ts";
import { on, panel, panelProject, sortingOn } from "./support/study.ts";
import { startUi } from "./support/ui.ts";

const KILLS = 50;
/** The kills must reach past the writes that come before any answer: the sent briefs, or a task's first steps. */
const killPoints = (max = 24) =>
  fc.sample(fc.record({ n: fc.integer({ min: 1, max }), when: fc.constantFrom("before", "halfway", "after") }), {
    numRuns: 500,
    unbiased: true,
  });

/** No two replies are alike, so an answer that was replaced would show. */
function distinctReplies() {
  let serial = 0;
  return ({ schema }) => {
    const answer = example(schema);
    const field = ["reason", "recommendation", "directive"].find((name) => name in answer);
    return { answer: { ...answer, [field]: `Reply ${serial++}.` } };
  };
}

async function online(study) {
  const provider = await startProvider(distinctReplies());
  return { project: panelProject(), study, flags: on(provider) };
}

const KINDS = {
  panel: () => online(panel(12)),
  async themes() {
    const provider = await startProvider(playing());
    return { project: panelProject(), study: panel(12), flags: sortingOn(provider), added: 2 };
  },
  council: () => online([3, "Raise the price?", "--preset", "triad"]),
  async batch() {
    const provider = await startBatchProvider("openai", distinctReplies());
    return {
      project: panelProject(),
      study: panel(8),
      flags: [...on(provider), "--batch", "--yes"],
      between: provider.finish,
      provider,
    };
  },
  async nexus() {
    const project = nexusProject(pages());
    project.commit();
    const flags = project.agent(
      'put("site/" + id + "/log", (fs.existsSync("site/" + id + "/log") ? "again" : "once"));',
    );
    return { project, study: FANOUT, flags, work: ["about", "pricing", "contact"].map((id) => `site/${id}/log`) };
  },
};

/** The journal's whole lines that hold an answer. */
function answerLines(project, run) {
  const file = `.moot/runs/${run}/journal.jsonl`;
  const lines = project.exists(file) ? project.read(file).split("\n") : [];
  return lines
    .filter((line) => /"sum":\d+\}$/.test(line))
    .map((line) => JSON.parse(line))
    .filter(({ answer }) => answer);
}

const answersOf = (project, run) => answerLines(project, run).map(({ job, answer }) => [job, answer]);

test.each(Object.keys(KINDS))(
  `${KILLS} kills of %s runs lose no finished answer and count none twice`,
  { timeout: 900_000 },
  async (kind) => {
    const schedule = killPoints();
    for (let kills = 0; kills < KILLS; ) {
      const { project, study, flags, between, provider, work = [], added = 0 } = await KINDS[kind]();
      const { run, calls: planned } = await project.json("init", study);
      const calls = planned + added;
      let kept = [];
      for (let ended = false; !ended; between?.()) {
        const { n, when } = schedule.shift();
        const { code, out } = await killedAt(project, n, ["resume", run, ...flags, "--json"], { when });
        if (code === null) kills += 1;
        else if (code !== 0) expect([kind, JSON.parse(out).status]).toEqual(["batch", "paused"]);
        ended = code === 0;
        const now = answersOf(project, run);
        expect(now.slice(0, kept.length)).toEqual(kept);
        kept = now;
      }
      expect([kept.length, new Map(kept).size]).toEqual([calls, calls]);
      expect(await project.json("check", run)).toMatchObject({
        status: "complete",
        valid: calls,
        warnings: [],
      });
      expect(work.map(project.read)).toEqual(work.map(() => "once"));
      if (provider) expect(provider.sizes()).toEqual([calls]);
    }
  },
);

// The runs below grow as they go, so each is compared with the same run made without a kill.

const KILL_POINTS = 16;
const NEVER = { n: 0 };

/** A reply's output tokens are its request's place, so the journal tells which request each answer paid for. */
const startNumbering = (respond) =>
  startProvider((request, { index }) => ({ ...respond(request), usage: { input: 1, output: index } }));

const QUESTIONS = [
  { id: "buys", ask: "Would you buy?", type: "yesno" },
  { id: "reason", ask: "Why?", type: "text" },
];

/** A card's vote follows from its brief alone. */
function respondents(request) {
  const brief = `${request.system}\n\n${request.user}`;
  if (isSorting(request)) return { answer: sorted(brief) };
  const vote = plantedVote(crc32(brief) % 1000);
  return { answer: brief.includes("# One more question") ? { answer: vote.reason } : vote };
}

const CLAIMS = [claim(), claim({ line: 11, quote: "name.trim()", severity: "low", title: "A null name throws" })];

function reviewers(request) {
  if (!isCheck(request)) return { answer: { findings: CLAIMS } };
  return { answer: { reason: "So it reads.", verdict: request.user.includes("null name") ? "refuted" : "confirmed" } };
}

/** Work that one command begins and another goes on with. Each call gives whether it got to its end. */
const byCommand = (project, first, again) => async (hasRun, point) => {
  const args = hasRun ? again : first;
  const { code, all } = await killedAt(project, point.n, args.flat(), point);
  if (code !== null) expect(code, all).toBe(0);
  return code === 0;
};

/** The same, in a web app that is started anew each time. */
const byWebApp = (project, input) => async (hasRun, point) => {
  const ui = await startToBeKilled(project, point.n, () => startUi(project), point);
  const request = hasRun ? { task: "resume", input: { run: "latest" } } : { task: "run", input };
  const work = await Promise.race([ui.done, workToItsEnd(ui, request).catch(() => ui.done)]);
  ui.child.kill("SIGKILL");
  await ui.done;
  expect(work.ended?.failure).toBeUndefined();
  return work.ended !== undefined;
};

/** Fails once the server is gone. */
async function workToItsEnd({ call }, request) {
  await call("start", request);
  for (;;) {
    const [work] = (await call("work")).work;
    if (work.ended) return work;
    await setTimeout(20);
  }
}

async function soupSurvey() {
  const provider = await startNumbering(respondents);
  return { provider, project: surveyProject(6, QUESTIONS, { method: "votes" }) };
}

/** A finished survey, and a command that adds to it. */
async function addedToSurvey(...command) {
  const { provider, project } = await soupSurvey();
  await project.json("run", project.survey, on(provider));
  const args = [...command, sortingOn(provider)];
  return { provider, project, work: byCommand(project, args, args), writes: 6 };
}

const RESUME = ["resume", "latest"];

/** `writes` is how many of its first writes a process may be killed at. */
const GROWING = {
  async survey() {
    const { provider, project } = await soupSurvey();
    const flags = sortingOn(provider);
    return { provider, project, work: byCommand(project, ["run", project.survey, flags], [RESUME, flags]) };
  },
  themes: () => addedToSurvey("themes", "latest"),
  "follow-up": () => addedToSurvey("ask", "latest", "What would help?", "--where", "buys=no"),
  async review() {
    const provider = await startNumbering(reviewers);
    const project = await repo();
    const flags = sortingOn(provider);
    return { provider, project, work: byCommand(project, ["review", flags], [RESUME, flags]) };
  },
  async "item jury"() {
    const provider = await startNumbering(voteOn);
    const project = itemsProject();
    const flags = sortingOn(provider);
    return { provider, project, work: byCommand(project, ["run", FLAGS, "--approved", flags], [RESUME, flags]) };
  },
  async "web app"() {
    const { provider, project } = await soupSurvey();
    const mock = { backend: "openai", baseUrl: provider.url, model: "mock" };
    project.write(`${project.home}/.moot/config.yml`, { backend: "mock", endpoints: { mock } });
    return { provider, project, work: byWebApp(project, { survey: "survey.json", seed: 7, approved: true }) };
  },
};

function runOf({ dir }) {
  const folder = path.join(dir, ".moot/runs");
  return fs.existsSync(folder) ? fs.readdirSync(folder).find((name) => !name.startsWith(".")) : undefined;
}

/** What the run came to, without what differs between any two runs. */
async function outcomeOf(project) {
  const { complete, tally, review } = await project.json("tally", "latest");
  const { run, createdAt, spend, reproduce, change, ...result } = tally ?? review;
  const { warnings } = await project.json("inspect", "latest");
  return { complete, result, warnings, answers: answersOf(project, runOf(project)).sort() };
}

test.each(Object.keys(GROWING))(
  "%s: kills leave its result the same, and no kept answer is paid for again",
  { timeout: 900_000 },
  async (kind) => {
    const whole = await GROWING[kind]();
    await whole.work(false, NEVER);
    const expected = await outcomeOf(whole.project);
    expect(expected).toMatchObject({ complete: true, warnings: [] });
    const schedule = killPoints(whole.writes).slice(0, KILL_POINTS);
    let kills = 0;
    while (schedule.length > 0) {
      const { project, provider, work } = await GROWING[kind]();
      while (!(await work(runOf(project) !== undefined, schedule.shift() ?? NEVER))) kills += 1;
      expect(await outcomeOf(project)).toEqual(expected);
      // The call whose answer was kept is the last with its brief.
      const briefs = provider.requests.map(({ system, user }) => system + user);
      const kept = answerLines(project, runOf(project)).map(({ usage }) => usage.output);
      expect(kept.map((place) => briefs.lastIndexOf(briefs[place]))).toEqual(kept);
    }
    expect(kills).toBeGreaterThanOrEqual(KILL_POINTS / 2);
  },
);
