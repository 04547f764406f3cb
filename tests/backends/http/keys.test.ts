import { once } from "node:events";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { http } from "../../../src/backends/http/adapter.ts";
import { scratchProject } from "../../support/project.ts";
import { startProvider } from "../../support/provider.ts";
import { around, ask, open } from "./support.ts";

const env = { OPENAI_API_KEY: "sk-openai\n", ANTHROPIC_API_KEY: "sk-anthropic", OTHER_KEY: "sk-other" };

test.each([
  [{ backend: "openai" }, "Bearer sk-openai"],
  [{ backend: "anthropic" }, "Bearer sk-anthropic"],
  [{ backend: "openai", apiKeyEnv: "OTHER_KEY" }, "Bearer sk-other"],
  [{ backend: "openai", apiKeyEnv: "" }, undefined],
  [{ backend: "openrouter" }, undefined],
  [{ backend: "ollama" }, undefined],
])("%j gets its own key or none", async (target, authorization) => {
  const provider = await startProvider();
  await ask({ ...target, baseUrl: provider.url }, env);
  expect(provider.requests[0].headers.authorization).toBe(authorization);
});

test.each(["openai", "anthropic"])("%s takes nothing from the process's environment", async (backend) => {
  onTestFinished(() => vi.unstubAllEnvs());
  for (const name of ["OPENAI_API_KEY", "OPENAI_ORG_ID", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"])
    vi.stubEnv(name, "stray");
  for (const name of ["OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"]) vi.stubEnv(name, "x-token: stray");
  const provider = await startProvider();
  await ask({ backend, baseUrl: provider.url });
  expect(JSON.stringify(provider.requests[0].headers)).not.toContain("stray");
});

test("a redirect is not followed", async () => {
  const elsewhere = await startProvider();
  const provider = await startProvider(() => ({
    status: 307,
    headers: { location: `${elsewhere.url}/chat/completions` },
  }));
  const { fault } = await ask({ backend: "openai", baseUrl: provider.url }, env);
  expect(fault).toEqual({ kind: "fatal", message: expect.stringContaining(elsewhere.url) });
  expect(elsewhere.requests).toEqual([]);
});

test.each([401, 500, 200])("a key that the server echoes with %i is hidden", async (status) => {
  const message = "Wrong key sk-openai, also known as sk-op*****nai";
  const provider = await startProvider(() => ({ status, body: { error: { message } } }));
  const { fault } = await ask({ backend: "openai", baseUrl: provider.url }, env);
  expect(fault.message).toContain("Wrong key [key], also known as [key]");
});

test.each([
  ["openai", "OPENAI_BASE_URL", ["", "/v1/", "/v1/chat/completions"]],
  ["anthropic", "ANTHROPIC_BASE_URL", ["", "/v1", "/v1/messages"]],
])("%s follows %s, however it is pasted", async (backend, variable, endings) => {
  const { origin } = new URL((await startProvider()).url);
  for (const ending of endings) expect(await ask({ backend }, { [variable]: origin + ending })).toHaveProperty("text");
});

test.each([
  [{ backend: "google" }, /Set GEMINI_API_KEY or GOOGLE_API_KEY/],
  [{ backend: "openai", baseUrl: "http://127.0.0.1:1", apiKeyEnv: "UNSET" }, /Set UNSET/],
  [{ backend: "openai", apiKeyEnv: "sk-secret" }, /never the key itself/],
  [{ backend: "openai", baseUrl: "localhost:8080" }, /must start with http/],
  [{ backend: "openai", baseUrl: "http://me:secret@127.0.0.1:1" }, /holds a password/],
  [{ backend: "openai", baseUrl: "http://127.0.0.1:1/v1?api-version=1&key=secret" }, /or a query/],
  [{ backend: "ollama" }, /--model; "ollama list"/],
])("%j is refused with its fix", async (target, message) => {
  const error = await open(target, env).catch((error) => error);
  expect(error).toMatchObject({ code: "backend", message: expect.stringMatching(message) });
  expect(error.message).not.toContain("secret");
});

test("a probe calls no model, and is ready only where something could run", async () => {
  const probe = (target, variables) => http.probe(target, around(variables));
  expect(await probe({ backend: "openai" })).toMatchObject({ ready: false, fix: "export OPENAI_API_KEY=YOUR_KEY" });
  expect(await probe({ backend: "openai" }, env)).toMatchObject({ ready: true });
  const { url: baseUrl, server, requests } = await startProvider();
  expect(await probe({ backend: "ollama", baseUrl })).toMatchObject({ ready: true });
  await once(server.close(), "close");
  expect(await probe({ backend: "ollama", baseUrl })).toMatchObject({ ready: false, fix: "ollama serve" });
  expect(requests).toEqual([]);
});

test("HTTPS_PROXY is asked for a tunnel, and never sees the key", async () => {
  const [proxy, provider] = [await startProvider(), await startProvider()];
  const tunnels = [];
  proxy.server.on("connect", ({ url, headers }, socket) => {
    tunnels.push([url, headers.authorization]);
    socket.end("HTTP/1.1 407 Login\r\ncontent-length: 0\r\n\r\n");
  });
  const project = scratchProject({ "pitch.md": "A kettle that sings." });
  Object.assign(project.env, env, { HTTPS_PROXY: new URL(proxy.url).origin });
  const study = ["--preset", "buyer-panel", "--context", "pitch=pitch.md", "--n", 1];
  const result = await project.moot("run", study, "--base-url", provider.url.replace("http", "https"), "--json");
  expect(tunnels).toEqual([[new URL(provider.url).host, undefined]]);
  expect(result.json().reason).toContain("The proxy wants a login");
});

test("a workspace's id is asked for by name, and goes only with Anthropic's own key", async () => {
  const refusal = { status: 400, body: { error: { message: "anthropic-workspace-id is required for this API key" } } };
  const { url: baseUrl } = await startProvider(({ headers }) =>
    headers["anthropic-workspace-id"] === "wrkspc_1" ? undefined : refusal,
  );
  const target = { backend: "anthropic", baseUrl };
  const withId = { ...env, ANTHROPIC_WORKSPACE_ID: "wrkspc_1" };
  expect((await ask(target, env)).fault.message).toContain("Set ANTHROPIC_WORKSPACE_ID");
  expect(await ask(target, withId)).toHaveProperty("text");
  expect((await ask({ ...target, apiKeyEnv: "OTHER_KEY" }, withId)).fault.message).toContain("headers:");
});

test("an endpoint's headers go to its own address alone, are never shown, and cannot come from a project", async () => {
  const own = await startProvider(() => ({ status: 401, body: { error: { message: "Unknown team-secret-1" } } }));
  const other = await startProvider();
  const project = scratchProject({ "pitch.md": "A kettle that sings." });
  const config = JSON.stringify({ endpoints: { lab: { baseUrl: own.url, headers: { "X-Team": "team-secret-1" } } } });
  const save = (folder) => project.write(path.join(folder, ".moot/config.yml"), config);
  const study = [
    "run",
    "--preset",
    "buyer-panel",
    "--context",
    "pitch=pitch.md",
    "--n",
    1,
    "--backend",
    "lab",
    "--json",
  ];
  save(project.home);
  expect((await project.moot(study)).json().reason).toContain("Unknown [key]");
  await project.moot(study, "--base-url", other.url);
  expect([own, other].map(({ requests }) => requests[0].headers["x-team"])).toEqual(["team-secret-1", undefined]);
  save(project.dir);
  expect((await project.moot(study)).json().error.code).toBe("invalid-input");
});

test("a probe offers no key as the fix for another cause", async () => {
  onTestFinished(() => vi.unstubAllEnvs());
  for (const name of ["https_proxy", "HTTPS_PROXY"]) vi.stubEnv(name, "socks5://127.0.0.1:1");
  for (const name of ["no_proxy", "NO_PROXY"]) vi.stubEnv(name, "");
  const readiness = await http.probe({ backend: "openai", baseUrl: "https://127.0.0.1:1" }, around());
  expect(readiness).toEqual({ ready: false, detail: expect.stringContaining("only an HTTP proxy") });
});
