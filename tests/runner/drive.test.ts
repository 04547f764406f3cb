import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { resume } from "../../src/operations/resume.ts";
import { run } from "../../src/operations/run.ts";
import { repository } from "../support/project.ts";
import { never, startProvider, waitForRequests } from "../support/provider.ts";
import {
  answerOf,
  giveOpinion,
  on,
  opinionOf,
  panel,
  panelInput,
  panelProject,
  scripted,
  unitOf,
} from "../support/study.ts";

test("a run prints its tally, names who answered, and gives one line per event", async () => {
  const provider = await startProvider(giveOpinion);
  const { code, out, err } = await panelProject().moot("run", panel(6), on(provider));
  expect(code).toBe(0);
  expect(out).toMatch(
    /^Simulated shoppers[\s\S]*all +2 +6 +33\.3%[\s\S]*Answered by openai, test-model: 6[\s\S]*600 tokens in/,
  );
  expect(err).toMatch(/^6 calls to openai \(test-model\)/m);
  expect(err.match(/^\[\d\/6\] S\d+ answered$/gm)).toHaveLength(6);
  expect(new Set(provider.requests.map(({ system, schema }) => system + JSON.stringify(schema))).size).toBe(1);
});

test("a context reaches the model byte for byte, in the shared part", async () => {
  const pitch = "$" + "{{ github.sha }} {{card.age}} $& $1 @../secret.txt\r\n```\ttab ";
  const provider = await startProvider(giveOpinion);
  const { moot, json, readRun } = panelProject({ "pitch.md": pitch });
  await moot("run", panel(1), on(provider));
  expect(provider.requests[0].system).toContain(pitch);
  expect(provider.requests[0].user).not.toContain("github");
  const { run: id } = await json("init", panel(1));
  await moot("briefs", id);
  expect(readRun(id, "briefs/S001.md")).toContain(pitch);
});

test("an invalid reply gets one repair, and a job that was invalid twice stays skipped", async () => {
  const invalidReplies = { S001: Infinity, S002: 1, S003: 0 };
  const provider = await startProvider((request) => {
    const unit = unitOf(request.user);
    const isInvalid = invalidReplies[unit] > 0;
    invalidReplies[unit]--;
    return isInvalid ? { text: `{"buys": "maybe", "reason": "${"x".repeat(50_000)}"}` } : giveOpinion(request);
  });
  const { moot } = panelProject();
  const { code, json } = await moot("run", panel(3), on(provider), "--json");
  expect([code, json().status, json().valid, json().invalid]).toEqual([1, "incomplete", 2, 1]);
  const repair = provider.requests.at(-1).user;
  expect(repair).toContain('"buys" must be true or false');
  expect(repair.length).toBeLessThan(4000);
  expect((await moot("resume", "latest")).code).toBe(1);
  expect(provider.requests).toHaveLength(5);
  const shown = (await moot("show", "latest", "S002", "--json"))
    .json()
    .jobs[0].exchanges.map(({ brief }) => [brief.shared, brief.own]);
  expect(shown).toEqual(
    provider.requests.filter(({ user }) => unitOf(user) === "S002").map(({ system, user }) => [system, user]),
  );
});

test("a truncated reply is named, billed and never counted", async () => {
  const provider = await startProvider((_request, { index }) => ({
    text: index ? '{"buys": true, "reason": "Half' : "",
    finish: "length",
  }));
  const { tally } = await panelProject().json("run", panel(1), on(provider), "--price", "1,2");
  expect(tally.units).toMatchObject({
    valid: 0,
    skipped: [{ unit: "S001", reason: expect.stringMatching(/truncated/) }],
  });
  expect(tally.spend).toMatchObject({ calls: 2, input: 200, output: 40, costUsd: 0.00028 });
});

