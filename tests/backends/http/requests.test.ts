import Anthropic from "@anthropic-ai/sdk";
import { expect, test } from "vitest";
import { startProvider } from "../../support/provider.ts";
import { ask, call, open, schema } from "./support.ts";

async function sent(backend, model, changes) {
  const provider = await startProvider();
  await ask({ backend, model, baseUrl: provider.url }, {}, changes);
  return provider.requests[0];
}

test.each(["openai", "anthropic", "openrouter", "google", "ollama"])("%s answers a call", async (backend) => {
  const usage = { input: 900, output: 30, cacheRead: 700, cacheWrite: 100 };
  const provider = await startProvider(() => ({ usage }));
  const outcome = await ask({ backend, baseUrl: provider.url, model: "m" });
  expect(outcome).toMatchObject({ model: "m", usage });
  expect(JSON.parse(outcome.text)).toMatchObject({ buy: true, score: 1, plan: "free" });
  expect(provider.requests).toMatchObject([{ system: call.brief.shared, user: call.brief.own }]);
  expect(provider.requests[0].body).not.toHaveProperty("temperature");
});

test("Anthropic gets no bounds, a scale as an enum, and the cache marker on the shared part alone", async () => {
  const { body, schema } = await sent("anthropic");
  expect(JSON.stringify(schema)).not.toMatch(/minimum|maximum|Length|maxItems/);
  expect(schema.properties.score).toEqual({ type: "integer", enum: [1, 2, 3, 4, 5] });
  expect(schema.properties.plan).toEqual({ anyOf: [{ type: "string", enum: ["free", "pro"] }, { type: "null" }] });
  expect(body.system).toEqual([{ type: "text", text: call.brief.shared, cache_control: { type: "ephemeral" } }]);
  expect(body).toMatchObject({ model: "claude-haiku-5-5", max_tokens: 4000, messages: [{ content: call.brief.own }] });
});

test.each([
  ["claude-haiku-5-5", { type: "disabled" }, undefined],
  ["claude-sonnet-5-5", undefined, "low"],
  ["claude-haiku-4-5", undefined, undefined],
])("%s thinks as little as it allows", async (model, thinking, effort) => {
  const { body } = await sent("anthropic", model);
  expect([body.thinking, body.output_config?.effort]).toEqual([thinking, effort]);
});

test("a schema with more optional fields than Anthropic takes is left to the brief", async () => {
  const properties = Object.fromEntries(Array.from({ length: 17 }, (_, i) => [`f${i}`, { type: ["string", "null"] }]));
  expect((await sent("anthropic", undefined, { schema: { ...schema, properties } })).schema).toBeUndefined();
});

test("an empty shared part is not sent", async () => {
  const brief = { shared: "", own: "Hello" };
  expect((await sent("anthropic", undefined, { brief })).body).not.toHaveProperty("system");
  expect((await sent("openai", undefined, { brief })).body.messages).toEqual([{ role: "user", content: "Hello" }]);
});

test("a current OpenAI model gets explicit caching, numeric bounds and no string lengths", async () => {
  const { body, schema } = await sent("openai", "gpt-6-luna");
  expect(body).toMatchObject({ max_completion_tokens: 4000, reasoning_effort: "none" });
  expect(body).not.toHaveProperty("max_tokens");
  expect(body.prompt_cache_options).toEqual({ mode: "explicit" });
  expect(body.messages[0].content[0].prompt_cache_breakpoint).toEqual({ mode: "explicit" });
  expect(schema.properties.price).toEqual({ type: "number", minimum: 0, maximum: 99 });
  expect(schema.properties.reason).toEqual({ type: "string" });
});

test("an earlier OpenAI model gets no field that it refuses", async () => {
  expect(JSON.stringify((await sent("openai", "gpt-4.1")).body)).not.toMatch(/prompt_cache|reasoning_effort/);
});

test("an unknown server gets plain Chat Completions, without a key or a model", async () => {
  const { body, headers, schema } = await sent("openai");
  expect(Object.keys(body)).toEqual(["messages", "response_format", "max_tokens", "stream"]);
  expect(headers).not.toHaveProperty("authorization");
  expect(schema.properties.reason.maxLength).toBe(200);
  expect(schema.properties.tags.items).toEqual({ type: "string" });
});

test("OpenRouter gets one session for the run, and Anthropic's marker for Anthropic's models", async () => {
  const { body } = await sent("openrouter", "anthropic/claude-haiku-5.5");
  expect(body).toMatchObject({ session_id: "run-1", provider: { require_parameters: true } });
  expect(body.messages[0].content[0].cache_control).toEqual({ type: "ephemeral" });
  expect((await sent("openrouter", "qwen/qwen3")).body.messages[0].content).toBe(call.brief.shared);
});

test("a backend says how it is billed and what it caches", async () => {
  const env = { ANTHROPIC_API_KEY: "k", OPENAI_API_KEY: "k" };
  expect(await open({ backend: "anthropic" }, env)).toMatchObject({
    billing: "tokens",
    cacheMinTokens: 512,
    bounded: true,
  });
  expect(await open({ backend: "anthropic", model: "claude-haiku-4-5" }, env)).toMatchObject({ cacheMinTokens: 4096 });
  expect(await open({ backend: "openai" }, env)).toMatchObject({ model: "gpt-6-luna", cacheMinTokens: 1024 });
  expect(await open({ backend: "ollama", model: "m" })).toMatchObject({ billing: "free" });
  expect((await open({ backend: "openai", baseUrl: "http://127.0.0.1:1" }, env)).billing).toBeUndefined();
});

test("calls share connections", async () => {
  const provider = await startProvider();
  let connections = 0;
  provider.server.on("connection", () => connections++);
  const backend = await open({ backend: "openai", baseUrl: provider.url });
  for (let i = 0; i < 5; i++) await backend.call(call, new AbortController().signal);
  expect([provider.requests.length, connections]).toEqual([5, 1]);
});

test.each(["openai", "anthropic"])("%s says that it wants no stream", async (backend) => {
  expect((await sent(backend)).body.stream).toBe(false);
});

test("Google's default is a Flash-Lite model, whose free tier covers a panel", async () => {
  expect((await open({ backend: "google" }, { GEMINI_API_KEY: "k" })).model).toMatch(/-flash-lite$/);
});

test("a call to Anthropic names the same version of its API as its own SDK does", async () => {
  const { url, requests } = await startProvider();
  await ask({ backend: "anthropic", baseUrl: url, model: "mock" });
  const sdk = new Anthropic({ baseURL: url.replace(/\/v1$/, ""), apiKey: "unused", authToken: null });
  await sdk.post("/v1/messages", { body: requests[0].body });
  const [own, theirs] = requests.map(({ headers }) => headers["anthropic-version"]);
  expect(own).toMatch(/^\d{4}-/);
  expect(own).toBe(theirs);
});
