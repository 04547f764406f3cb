import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describe, expect, onTestFinished, test } from "vitest";
import { answerAs, constant } from "../support/models.ts";
import { cli, gitIn } from "../support/project.ts";
import { never, startProvider, waitForRequests } from "../support/provider.ts";
import { answerOf, panel, panelInput, panelProject } from "../support/study.ts";

const study = (n) => ({ ...panelInput(n), approved: undefined });

async function connect({ respond, elicit, mode = "legacy", config } = {}) {
  const provider = await startProvider(respond);
  const project = panelProject();
  project.write(`${project.home}/.moot/config.yml`, {
    backend: "openai",
    baseUrl: provider.url,
    model: "m",
    ...config,
  });
  const client = new Client(
    { name: "test", version: "1" },
    { capabilities: elicit ? { elicitation: {} } : {}, versionNegotiation: { mode } },
  );
  if (elicit) client.setRequestHandler("elicitation/create", elicit);
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [cli, "mcp"], cwd: project.dir, env: project.env }),
  );
  onTestFinished(() => client.close());
  const call = async (name, input, options) => {
    const { structuredContent, isError, content } = await client.callTool({ name, arguments: input }, options);
    return structuredContent ?? { isError, text: content[0].text };
  };
  return { ...project, provider, client, call };
}

describe.each(["legacy", "auto"])("with %s protocol negotiation", (mode) => {
  test("a run reports progress and gives its tally", async () => {
    const { call } = await connect({ mode });
    const seen = [];
    const result = await call("moot_run", { action: "run", ...study(4) }, { onprogress: (event) => seen.push(event) });
    expect(result).toMatchObject({ schemaVersion: 1, status: "complete", tally: { rate: { all: { yes: 4, of: 4 } } } });
    expect(seen[0]).toMatchObject({ progress: 1, total: 4 });
  });

  test.each([
    [{ action: "accept", content: { agree: true } }, "complete", 30],
    [{ action: "accept", content: { agree: false } }, "needs-approval", 0],
    [{ action: "decline" }, "needs-approval", 0],
  ])("over the budget it asks the person, who answers %j", async (answer, status, calls) => {
    const asked = [];
    const elicit = ({ params }) => {
      asked.push(params.message);
      return answer;
    };
    const { call, provider } = await connect({ mode, elicit });
    expect((await call("moot_run", { action: "run", ...study(30) })).status).toBe(status);
    expect([asked, provider.requests.length]).toEqual([
      [expect.stringMatching(/needs 30 calls; the budget is 26/)],
      calls,
    ]);
  });

  test("with nobody to ask it answers needs-approval", async () => {
    const { call } = await connect({ mode });
    expect(await call("moot_host", { action: "init", ...study(30) })).toMatchObject({
      status: "needs-approval",
      next: expect.stringMatching(/cannot approve/),
    });
    const agents = ["busy-operator", "product-manager", "product-designer", "skeptical-buyer", "first-time-user"];
    const council = {
      action: "init",
      topic: "Ship it's fix?",
      rounds: 5,
      preset: "customer-panel",
      resolve: "orchestrator",
      agents,
    };
    const { next } = await call("moot_host", council);
    expect(next).toContain(`moot init 5 'Ship it'\\''s fix?' `);
    expect(next).toMatch(/--agents \S+,\S+ .*--approved$/);
  });
});

test("a run and its tally begin with the finding, and say whose figures are at the top", async () => {
  const { call } = await connect();
  const variant = {
    pitch: [
      { name: "leek", text: "Leek soup." },
      { name: "pea", text: "Pea soup." },
    ],
  };
  const ran = await call("moot_run", { action: "run", ...study(4), context: undefined, variant });
  const { finding, disclosure } = await call("moot_result", { action: "report", run: ran.run });
  for (const result of [ran, await call("moot_result", { action: "tally", run: ran.run })]) {
    expect(result).toMatchObject({ disclosure, finding, tally: { variant: result.tally.variants[0].name } });
    expect(JSON.stringify(result)).toMatch(/"finding":.*"variant":"leek".*?"rate":.*"variants":/);
  }
});

test("an audit runs once the person agrees, and a later panel of shares states it", async () => {
  const elicit = () => ({ action: "accept", content: { agree: true } });
  const { call } = await connect({ respond: answerAs({ m: constant }), elicit });
  const { audit } = await call("moot_run", { action: "audit" });
  expect(audit).toMatchObject({ model: "m", passed: false, controls: { passed: 4, of: 16 } });
  const { tally } = await call("moot_run", { action: "run", preset: "buyer-panel", context: ["pitch=pitch.md"] });
  expect(tally).toMatchObject({ rate: { all: { rate: 0.4, of: 12 } }, audits: [{ audit: { passed: false } }] });
});

test("a tool call cannot approve, or name a command or an address", async () => {
  const { call, client, provider, exists } = await connect();
  const withheld = { approved: true, yes: true, command: "sh", baseUrl: provider.url, apiKeyEnv: "HOME" };
  const { tools } = await client.listTools();
  const offered = tools.flatMap(({ inputSchema }) => Object.keys(inputSchema.properties));
  expect([offered.includes("preset"), offered.filter((key) => key in withheld)]).toEqual([true, []]);
  for (const [key, value] of Object.entries(withheld)) {
    expect(await call("moot_run", { action: "run", ...study(2), [key]: value })).toEqual({
      isError: true,
      text: expect.stringContaining(key),
    });
  }
  expect([provider.requests, exists(".moot")]).toEqual([[], false]);
});

