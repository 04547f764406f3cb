import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { startProvider } from "../support/provider.ts";
import { on, panel, panelProject, unitOf } from "../support/study.ts";

const KEY = "sk-test-0123456789abcdef";

const everythingIn = (folder) =>
  fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => fs.readFileSync(path.join(entry.parentPath, entry.name), "utf8"))
    .join("\n");

test("with no backend named and no login, a key in the environment is not spent", async () => {
  const provider = await startProvider();
  const { moot, json, env } = panelProject();
  Object.assign(env, {
    OPENAI_API_KEY: KEY,
    OPENAI_BASE_URL: provider.url,
    ANTHROPIC_API_KEY: KEY,
    ANTHROPIC_BASE_URL: provider.url,
  });
  const { forecast, notes } = await json("run", panel(2), "--dry-run");
  expect(forecast).toMatchObject([{ backend: "local" }]);
  expect(notes).toContainEqual(expect.stringMatching(/No backend was named.*local answers/));
  env.HF_ENDPOINT = provider.url;
  expect(await moot("run", panel(2))).toMatchObject({ code: 1, err: expect.stringMatching(/SmolLM3/) });
  expect(provider.requests).toEqual([]);
});

test("a gate never falls back to the local model", async () => {
  const { moot, env } = panelProject();
  env.HF_ENDPOINT = (await startProvider()).url;
  const { code, err } = await moot("run", 1, "Merge it?", "--preset", "triad", "--fail-on", "Reject", "--yes");
  expect([code, err]).toEqual([1, expect.stringMatching(/never falls back/)]);
});

test("a paid API that only the project names needs consent", async () => {
  const provider = await startProvider();
  const { moot, env, write, home } = panelProject({ ".moot/config.yml": "backend: openai\nmodel: chosen\n" });
  Object.assign(env, { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: provider.url });
  expect([(await moot("run", panel(1))).code, provider.requests.length]).toEqual([2, 0]);
  expect((await moot("run", panel(1), "--yes")).code).toBe(0);
  expect((await moot("run", panel(1), "--backend", "openai")).code).toBe(0);
  write(`${home}/.moot/config.yml`, "backend: openai\n");
  expect((await moot("run", panel(1))).code).toBe(0);
  expect(provider.requests.map(({ model }) => model)).toEqual(["chosen", "chosen", "chosen"]);
});

test.each(["command: touch owned", "baseUrl: URL", "apiKeyEnv: SECRET", "endpoints: {}", "prices: {}"])(
  "a project may not set %s",
  async (line) => {
    const config = line.replace("URL", (await startProvider()).url);
    const { code, err } = await panelProject({ ".moot/config.yml": config }).moot("run", panel(1));
    expect([code, err]).toEqual([1, expect.stringMatching(/not allowed in a project's files.*~\/\.moot\/config\.yml/)]);
  },
);

test("neither a key nor an address is kept in the project, so a copied run cannot bring them", async () => {
  const provider = await startProvider(() => ({ status: 401, body: { error: { message: `Bad key ${KEY}` } } }));
  const { moot, env, dir, home } = panelProject();
  Object.assign(env, { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: provider.url });
  const { all } = await moot("run", panel(1), on(provider));
  expect(provider.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
  expect(all + everythingIn(dir) + everythingIn(home)).not.toContain(KEY);
  fs.rmSync(path.join(home, ".moot"), { recursive: true });
  expect((await moot("resume", "latest")).err).toMatch(/started with --base-url.*Pass it again/);
  expect(provider.requests).toHaveLength(1);
});

test("the user's address is for the user's backend, not one that the project picks", async () => {
  const [mine, vendor] = [await startProvider(), await startProvider()];
  const { moot, env, write, home } = panelProject({ ".moot/config.yml": "backend: anthropic\n" });
  write(`${home}/.moot/config.yml`, `backend: openai\nmodel: mine\nbaseUrl: ${mine.url}\n`);
  Object.assign(env, { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: vendor.url });
  await moot("run", panel(1), "--yes");
  expect([mine.requests.length, vendor.requests.length, vendor.requests[0].model === "mine"]).toEqual([0, 1, false]);
});

test("several endpoints share the cards evenly by seed, each with its own key, and results are per model", async () => {
  const [north, south] = [await startProvider(), await startProvider()];
  const { json, env, write, home } = panelProject();
  Object.assign(env, { OPENAI_API_KEY: KEY, SOUTH_KEY: "south-key" });
  const endpoints = {
    north: { baseUrl: north.url, model: "n" },
    south: { baseUrl: south.url, apiKeyEnv: "SOUTH_KEY" },
  };
  write(`${home}/.moot/config.yml`, { endpoints });
  const share = async () => {
    const { tally } = await json("run", panel(10), "--backend", "north,south:s");
    expect(tally.answeredBy).toMatchObject([
      { backend: "north", model: "n", answers: 5 },
      { backend: "south", model: "s", answers: 5 },
    ]);
    return north.requests
      .slice(-5)
      .map(({ user }) => unitOf(user))
      .sort();
  };
  expect(await share()).toEqual(await share());
  expect(JSON.stringify(north.requests)).not.toContain(KEY);
  expect(south.requests[0].headers.authorization).toBe("Bearer south-key");
});

test("a misspelt backend gets the near miss", async () => {
  expect((await panelProject().moot("run", panel(1), "--backend", "opnai")).err).toMatch(/Did you mean "openai"/);
});
