import fs from "node:fs";
import { expect, test } from "vitest";
import { apply } from "../../src/engine/state.ts";
import { readRun } from "../../src/kinds/index.ts";
import { startProvider } from "../support/provider.ts";
import { panelProject, unapprovedPanel } from "../support/study.ts";

test("a run that is kept in memory reads as a fresh one does, whatever happens to its journal", async () => {
  const project = panelProject();
  const { url } = await startProvider();
  const flags = ["--approved", "--no-themes", "--base-url", url, "--model", "mock"];
  const { run, path } = await project.json("run", ...unapprovedPanel(1000), ...flags);
  const journal = path.replace("tally.md", "journal.jsonl");
  const whole = fs.readFileSync(journal, "utf8");
  const lineEnd = (from) => whole.indexOf("\n", from) + 1;
  const keeping = { ...project.context, keptRuns: new Map() };
  const read = (context) => readRun(context, run, { peek: true });
  const texts = [
    whole.slice(0, lineEnd(9000)),
    whole.slice(0, lineEnd(20_000) + 30),
    whole.slice(0, lineEnd(40_000) - 1),
    whole.slice(0, lineEnd(60_000)),
    `${whole.slice(0, lineEnd(60_000))}torn\n`,
    whole,
    whole.slice(0, lineEnd(30_000)),
    whole,
  ];
  for (const text of texts) {
    fs.writeFileSync(journal, text);
    const { state } = read(keeping);
    const counted = ({ jobs, ...rest }) => ({ ...rest, answers: [...jobs].map(([id, job]) => [id, job.answer]) });
    expect(counted(state)).toEqual(counted(read(project.context).state));
    apply(state, { type: "record", key: "mine", value: 1 });
  }
  expect(read(keeping).state.jobs.size).toBe(1000);
  expect(read(keeping).study).toBe(read(keeping).study);
});