test("Ctrl-C after 12 of 30 keeps 12, and resume makes 18 calls on the recorded backend", async () => {
  let stalled = true;
  const provider = await startProvider((request, { index }) =>
    stalled && index >= 12 ? never() : giveOpinion(request),
  );
  const { start, moot, json } = panelProject();
  const { child, done } = start(["run", ...panel(30), ...on(provider), "--concurrency", 4]);
  await waitForRequests(provider, 16);
  expect((await json("check", "latest")).valid).toBe(12);
  expect((await json("resume", "latest")).error.code).toBe("locked");
  child.kill("SIGINT");
  expect(await done).toMatchObject({
    code: 1,
    out: expect.stringMatching(/12 of 30 answers kept[\s\S]*Next: moot resume shoppers-/),
  });
  stalled = false;
  expect((await moot("resume", "latest")).code).toBe(0);
  expect(provider.requests).toHaveLength(16 + 18);
});

test("a reply saved during a run is kept, and that job is not asked", async () => {
  let release = () => {};
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const provider = await startProvider((request) => held.then(() => giveOpinion(request)));
  const { start } = panelProject();
  const { done } = start(["run", ...panel(4), ...on(provider), "--concurrency", 1, "--json"]);
  await waitForRequests(provider, 1);
  for (const id of ["S001", "S004"]) {
    const reply = JSON.stringify({ id, buys: true, reason: "Saved." });
    const saved = await start(["save", "latest", id, "--input", "-"], reply).done;
    expect(saved.code).toBe(0);
  }
  release();
  expect((await done).json().tally.rate.all).toMatchObject({ yes: 3, of: 4 });
  expect(provider.requests).toHaveLength(3);
});

