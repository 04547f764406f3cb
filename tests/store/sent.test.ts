import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { repository } from "../support/project.ts";
import { startProvider } from "../support/provider.ts";
import { on, panel, panelProject } from "../support/study.ts";

/** Runs a copy of Moot in which every brief is worded differently, as a later release might. */
async function showInLaterRelease({ home, dir, env }, unit) {
  const copy = path.join(home, "later");
  fs.cpSync(path.join(repository, "dist"), path.join(copy, "dist"), {
    recursive: true,
    filter: (file) => !file.endsWith(".bin"),
  });
  for (const name of fs.readdirSync(path.join(copy, "dist/chunks"))) {
    const file = path.join(copy, "dist/chunks", name);
    fs.writeFileSync(file, fs.readFileSync(file, "utf8").replaceAll("Answer format", "Reworded"));
  }
  const args = [path.join(copy, "dist/moot.cjs"), "show", "latest", unit, "--json"];
  const { stdout } = await execa(process.execPath, args, { cwd: dir, env, extendEnv: false });
  return JSON.parse(stdout).jobs[0].exchanges;
}

test("show gives what a backend was sent, repair included, after the wording has changed", async () => {
  const provider = await startProvider((_request, { index }) => (index === 0 ? { text: "Perhaps." } : undefined));
  const project = panelProject();
  const { run } = await project.json("run", panel(3), on(provider), "--concurrency", 1);
  const sent = provider.requests.filter(({ user }) => user.includes("S001"));
  const exchanges = await showInLaterRelease(project, "S001");
  expect(exchanges.map(({ brief }) => brief)).toEqual(sent.map(({ system, user }) => ({ shared: system, own: user })));
  expect(exchanges).toHaveLength(2);
  expect(project.readRun(run, "sent/briefs.jsonl")).not.toContain("Fresh soup");

  fs.rmSync(path.join(project.dir, ".moot/runs", run, "sent"), { recursive: true });
  const [first] = await showInLaterRelease(project, "S001");
  expect(first).toMatchObject({ rebuilt: true, brief: { shared: expect.stringContaining("Reworded") } });
});

test("show gives each brief file that a host was handed, although the repair replaced the first", async () => {
  const project = panelProject();
  const { run } = await project.json("init", panel(1));
  const handed = [];
  for (const answer of ["Perhaps.", { id: "S001", buys: true, reason: "It is warm." }]) {
    await project.moot("briefs", run);
    handed.push(project.readRun(run, "briefs/S001.md"));
    project.answer(run, "S001", answer);
  }
  expect((await showInLaterRelease(project, "S001")).map(({ brief }) => brief.own)).toEqual(handed);
  expect(handed[0]).not.toBe(handed[1]);
});