test("a host moderates through the tools, and long lists come in pages", async () => {
  const { call, write } = await connect();
  write(".moot/config.yml", "budget: 200");
  const { run } = await call("moot_host", { action: "init", ...study(120) });
  expect((await call("moot_host", { action: "briefs", run })).briefs).toHaveLength(10);
  await call("moot_host", {
    action: "save",
    run,
    unit: "S001",
    reply: JSON.stringify(answerOf("S001")),
  });
  const { tally, paged } = await call("moot_result", { action: "tally", run, page: 3 });
  expect([paged["tally.units.skipped"], tally.units.skipped[0].unit, tally.units.valid]).toEqual([
    { total: 119, pages: 3 },
    "S102",
    1,
  ]);
  expect((await call("moot_look", { action: "list" })).runs[0].run).toBe(run);
  expect(await call("moot_look", { action: "inspect", run: "nothing" })).toMatchObject({
    status: "error",
    error: { code: "not-found" },
  });
});

test("a long run is polled by its id, and can be stopped and resumed", async () => {
  let stalled = true;
  const { call, provider } = await connect({
    respond: (_request, { index }) => (stalled && index >= 2 ? never() : undefined),
  });
  const running = call("moot_run", { action: "run", ...study(5), concurrency: 1 });
  await waitForRequests(provider, 3);
  const [{ run }] = (await call("moot_look", { action: "list" })).runs;
  expect(await call("moot_wait", { run, seconds: 0 })).toMatchObject({
    status: "running",
    run,
    progress: { done: 2, total: 5 },
  });
  expect(await call("moot_wait", { run, stop: true })).toMatchObject({ status: "paused", valid: 2 });
  expect((await running).status).toBe("paused");
  stalled = false;
  expect((await call("moot_run", { action: "resume", run })).status).toBe("complete");
});

test("a tool call may lower the cost cap and never raise it", async () => {
  const config = { maxCost: 0.2, prices: { m: { input: 10, output: 10 } } };
  const { call } = await connect({ config, respond: () => ({ usage: { input: 100, output: 3900 } }) });
  const spent = async (input) => (await call("moot_run", input)).tally.spend.costUsd;
  expect(await spent({ action: "run", ...study(20), maxCost: 0.1 })).toBeCloseTo(0.08);
  expect(await spent({ action: "resume", run: "latest", maxCost: 500 })).toBeCloseTo(0.16);
  expect(await spent({ action: "run", ...study(20), maxCost: 500 })).toBeCloseTo(0.16);
});

test("asking for a page starts no run", async () => {
  const { call, provider } = await connect();
  const { run } = await call("moot_run", { action: "run", ...study(2) });
  expect(await call("moot_run", { action: "run", ...study(2), page: 2 })).toMatchObject({ run, status: "complete" });
  expect((await call("moot_run", { action: "run", ...study(3), page: 2 })).error.code).toBe("invalid-input");
  expect(provider.requests).toHaveLength(2);
});

test("a cancelled wait leaves the run going, and the latest run can be stopped", async () => {
  const { call, provider } = await connect({ respond: never });
  const running = call("moot_run", { action: "run", ...study(1) });
  await waitForRequests(provider, 1);
  await expect(call("moot_wait", { run: "latest" }, { timeout: 300 })).rejects.toThrow();
  expect((await call("moot_wait", { run: "latest", seconds: 1 })).status).toBe("running");
  expect((await call("moot_wait", { run: "latest", stop: true })).status).toBe("paused");
  expect((await running).status).toBe("paused");
});

test("stopping a run that another process drives is an error", async () => {
  const { call, provider, start } = await connect({ respond: never });
  start(["run", ...panel(1)]);
  await waitForRequests(provider, 1);
  expect((await call("moot_wait", { run: "latest", stop: true })).error.code).toBe("locked");
});

test("a tool call gives values in place of files, and gets no list of answers back", async () => {
  const { call, provider } = await connect();
  const survey = { questions: [{ id: "buys", type: "yesno", ask: "Would you buy it?" }] };
  const variant = { pitch: [{ text: "Leek soup." }, "pitch.md"] };
  const population = [{ town: "Leeds" }, { town: "Hull" }];
  const result = await call("moot_run", { action: "run", survey, variant, population, columns: ["town"], n: 2 });
  expect([result.status, result.valid, result.answers]).toEqual(["complete", 4, undefined]);
  expect(JSON.stringify(provider.requests)).toContain("Leek soup.");
  expect(JSON.stringify(await call("moot_run", { action: "run", survey: 3 }))).toContain("survey");
});

test("what the tools say of a survey, the backend host and findings holds", async () => {
  const { call, client, write, ...project } = await connect();
  const { description, inputSchema } = (await client.listTools()).tools.find(({ name }) => name === "moot_run");
  const survey = JSON.parse(/A survey: (\{.*?\})\. /.exec(description)[1]);
  const { run, status } = await call("moot_run", { action: "run", survey, n: 2 });
  expect([status, (await call("moot_result", { action: "report", run })).finding]).toEqual([
    "complete",
    expect.stringContaining("Would you buy it?"),
  ]);

  expect([inputSchema.properties.backend.description, description]).toEqual([
    expect.stringContaining("host"),
    expect.stringContaining("review.findings"),
  ]);
  const git = gitIn(project);
  git("init", "-b", "main");
  git("commit", "--allow-empty", "-m", "First");
  write("soup.js", "export {};\n");
  git("add", "soup.js");
  const review = await call("moot_run", { action: "review", staged: true, backend: "host" });
  expect((await call("moot_result", { action: "tally", run: review.run })).review.findings).toEqual([]);
});
