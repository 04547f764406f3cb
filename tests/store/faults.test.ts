import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { describeFailure } from "../../src/failure.ts";
import { init } from "../../src/operations/init.ts";
import { inspect } from "../../src/operations/inspect.ts";
import { resume } from "../../src/operations/resume.ts";
import { save } from "../../src/operations/save.ts";
import { FANOUT, nexusProject, pages } from "../nexus/support.ts";
import { cli } from "../support/project.ts";
import { startProvider } from "../support/provider.ts";
import { answerOf, giveOpinion, on, panel, panelInput, panelProject, scripted } from "../support/study.ts";

/** Runs Moot where no file may grow past `blocks` of 512 bytes, which stops a write halfway as a full disk does. */
const withFileSizeLimit = ({ dir, env }, blocks, ...args) =>
  execa("sh", ["-c", `ulimit -f ${blocks}; exec node "$@"`, "sh", cli, ...args.flat().map(String)], {
    cwd: dir,
    env,
    extendEnv: false,
    reject: false,
  });

test("during a run, check reports what is in, and a second resume is refused and asks nothing", async () => {
  const { moot } = panelProject();
  const during = [];
  const provider = await startProvider(async (request, { index }) => {
    if (index === 2)
      during.push(...(await Promise.all([moot("check", "latest", "--json"), moot("resume", "latest", "--json")])));
    return giveOpinion(request);
  });
  const { code, json } = await moot("run", panel(6), on(provider), "--concurrency", 1, "--json");
  expect([code, json().tally.units.valid, provider.requests.length]).toEqual([0, 6, 6]);
  expect(during.map(({ json }) => json())).toMatchObject([{ valid: 2 }, { error: { code: "locked" } }]);
});

test("resumes that start together ask each job once", async () => {
  const { moot } = panelProject();
  const provider = await startProvider(giveOpinion);
  await moot("init", panel(12));
  const results = await Promise.all([1, 2, 3].map(() => moot("resume", "latest", on(provider), "--json")));
  for (const { code, err, json } of results) expect(code === 0 || json().error.code === "locked", err).toBe(true);
  expect(provider.requests).toHaveLength(12);
  expect((await moot("tally", "latest", "--json")).json().tally.rate.all).toMatchObject({ yes: 4, of: 12 });
});

test("a disk that fills during a run is named, and resume asks only what was not kept", async () => {
  const project = panelProject();
  const provider = await startProvider(giveOpinion);
  const { exitCode, stderr } = await withFileSizeLimit(project, 8, "run", panel(30), on(provider), "--concurrency", 2);
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/size limit.*answers are kept/)]);
  const kept = (await project.json("check", "latest")).valid;
  expect(kept).toBeGreaterThan(0);
  expect(provider.requests.splice(0).length).toBeLessThanOrEqual(kept + 4);
  const { all, json } = await project.moot("resume", "latest", on(provider), "--json");
  expect([json().tally.rate.all.yes, provider.requests.length]).toEqual([10, 30 - kept]);
  expect([json().tally.warnings, all]).toEqual([[], expect.not.stringMatching(/damaged/i)]);
});

test("a disk that is full from the start leaves no half-made run, and git still ignores the next one", async () => {
  const project = panelProject();
  expect((await withFileSizeLimit(project, 0, "init", panel(3))).stderr).toMatch(/size limit/);
  const { run } = await project.json("init", panel(3));
  expect(fs.readdirSync(path.join(project.dir, ".moot/runs"))).toEqual([".gitignore", run]);
  expect(project.read(".moot/runs/.gitignore")).toBe("*\n");
});

test("a read-only run can be inspected, and what would write to it names the cause", async () => {
  const { context, dir, answer } = panelProject();
  const { run, folder } = await init(panelInput(2), context);
  answer(run, "S001", answerOf("S001"));
  const asRoot = process.geteuid() === 0;
  const setMode = (mode) => {
    fs.chmodSync(folder, mode);
    fs.chmodSync(path.join(folder, "answers"), mode);
  };
  fs.chmodSync(path.dirname(dir), 0o755);
  setMode(0o555);
  // Root may write anywhere.
  if (asRoot) process.seteuid(65534);
  try {
    expect(await inspect({ run }, context)).toMatchObject({ valid: 1 });
    const reply = JSON.stringify(answerOf("S002"));
    for (const write of [
      () => save({ run, unit: "S002", reply }, context),
      () => resume({ run }, { ...context, backend: scripted() }),
    ])
      expect(await write().catch(describeFailure)).toMatchObject({
        error: { code: "system", message: expect.stringContaining("Permission was denied") },
      });
  } finally {
    if (asRoot) process.seteuid(0);
    setMode(0o755);
  }
});

test("a run goes on to its end when nobody reads its output", async () => {
  const { start, moot } = panelProject();
  const { child, done } = start(["run", ...panel(6), ...on(await startProvider(giveOpinion))]);
  child.stdout.destroy();
  child.stderr.destroy();
  expect((await done).code).toBe(0);
  expect((await moot("check", "latest")).code).toBe(0);
});

test("a folder is no place for --out", async () => {
  const { moot } = panelProject();
  await moot("init", panel(1));
  expect((await moot("tally", "latest", "--out", ".")).err).toMatch(/not a regular file/);
});

/** A fan-out whose unit `about` has an answer file, and work that is recorded but not verified. */
async function recordedTask() {
  const project = nexusProject(pages());
  const { run } = await project.json("init", FANOUT);
  await project.moot("plan", run, "--out", "plan.json");
  await project.steps("create --plan plan.json", "start about");
  project.write("site/about/index.html", "about\n");
  project.answer(run, "about", { id: "about", done: true });
  await project.steps("record about");
  const damage = (folder, word) => {
    const file = `.moot/${folder}/${run}/journal.jsonl`;
    project.write(file, project.read(file).replace(word, word.toUpperCase()));
  };
  return { ...project, damage };
}

test("a damaged line of a Nexus journal is reported, and its step is not taken as done", async () => {
  const { steps, nexus, damage } = await recordedTask();
  await steps("verify about");
  damage("nexus", "verified");
  expect((await nexus("inspect")).all).toMatch(/Damaged lines of the Nexus journal/);
  expect((await nexus("accept", "about")).code).toBe(1);
  expect(await nexus("verify", "about")).toMatchObject({ code: 1, err: expect.stringMatching(/not fully known/) });
});

test("a task that is under way is missing, not failed", async () => {
  const { json } = await recordedTask();
  expect(await json("inspect", "latest")).toMatchObject({ missing: 3, failed: 0 });
});

test("damage to a fan-out's journal does not make unverified work count", async () => {
  const { json, damage } = await recordedTask();
  damage("runs", "guarded");
  const { tally } = await json("tally", "latest");
  expect(tally.units.valid).toBe(0);
  expect(tally.warnings).toContainEqual(expect.stringMatching(/Damaged lines/));
});

test("a journal that is gone is reported, and not taken for an empty one", async () => {
  const { context, moot } = panelProject();
  const { folder } = await init(panelInput(1), context);
  fs.rmSync(path.join(folder, "journal.jsonl"));
  expect((await moot("tally", "latest")).all).toMatch(/journal\.jsonl is missing/);
});
