import { expect, test } from "vitest";
import { startProvider } from "../support/provider.ts";
import { giveOpinion, on, opinionOf, panel, panelProject, unapprovedPanel, unitOf } from "../support/study.ts";

test("a dry run gives a range at the list price, needs no key, and writes nothing", async () => {
  const { moot, exists } = panelProject();
  const { code, json } = await moot(
    "run",
    panel(100),
    "--backend",
    "anthropic",
    "--model",
    "claude-haiku-4-5",
    "--dry-run",
    "--json",
  );
  const [{ calls, costUsd, outputTokens }] = json().forecast;
  expect([code, calls, exists(".moot")]).toEqual([0, 102, false]);
  expect(costUsd[0]).toBeGreaterThan(0);
  expect(outputTokens[0]).toBeLessThanOrEqual(100 * 50);
  expect(outputTokens[1]).toBeGreaterThanOrEqual(100 * 2050);
});

test("over the budget and off a terminal, run exits 2 with the forecast and makes no call", async () => {
  const provider = await startProvider();
  const { code, out } = await panelProject().moot("run", unapprovedPanel(30), on(provider));
  expect([code, provider.requests]).toEqual([2, []]);
  expect(out).toMatch(/needs 30 calls.*--approved --seed 7[\s\S]*tokens in/);
});

test("the cap holds on real usage, reasoning included, and again after resume", async () => {
  const provider = await startProvider(() => ({ usage: { input: 200, output: 2050 } }));
  const { moot, json } = panelProject();
  const spent = () => (provider.requests.length * (200 * 1 + 2050 * 10)) / 1e6;
  const first = await json("run", panel(40), on(provider), "--price", "1,10", "--max-cost", 0.3);
  expect([first.status, first.reason]).toEqual(["paused", expect.stringMatching(/--max-cost/)]);
  expect(first.tally.spend.costUsd).toBeCloseTo(spent());
  await moot("resume", "latest");
  expect(spent()).toBeGreaterThan(0.2);
  expect(spent()).toBeLessThanOrEqual(0.3);
  expect((await json("resume", "latest", "--max-cost", 5)).status).toBe("complete");
  expect(provider.requests).toHaveLength(40);
});

test("a cap with no known price asks for one, and an unknown cost is never zero", async () => {
  const provider = await startProvider(() => ({ usage: null }));
  const { moot, write, home } = panelProject();
  expect(await moot("run", panel(2), on(provider), "--max-cost", 1)).toMatchObject({
    code: 1,
    err: expect.stringMatching(/test-model.*--price/),
  });
  expect(provider.requests).toEqual([]);
  write(`${home}/.moot/config.yml`, "prices:\n  test-model: { input: 1, output: 2 }\n");
  expect((await moot("run", panel(2), on(provider), "--max-cost", 1)).out).toMatch(/tokens unknown; cost unknown/);
});

test("a cap with no known price is refused before approval is sought", async () => {
  const provider = await startProvider();
  const { moot } = panelProject();
  const flags = [unapprovedPanel(100), on(provider)];
  expect((await moot("run", ...flags)).code).toBe(2);
  for (const dry of [[], ["--dry-run"]])
    expect((await moot("run", ...flags, "--max-cost", 1, dry)).err).toContain("--max-cost needs a price");
  const keyless = ["--backend", "openrouter", "--model", "unheard-of", "--max-cost", 1, "--dry-run"];
  expect((await moot("run", panel(2), keyless)).code).toBe(0);
});

test("reuse takes only the answers whose brief and model are unchanged", async () => {
  const provider = await startProvider(giveOpinion);
  const { moot, json, write } = panelProject({
    "brief.md": "You are {{unit.id}} of {{run.id}}. {{context.pitch}} {{answer.path}}",
  });
  const first = await json("run", panel(4), on(provider));
  const again = async (n, ...flags) =>
    (await json("run", panel(n), on(provider), "--reuse", first.run, ...flags)).tally.spend;
  expect(await again(6)).toMatchObject({ reused: 4, calls: 2 });
  expect(await again(4, "--repeat", 2)).toMatchObject({ reused: 4, calls: 4 });
  const other = await moot("run", panel(4), on(provider, "other-model"), "--reuse", first.run, "--json");
  expect(other.json().tally.spend).toMatchObject({ reused: 0, calls: 4 });
  write("pitch.md", "Other soup.");
  expect(await again(4)).toMatchObject({ reused: 0, calls: 4 });
});

test("reuse deals the earlier run's cards, says beforehand what it covers, and asks skipped jobs afresh", async () => {
  let broken = true;
  const provider = await startProvider(({ user }) =>
    broken && unitOf(user) === "S002" ? { text: "Perhaps." } : { answer: opinionOf(unitOf(user)) },
  );
  const { moot } = panelProject();
  const unseeded = [...panel(5).slice(0, -3), ...on(provider), "--json"];
  const first = (await moot("run", unseeded)).json();
  expect((await moot("resume", "latest")).out).toContain(`--reuse ${first.run}`);
  broken = false;
  const plan = (await moot("run", unseeded, "--reuse", first.run, "--dry-run")).json();
  expect([plan.calls, plan.notes.join()]).toEqual([1, expect.stringContaining("answers for 4 of the 5")]);
  const { tally } = (await moot("run", unseeded, "--reuse", first.run)).json();
  expect(tally).toMatchObject({ seed: first.tally.seed, units: { valid: 5 }, spend: { reused: 4, calls: 1 } });
});

test("a run that its cap stops before any call says how to go on, and how to reproduce it on the same server", async () => {
  const provider = await startProvider();
  const flags = [...on(provider), "--price", "1,5", "--max-cost", 0.001, "--json"];
  const { next, tally } = (await panelProject().moot("run", panel(2), flags)).json();
  expect([next, tally.units.skipped[0].reason]).toEqual([expect.stringMatching(/--max-cost USD$/), "no reply yet"]);
  expect(tally.reproduce).toMatch(/^moot run .*--base-url YOUR_URL$/);
});

test("reuse skips a refused run, and never takes another server's answers for an unnamed model", async () => {
  const [first, other] = [await startProvider(giveOpinion), await startProvider(giveOpinion)];
  const { moot } = panelProject();
  const reusing = (study, { url }) => moot("run", study, "--base-url", url, "--reuse", "latest", "--no-themes");
  await moot("run", panel(30), "--base-url", first.url, "--no-themes");
  expect((await reusing(unapprovedPanel(30), first)).code).toBe(2);
  await reusing(panel(30), first);
  await reusing(panel(30), other);
  expect([first.requests.length, other.requests.length]).toEqual([30, 30]);
});

test.each(["anthropic", "openai", "google"])(
  "a dry run prices the default model of %s without a key",
  async (backend) => {
    const { forecast } = await panelProject().json("run", panel(2), "--backend", backend, "--dry-run");
    expect([typeof forecast[0].model, forecast[0].costUsd?.[1] > 0]).toEqual(["string", true]);
  },
);
