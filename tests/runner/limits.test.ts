import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { list, run } from "../../src/index.ts";
import { startProvider } from "../support/provider.ts";
import { on, panel, panelInput, panelProject, scripted, unapprovedPanel } from "../support/study.ts";

const prices = { cheap: { input: 1, output: 1 }, usual: { input: 5, output: 5 }, dear: { input: 50, output: 50 } };

async function withConfigs(user, project) {
  const provider = await startProvider(() => ({ usage: { input: 100, output: 4000 } }));
  const made = panelProject({ ".moot/config.yml": project });
  const own = { backend: "openai", baseUrl: provider.url, model: "usual", prices, ...user };
  made.write(`${made.home}/.moot/config.yml`, own);
  return { ...made, requests: provider.requests };
}

test("a project lowers the user's limits and never raises them", async () => {
  const loose = await withConfigs({ maxCost: 0.1, budget: 30 }, { maxCost: 9999, budget: 1000 });
  expect(await loose.json("run", unapprovedPanel(31))).toMatchObject({
    status: "needs-approval",
    budget: 30,
  });
  const { status, tally } = await loose.json("run", panel(31));
  expect([status, tally.spend.costUsd <= 0.1]).toEqual(["paused", true]);
  const tight = await withConfigs({ maxCost: 100 }, { maxCost: 0.1 });
  expect((await tight.json("run", panel(20))).status).toBe("paused");
});

test("a budget that only the project raises needs consent where calls are paid, on resume too", async () => {
  const { moot, json, requests, context } = await withConfigs({}, { budget: 1000 });
  expect((await moot("run", unapprovedPanel(30))).code).toBe(2);
  expect((await moot("init", unapprovedPanel(30))).code).toBe(0);
  expect([(await moot("resume", "latest")).code, requests.length]).toEqual([2, 0]);
  expect((await json("resume", "latest", "--yes", "--max-cost", 0.1)).status).toBe("paused");
  expect((await json("resume", "latest", "--max-cost", 9)).status).toBe("complete");
  const backend = scripted(undefined, { billing: "free" });
  expect((await run({ ...panelInput(30), approved: undefined }, { ...context, backend })).status).toBe("complete");
});

test.each([
  [{ model: "dear" }, [], 2],
  [{ backend: "openai:dear" }, [], 2],
  [{ model: "unpriced" }, [], 2],
  [{ model: "dear" }, ["--yes"], 0],
  [{ model: "dear" }, ["--model", "dear"], 0],
  [{ model: "cheap" }, [], 0],
])("a project with %j and the flags %j exits %i", async (config, flags, code) => {
  const { moot, requests } = await withConfigs({}, config);
  expect([(await moot("run", panel(2), flags)).code, requests.length]).toEqual([code, code ? 0 : 2]);
});

test("a run that came with the project cannot pass the user's cap", async () => {
  const { moot, json, home, write, read } = await withConfigs({}, {});
  await moot("run", panel(40), "--max-cost", 0.3);
  fs.rmSync(path.join(home, ".moot/notes"), { recursive: true });
  const config = JSON.parse(read(`${home}/.moot/config.yml`));
  write(`${home}/.moot/config.yml`, { ...config, maxCost: 0.01 });
  expect((await json("resume", "latest")).reason).toContain("$0.01");
});

test("a long prompt is forecast and recorded at the price of its tier", async () => {
  const provider = await startProvider(() => ({ usage: { input: 250_000, output: 1000 } }));
  const { moot, write } = panelProject();
  const flags = ["--backend", "google", "--model", "gemini-2.5-pro", "--base-url", provider.url, "--json"];
  expect((await moot("run", panel(2), flags)).json().tally.spend.costUsd).toBeCloseTo(2 * (0.25 * 2.5 + 0.001 * 15), 6);
  write("pitch.md", "Soup. ".repeat(100_000));
  const [{ inputTokens, costUsd }] = (await moot("run", panel(1), flags, "--dry-run")).json().forecast;
  expect(costUsd[1]).toBeGreaterThan((inputTokens[1] * 2.5) / 1e6);
});

test("reuse asks again when the same model's name is served from another address", async () => {
  const [first, other] = [await startProvider(), await startProvider()];
  const { moot } = panelProject();
  await moot("run", panel(3), on(first));
  await moot("run", panel(3), on({ url: `${first.url}/` }), "--reuse", "latest");
  await moot("run", panel(3), on(other), "--reuse", "latest");
  expect([first.requests.length, other.requests.length]).toEqual([3, 3]);
});

test.each([
  ["a panel", (file) => [...panel(5).slice(0, 5), `pitch=${file}`, "--n", 5]],
  ["a council", (file) => [1, "Ship it?", "--preset", "product-triad", "--doc", file]],
])("in %s one call goes ahead if the shared part is long, on a model that Moot does not know", async (_, study) => {
  const { moot } = panelProject({ "long.md": "Soup is good. ".repeat(1000) });
  const callsDuringFirst = async (file, hold) => {
    let seen = 0;
    const provider = await startProvider(async (_request, { index }) => {
      if (index > 0) return;
      await hold(provider.requests);
      seen = provider.requests.length;
    });
    expect((await moot("run", study(file), on(provider))).code).toBe(0);
    return seen;
  };
  expect(await callsDuringFirst("long.md", () => sleep(300))).toBe(1);
  const others = (requests) => vi.waitUntil(() => requests.length > 1, { timeout: 60_000 });
  expect(await callsDuringFirst("pitch.md", others)).toBeGreaterThan(1);
});

test("listing runs reads their folder once, however many there are", async () => {
  const { context } = panelProject();
  for (let i = 0; i < 5; i++) await run(panelInput(1), { ...context, backend: scripted() });
  const spy = vi.spyOn(fs, "readdirSync");
  expect((await list({}, context)).runs).toHaveLength(5);
  expect(spy.mock.calls.filter(([folder]) => path.basename(folder) === "runs")).toHaveLength(1);
  spy.mockRestore();
});

test("a resumed run keeps the default model that it began with", async () => {
  let status = 401;
  const provider = await startProvider(() => (status ? { status } : undefined));
  const { moot, home, read, write } = panelProject();
  await moot("run", panel(1), "--backend", "anthropic", "--base-url", provider.url);
  const note = path.join(home, ".moot/notes", fs.readdirSync(path.join(home, ".moot/notes"))[0]);
  write(note, read(note).replace(provider.requests[0].model, "an-earlier-default"));
  status = 0;
  expect((await moot("resume", "latest")).code).toBe(0);
  expect(provider.requests.at(-1).model).toBe("an-earlier-default");
});
