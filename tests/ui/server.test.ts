import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { text } from "node:stream/consumers";
import { expect, test, vi } from "vitest";
import { scratchProject } from "../support/project.ts";
import { never, startServer, waitForRequests } from "../support/provider.ts";
import { projectWithProvider, SURVEY, startUi } from "../support/ui.ts";

/** `fetch` would not send a Host of our choosing. */
const send = (url, headers = {}, method = "GET") =>
  new Promise((resolve, reject) => {
    const answered = async (response) => resolve({ status: response.statusCode, body: await text(response) });
    http
      .request(url, { method, headers }, answered)
      .on("error", reject)
      .end(method === "POST" ? "{}" : undefined);
  });

const ended = (ui, id) =>
  vi.waitFor(async () => {
    const own = (await ui.call("work")).work.find((work) => work.id === id);
    expect(own.ended).toBeDefined();
    return own;
  }, 60_000);

test("every address needs the token, this Host and this Origin", async () => {
  const { origin, search } = await startUi(scratchProject());
  const { port } = new URL(origin);
  for (const [place, method] of [["/"], ["/app.js"], ["/app.css"], ["/api/list", "POST"]]) {
    const status = async (query, headers) => (await send(origin + place + query, headers, method)).status;
    expect(await status(search)).toBe(200);
    expect(await status(search, { Origin: origin })).toBe(200);
    expect(await status(search, { Host: `localhost:${port}` })).toBe(200);
    for (const query of ["", "?token=", "?token=wrong", "?ticket=", `${search}x`])
      expect(await status(query)).toBe(401);
    for (const Host of [`example.com:${port}`, "127.0.0.1:1"]) expect(await status(search, { Host })).toBe(403);
    for (const Origin of ["https://example.com", "null", "http://127.0.0.1:1"])
      expect(await status(search, { Origin })).toBe(403);
  }
});

test("it listens on loopback alone, and its page may load nothing from elsewhere", async () => {
  const { url, origin } = await startUi(scratchProject());
  const port = Number(new URL(origin).port).toString(16).toUpperCase().padStart(4, "0");
  const listening = ["tcp", "tcp6"].flatMap(
    (table) =>
      fs.readFileSync(`/proc/net/${table}`, "utf8").match(new RegExp(`\\w+:${port}(?= 0+:0000 0A)`, "g")) ?? [],
  );
  expect(listening).toEqual([`0100007F:${port}`]);
  const policy = (await fetch(url)).headers.get("content-security-policy");
  expect(policy).toMatch(/^default-src 'none'; script-src 'self'; style-src 'self';.*frame-ancestors 'none'/);
  expect(policy).not.toMatch(/unsafe|\*|http/);
});

test("the browser is started with a ticket that works once, and never with the token", async () => {
  const project = scratchProject();
  const opened = path.join(project.home, "opened");
  fs.writeFileSync(path.join(project.bin, "xdg-open"), `#!/bin/sh\necho "$1" > ${opened}\n`, { mode: 0o755 });
  const { url, search } = await startUi(project, []);
  const address = await vi.waitFor(() => /^http.*(?=\n)/.exec(project.read(opened))[0], 30_000);
  expect(address).not.toContain(new URL(url).searchParams.get("token"));
  expect((await fetch(address, { redirect: "manual" })).headers.get("location")).toBe(`/${search}`);
  expect((await fetch(address)).status).toBe(401);
});

test("with no browser to open it still serves, and a port in use is named", async () => {
  const project = scratchProject();
  const { call, origin } = await startUi(project, []);
  expect(await call("list")).toMatchObject({ total: 0 });
  const second = await project.moot("ui", "--no-open", "--port", new URL(origin).port);
  expect(second).toMatchObject({ code: 1, out: "", err: expect.stringMatching(/Port \d+ is in use/) });
  expect(await call("list")).toMatchObject({ total: 0 });
});

test("a request can give no command, address, key or definition, and reads nothing outside the project", async () => {
  const project = await projectWithProvider({ "survey.yml": SURVEY, ".git/config": "secret" });
  project.write("../outside.yml", SURVEY);
  fs.symlinkSync("../outside.yml", path.join(project.dir, "link.yml"));
  const other = await startServer(() => expect.unreachable());
  const ui = await startUi(project);
  const council = { topic: "Ship?", rounds: 1, agents: ["product-manager", "principal-engineer"] };
  const inputs = [
    ...[{ command: "touch ran" }, { baseUrl: other.url }, { apiKeyEnv: "HOME" }, { yes: true }, { readRepo: true }].map(
      (more) => ({ survey: "survey.yml", ...more }),
    ),
    { definition: "survey.yml" },
    ...["../outside.yml", "link.yml", path.join(project.dir, "../outside.yml")].map((survey) => ({ survey })),
    ...["../outside.yml", ".git/config"].map((doc) => ({ ...council, doc: [doc] })),
  ];
  for (const input of inputs) {
    expect(await ui.call("forecast", { task: "run", input })).toMatchObject({ error: { code: "invalid-input" } });
    const { id } = await ui.call("start", { task: "run", input });
    expect((await ended(ui, id)).ended.failure).toMatch(/does not take|outside the project/);
  }
  for (const name of ["fanout", "constructor", "__proto__"]) expect((await ui.call(name)).error.code).toBe("not-found");
  expect((await ui.call("start", { task: "fanout", input: {} })).error.code).toBe("invalid-input");
  expect([project.provider.requests, project.exists("ran"), project.exists(".moot/runs")]).toEqual([[], false, false]);
});

test("a key reaches its provider and never the page, even when the provider repeats it", async () => {
  const key = "sk-test-4f9a8b7c6d5e4f3a2b1c";
  const refusal = { status: 401, body: { error: { message: `Incorrect key: ${key}` } } };
  const project = await projectWithProvider({ "survey.yml": SURVEY }, () => refusal);
  const mock = { backend: "openai", baseUrl: project.provider.url, model: "mock", apiKeyEnv: "MOCK_KEY" };
  project.write(`${project.home}/.moot/config.yml`, { backend: "mock", endpoints: { mock } });
  project.env.MOCK_KEY = key;
  const ui = await startUi(project);
  const request = { task: "run", input: { survey: "survey.yml" } };
  const work = await ended(ui, (await ui.call("start", request)).id);
  const inspected = await ui.call("inspect", { run: work.run });
  expect(project.provider.requests[0].headers.authorization).toContain(key);
  expect(inspected.pause).toContain("Incorrect key");
  const seen = [work, inspected, await ui.call("doctor"), await ui.call("forecast", request), await ui.call("list")];
  expect(JSON.stringify(seen)).not.toContain(key);
});

test("stopping the server pauses its run, and the command line finishes it", async () => {
  const project = await projectWithProvider({ "survey.yml": SURVEY }, (_, { index }) =>
    index >= 4 && index < 12 ? never() : undefined,
  );
  const ui = await startUi(project);
  await ui.call("start", { task: "run", input: { survey: "survey.yml" } });
  await waitForRequests(project.provider, 12);
  await vi.waitFor(async () => expect((await ui.call("inspect", { run: "latest" })).valid).toBe(4), 30_000);
  ui.child.kill("SIGINT");
  expect((await ui.done).code).toBe(0);
  expect(await project.json("inspect", "latest")).toMatchObject({ state: "unfinished", valid: 4 });
  expect(await project.json("resume", "latest")).toMatchObject({ status: "complete", valid: 12 });
  expect(project.provider.requests).toHaveLength(20);
});
