import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { MootError, report, resume, run, tally } from "../dist/index.js";
import { repository } from "./support/project.ts";
import { panelInput, panelProject, scripted } from "./support/study.ts";

test("a caller's backend answers, progress is told, and a signal pauses the run", async () => {
  const { context } = panelProject();
  const controller = new AbortController();
  const events = [];
  const onProgress = (event) => events.push(event) && event.done === 3 && controller.abort();
  const backend = scripted();
  const paused = await run(
    { ...panelInput(10), concurrency: 1 },
    { ...context, backend, onProgress, signal: controller.signal },
  );
  expect(paused).toMatchObject({ status: "paused", reason: "Interrupted." });
  expect([paused.valid < 10, events.find(({ type }) => type === "start").run]).toEqual([true, paused.run]);
  expect((await resume({ run: "latest" }, { ...context, backend })).tally.rate.all).toMatchObject({ yes: 3, of: 10 });
  expect((await report({ run: paused.run }, context)).path).toMatch(/report\.html$/);
});

test("bad input throws the one error class, with a code", async () => {
  const { context } = panelProject();
  await expect(tally({ run: "nothing" }, context)).rejects.toMatchObject({ constructor: MootError, code: "not-found" });
  await expect(run({ prest: "triad" }, context)).rejects.toThrow(/Did you mean "preset"/);
});

test("importing it does nothing", () => {
  const { dir, env, exists } = panelProject();
  const probe = `
    const state = () => JSON.stringify([Object.keys(globalThis), process.eventNames(), process.exitCode]);
    const before = state();
    await import(${JSON.stringify(`${repository}dist/index.js`)});
    if (state() !== before) throw new Error(before + state());`;
  const { status, stdout, stderr } = spawnSync(process.execPath, ["--input-type=module", "-e", probe], {
    cwd: dir,
    env,
    encoding: "utf8",
  });
  expect([status, stdout, stderr, exists(".moot")]).toEqual([0, "", "", false]);
});
