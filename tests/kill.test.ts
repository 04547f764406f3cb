import fc from "fast-check";
import { expect, test } from "vitest";
import { startBatchProvider } from "./backends/http/batch-provider.ts";
import { FANOUT, nexusProject, pages } from "./nexus/support.ts";
import { killedAt } from "./support/kill.ts";
import { example, startProvider } from "./support/provider.ts";
import { playing } from "./support/sorter.ts";
import { on, panel, panelProject, sortingOn } from "./support/study.ts";

const KILLS = 50;
/** The kills must reach past the writes that come before any answer: the sent briefs, or a task's first steps. */
const killPoints = () =>
  fc.sample(fc.record({ n: fc.integer({ min: 1, max: 24 }), when: fc.constantFrom("before", "halfway", "after") }), {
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

/** Each job's answers in the journal, from whole lines only. */
function answersOf(project, run) {
  const lines = project
    .readRun(run, "journal.jsonl")
    .split("\n")
    .filter((line) => /"sum":\d+\}$/.test(line));
  return lines
    .map((line) => JSON.parse(line))
    .filter(({ answer }) => answer)
    .map(({ job, answer }) => [job, answer]);
}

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
