import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { audit, MootError, report, resume, run, tally } from "../dist/index.js";
import { sensible } from "./support/models.ts";
import { repository } from "./support/project.ts";
import { opinionOf, panelInput, panelProject, scripted, unitOf } from "./support/study.ts";

test("a caller's backend answers, progress is reported, and a signal pauses the run", async () => {
  const { context } = panelProject();
  const controller = new AbortController();
  const events = [];
  const onProgress = (event) => {
    events.push(event);
    if (event.done === 3) controller.abort();
  };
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

test("a caller's backend is audited, told which fields are shares, and its later panels state the audit", async () => {
  const { context } = panelProject();
  const backend = scripted(({ brief }) => ({ text: JSON.stringify({ buys: sensible(brief.shared + brief.own) }) }));
  const audited = await audit({ approved: true }, { ...context, backend });
  expect(audited.audit).toMatchObject({ backend: "scripted", model: "m", controls: { passed: 16, of: 16 } });
  expect(backend.calls[0].interview.questions).toContainEqual(
    expect.objectContaining({ field: "buys", wants: "shares" }),
  );
  const { tally } = await run({ preset: "buyer-panel", context: ["pitch=pitch.md"] }, { ...context, backend });
  expect(tally).toMatchObject({ method: "shares", audits: [{ audit: { passed: true } }] });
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

test.each([
  [{ text: "{}", usage: { inputTokens: 1, outputTokens: 1 } }, /usage\.input is missing/],
  [{ fault: { kind: "auth", message: "No." } }, /fault\.kind must be .*"fatal"/],
  ["{}", /must be an object/],
  [undefined, /is missing/],
])("a backend that returns %j pauses the run, and is told the right shape", async (result, problem) => {
  const backend = scripted(() => result);
  const { status, reason } = await run({ ...panelInput(9), concurrency: 1 }, { ...panelProject().context, backend });
  expect([status, reason, backend.calls.length]).toEqual(["paused", expect.stringMatching(problem), 1]);
});

test("variants that different models answered are not compared", async () => {
  const { context, write } = panelProject();
  write("other.md", "Stew.");
  const says = (buys) => ({ text: JSON.stringify({ buys, reason: "I have my reasons for it." }) });
  const halting = (call) =>
    call.brief.shared.includes("Stew") ? { fault: { kind: "failed", message: "No." } } : says(false);
  const study = { ...panelInput(7), context: undefined, variant: ["pitch=pitch.md", "pitch=other.md"] };
  await run(study, { ...context, backend: scripted(halting) });
  const { tally } = await resume(
    { run: "latest" },
    { ...context, backend: scripted(() => says(true), { model: "n" }) },
  );
  expect([tally.units.valid, tally.comparison]).toMatchObject([7, { winner: null, mixedModels: 7, pairs: [{ n: 0 }] }]);
});

test("results carry their kind and every job's answer, which the command line leaves out", async () => {
  const { context, json } = panelProject();
  const backend = scripted(({ brief }) => {
    const unit = unitOf(brief.own);
    return { text: unit === "S002" ? "No idea." : JSON.stringify(opinionOf(unit)) };
  });
  const input = {
    ...panelInput(3),
    context: undefined,
    variant: { pitch: ["pitch.md", { name: "B", text: "Stew." }] },
  };
  const result = await run(input, { ...context, backend });
  expect([result.kind, result.answers.length]).toEqual(["panel", 6]);
  expect(result.answers.filter(({ variant }) => variant === "B")).toMatchObject([
    { unit: "S001", card: { id: "S001", age: expect.any(Number) }, status: "valid", answer: opinionOf("S001") },
    { unit: "S002", status: "invalid", answer: undefined, reason: expect.any(String) },
    { unit: "S003", status: "valid", answer: opinionOf("S003") },
  ]);
  expect((await tally({ run: result.run }, context)).answers).toEqual(result.answers);
  const planned = await run({ ...input, dryRun: true }, { ...context, backend });
  expect([planned.kind, planned.answers]).toEqual(["panel", undefined]);
  const printed = await json("tally", result.run);
  expect([printed.kind, printed.answers]).toEqual(["panel", undefined]);
});
