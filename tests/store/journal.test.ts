import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { resume } from "../../src/operations/resume.ts";
import { run } from "../../src/operations/run.ts";
import { tally } from "../../src/operations/tally.ts";
import { example } from "../support/provider.ts";
import { opinionOf, panelInput, panelProject, scripted, unitOf } from "../support/study.ts";

const NOT_JSON = "Let me think… 太贵了";

/** Every second unit needs a repair, whose brief quotes the bad reply. */
function shopper({ brief }) {
  const unit = unitOf(brief.own);
  const isInvalid = Number(unit.slice(1)) % 2 === 0 && !brief.own.includes(NOT_JSON);
  return { text: isInvalid ? NOT_JSON : JSON.stringify(opinionOf(unit)), usage: { input: 10, output: 5 } };
}
const councilAgent = ({ schema }) => ({ text: JSON.stringify(example(schema)), usage: { input: 10, output: 5 } });

test.each([
  ["panel", panelInput(6), shopper, "tally.json"],
  ["council", { rounds: 3, topic: "Raise the price?", preset: "triad", seed: 1 }, councilAgent, "synthesis.json"],
])(
  "a %s's journal, cut at every line and mid-line, resumes to the same result",
  async (_kind, input, respond, result) => {
    const { context, readRun, dir } = panelProject();
    const first = scripted(respond);
    const { run: id, status } = await run(input, { ...context, backend: first });
    expect(status).toBe("complete");
    const expected = readRun(id, result);
    const file = path.join(dir, ".moot/runs", id, "journal.jsonl");
    const journal = fs.readFileSync(file);
    const ends = [...journal.entries()].filter(([, byte]) => byte === 0x0a).map(([at]) => at + 1);
    for (const cut of [0, ...ends.flatMap((end) => [end - 20, end - 1, end])]) {
      const kept = journal.subarray(0, cut);
      const asked = kept
        .toString()
        .split("\n")
        .filter((line) => /"type":"attempt".*"sum":\d+\}$/.test(line)).length;
      fs.writeFileSync(file, kept);
      const backend = scripted(respond);
      await resume({ run: id }, { ...context, backend });
      expect([readRun(id, result), backend.calls.length]).toEqual([expected, first.calls.length - asked]);
    }
  },
);

test("a damaged line is reported and not counted, and resume asks that job again", async () => {
  const { context, readRun, write } = panelProject();
  const { run: id } = await run(panelInput(3), { ...context, backend: scripted() });
  write(
    `.moot/runs/${id}/journal.jsonl`,
    readRun(id, "journal.jsonl").replace('"answer":{"buys":false', '"answer":{"buys":true'),
  );
  expect((await tally({ run: id }, context)).tally.rate.all).toMatchObject({ yes: 1, of: 2 });
  expect(readRun(id, "tally.md")).toMatch(/Damaged lines of journal/);
  expect((await resume({ run: id }, { ...context, backend: scripted() })).tally.rate.all).toMatchObject({
    yes: 1,
    of: 3,
  });
});

test("a dead process's lock, or one whose id was reused, holds nothing", async () => {
  const { context, write, exists } = panelProject();
  const { run: id } = await run(panelInput(1), { ...context, backend: scripted() });
  const claims = ["lock.4194000.1.a", `lock.${process.pid}.1.b`].map((name) => `.moot/runs/${id}/${name}`);
  for (const claim of claims) write(claim, "");
  expect((await resume({ run: id }, context)).status).toBe("complete");
  expect(claims.map(exists)).toEqual([false, false]);
});