test("an unknown model stops the run within the first few calls", async () => {
  const provider = await startProvider(() => ({
    status: 400,
    body: { error: { message: "The model `test-model` does not exist" } },
  }));
  const { code, json } = await panelProject().moot("run", panel(100), on(provider), "--json");
  expect([code, json().status, json().missing]).toEqual([1, "paused", 100]);
  expect(json().reason).toMatch(/test-model` does not exist/);
  expect(provider.requests.length).toBeLessThanOrEqual(8);
});

test("spent quota pauses the run with its answers kept, and it resumes", async () => {
  let spent = true;
  const quota = { status: 429, body: { error: { type: "insufficient_quota", message: "Quota is spent" } } };
  const provider = await startProvider((request, { index }) => (spent && index >= 5 ? quota : giveOpinion(request)));
  const { json } = panelProject();
  expect(await json("run", panel(100), on(provider), "--concurrency", 1)).toMatchObject({
    status: "paused",
    valid: 5,
  });
  expect(provider.requests).toHaveLength(6);
  spent = false;
  expect(await json("resume", "latest", "--concurrency", 20)).toMatchObject({
    status: "complete",
    valid: 100,
  });
});

test("refusals above a hidden limit lose no unit, use no repair, and Retry-After is honoured", async () => {
  const refusedAt = new Map();
  const waits = [];
  let accepted = 0;
  const provider = await startProvider(async (request) => {
    const unit = unitOf(request.user);
    if (refusedAt.has(unit)) waits.push(Date.now() - refusedAt.get(unit));
    if (accepted >= 5) {
      refusedAt.set(unit, Date.now());
      return { status: 429, headers: { "retry-after": "1" } };
    }
    accepted++;
    await sleep(50);
    accepted--;
    return giveOpinion(request);
  });
  expect((await panelProject().json("run", panel(50), on(provider), "--concurrency", 20)).valid).toBe(50);
  // A repair would give its unit a second, different brief.
  expect(new Set(provider.requests.map(({ user }) => user)).size).toBe(50);
  expect(waits.length).toBeGreaterThan(0);
  expect(Math.min(...waits)).toBeGreaterThanOrEqual(1000);
});

test.each([1, 2, 5, 20])("with a hidden limit of %i, at most one call in five is refused", async (limit) => {
  let accepted = 0;
  const backend = scripted(async (call) => {
    if (accepted >= limit) return { fault: { kind: "throttled", message: "Too many.", retryAfterMs: 10 } };
    accepted++;
    await sleep(2);
    accepted--;
    return { text: JSON.stringify(opinionOf(unitOf(call.brief.own))) };
  });
  expect((await run(panelInput(300), { ...panelProject().context, backend })).valid).toBe(300);
  expect(300 / backend.calls.length).toBeGreaterThanOrEqual(0.8);
});

test("a slow call holds up no other, its time limit is firm, and resume asks it again", async () => {
  const { context } = panelProject();
  const answering = scripted();
  const hanging = scripted((call, index) => (index === 0 ? never() : answering.call(call)));
  const first = await run(
    { ...panelInput(20), concurrency: 2, timeoutMs: 300, themes: false },
    { ...context, backend: hanging },
  );
  expect(first).toMatchObject({
    status: "incomplete",
    valid: 19,
    gaps: [{ job: "S001", reason: "timed out after 300 ms" }],
  });
  expect(first.tally.spend.unknownUsage).toBe(20);
  expect((await resume({ run: first.run }, { ...context, backend: answering })).status).toBe("complete");
});

test("temporary faults are retried, and a backend that never replies pauses the run early", async () => {
  const { context } = panelProject();
  const flaky = scripted((call, index) =>
    index < 2 ? { fault: { kind: "passing", message: "502", retryAfterMs: 1 } } : scripted().call(call),
  );
  expect((await run(panelInput(1), { ...context, backend: flaky })).status).toBe("complete");
  const broken = scripted(() => Promise.reject(new Error("It broke.")));
  expect(await run(panelInput(500), { ...context, backend: broken })).toMatchObject({
    status: "paused",
    reason: expect.stringMatching(/It broke/),
  });
  expect(broken.calls.length).toBeLessThan(20);
});

test("the first job goes ahead alone only where that warms a cache", async () => {
  for (const [pitch, expected] of [
    ["Soup. ".repeat(2000), 1],
    ["Soup.", 6],
  ]) {
    let together = 0;
    const backend = scripted(
      async (call, index) => {
        await sleep(20);
        if (index === 0) together = backend.calls.length;
        return scripted().call(call);
      },
      { cacheMinTokens: 1024 },
    );
    await run(panelInput(6), { ...panelProject({ "pitch.md": pitch }).context, backend });
    expect(together).toBe(expected);
  }
});

test("a run begun by a host is finished by a backend", async () => {
  const provider = await startProvider(giveOpinion);
  const { json, answer } = panelProject();
  const { run: id } = await json("init", panel(3));
  answer(id, "S002", answerOf("S002"));
  const { tally } = await json("resume", id, on(provider));
  expect(tally.answeredBy.map(({ backend, answers }) => [backend, answers])).toEqual([
    ["openai", 2],
    ["host", 1],
  ]);
});

test("a fan-out is refused on a backend that cannot write files", async () => {
  const provider = await startProvider();
  const { moot, exists, dir } = panelProject();
  fs.cpSync(`${repository}/examples`, dir, { recursive: true });
  const { code, err } = await moot(
    "run",
    "--definition",
    "fanout/definition.yml",
    "--units",
    "fanout/units.yml",
    "--context",
    "pitch=pitch.md",
    on(provider),
  );
  expect([code, exists(".moot"), provider.requests]).toEqual([1, false, []]);
  expect(err).toMatch(/writes files, which openai cannot do/);
});

test.each([
  ["buyer-panel", [], "pitch", 12],
  ["reader-panel", [], "page", 12],
  ["b2b-buyer", [], "pitch", 12],
  ["buyer-panel", ["--method", "votes"], "pitch", 24],
  ["reader-panel", ["--method", "votes"], "page", 24],
  ["b2b-buyer", ["--method", "votes"], "pitch", 24],
  ["pitch-jury", [], "pitch", 5],
])("%s %j runs with its context alone", async (preset, flags, name, units) => {
  const provider = await startProvider();
  const { code, all } = await panelProject().moot(
    "run",
    "--preset",
    preset,
    "--context",
    `${name}=pitch.md`,
    flags,
    on(provider),
  );
  expect([code, provider.requests.length, all.includes("--profile")]).toEqual([0, units, preset !== "pitch-jury"]);
});
