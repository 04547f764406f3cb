import { once } from "node:events";
import { describe, expect, test } from "vitest";
import { startProvider, startServer } from "../support/provider.ts";
import { ask, call, open } from "./support.ts";

async function outcomeOf(backend, reply) {
  return ask({ backend, model: "m", baseUrl: (await startProvider(() => reply)).url });
}

describe.each(["openai", "anthropic"])("%s", (backend) => {
  test.each([
    ["length", "truncated"],
    ["content_filter", "refused"],
  ])("a reply that ends on %s is named, and billed", async (finish, stop) => {
    expect(await outcomeOf(backend, { text: '{"buy": tr', finish })).toMatchObject({ stop, usage: { input: 100 } });
  });

  test.each([null, { input: 0, output: 0 }])("usage %j stays unknown", async (usage) => {
    expect(await outcomeOf(backend, { text: "{}", usage })).toEqual({ text: "{}", model: "m" });
  });

  const perDay = { details: [{ violations: [{ quotaId: "GenerateRequestsPerDayPerProject" }] }] };
  test.each([
    [429, { message: "Slow down" }, "throttled", /Slow down/],
    [529, { type: "overloaded_error" }, "throttled", /529/],
    [429, { type: "insufficient_quota" }, "fatal", /quota or credit is spent/],
    [429, { details: { error_code: "enforced_spend_limit_reached" } }, "fatal", /spent/],
    [429, perDay, "fatal", /spent/],
    [400, { message: "Your credit balance is too low" }, "fatal", /spent/],
    [402, { message: "Pay" }, "fatal", /spent/],
    [500, { message: "Oops" }, "passing", /Oops/],
    [503, { message: "Loading model" }, "passing", /Loading/],
    [401, { message: "No" }, "fatal", /Put a key in \w+_API_KEY/],
    [403, { message: "No" }, "fatal", /key/],
    [403, { message: "Input was flagged" }, "failed", /filter/],
    [404, { message: "Unknown model" }, "fatal", /Check the model name "m"/],
    [400, { message: "Unknown model" }, "fatal", /Check the model name "m"/],
    [400, { message: "response_format json_schema is unavailable" }, "fatal", /structured output/],
    [400, { type: "exceed_context_size_error" }, "failed", /brief is too long/],
    [400, { message: "prompt is too long: 250000 tokens" }, "failed", /brief is too long/],
    [200, { code: 429, message: "Upstream is busy" }, "throttled", /in place of a reply: Upstream is busy/],
    [200, { code: 402 }, "fatal", /spent/],
    [200, "The model crashed", "passing", /crashed/],
  ])("%i with %j is %s", async (status, error, kind, message) => {
    expect((await outcomeOf(backend, { status, body: { error } })).fault).toEqual({
      kind,
      message: expect.stringMatching(message),
    });
  });

  test.each(["<html>Sign in</html>", "", "null", "{}", "[]", "[null]"])(
    "HTTP 200 with %j is no reply",
    async (body) => {
      expect((await outcomeOf(backend, { status: 200, body })).fault.message).toMatch(/sent no model reply/);
    },
  );

  test.each([
    [{ "retry-after": "2" }, 2000],
    [{ "retry-after": "0.25" }, 250],
    [{ "retry-after": "2", "retry-after-ms": "1500" }, 1500],
    [{ "retry-after": "Sat, 02 Jan 2027 10:00:30 GMT", date: "Sat, 02 Jan 2027 10:00:00 GMT" }, 30_000],
    [{ "x-ratelimit-remaining-tokens": "0", "x-ratelimit-reset-tokens": "1m0.5s" }, 60_500],
    [{ "retry-after": "soon" }, undefined],
  ])("the wait in %j is read", async (headers, ms) => {
    expect((await outcomeOf(backend, { status: 429, headers })).fault.retryAfterMs).toBe(ms);
  });

  test("the SDK makes no retry of its own", async () => {
    const provider = await startProvider(() => ({ status: 500, headers: { "x-should-retry": "true" } }));
    await ask({ backend, baseUrl: provider.url });
    expect(provider.requests).toHaveLength(1);
  });

  test("a server that is down is named", async () => {
    const { url, server } = await startProvider();
    await once(server.close(), "close");
    const { fault } = await ask({ backend, baseUrl: url });
    expect(fault).toEqual({
      kind: "passing",
      message: expect.stringContaining(`No reply from ${new URL(url).origin}`),
    });
  });

  test("a connection that drops is a passing fault", async () => {
    const { url } = await startServer((request) => {
      request.socket.end('HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\n{"cho');
      return new Promise(() => {});
    });
    expect((await ask({ backend, baseUrl: url })).fault.kind).toBe("passing");
  });

  test("the signal ends a call that hangs", async () => {
    const controller = new AbortController();
    const { url } = await startProvider(() => new Promise(() => controller.abort()));
    const outcome = await (await open({ backend, baseUrl: url })).call(call, controller.signal);
    expect(outcome.fault.kind).toBe("timeout");
  });
});

test("Google's error in an array keeps its words and its wait", async () => {
  const body = [{ error: { message: "Quota exceeded", details: [{ retryDelay: "7s" }] } }];
  expect((await outcomeOf("google", { status: 429, body })).fault).toEqual({
    kind: "throttled",
    message: expect.stringContaining("Quota exceeded"),
    retryAfterMs: 7000,
  });
});

test("OpenAI's refusal field is a refusal", async () => {
  const body = { choices: [{ finish_reason: "stop", message: { content: null, refusal: "No." } }] };
  expect(await outcomeOf("openai", { status: 200, body })).toEqual({ text: "No.", stop: "refused" });
});

test("OpenRouter's cost is kept, and reasoning that only the total shows is output", async () => {
  const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 115, cost: 0.25 };
  const body = { choices: [{ message: { content: "{}" } }], usage };
  expect(await outcomeOf("openrouter", { status: 200, body })).toMatchObject({ costUsd: 0.25, usage: { output: 105 } });
});

test("Anthropic's thinking is not the reply, and a reply that broke the schema is dropped", async () => {
  const body = {
    content: [
      { type: "thinking", thinking: "Hm" },
      { type: "text", text: "{}" },
    ],
  };
  expect(await outcomeOf("anthropic", { status: 200, body })).toEqual({ text: "{}" });
  const broken = await outcomeOf("anthropic", { finish: "schema_enforcement_failed" });
  expect(broken).toMatchObject({ fault: { kind: "passing" }, usage: { input: 100 } });
});

test("a brief that Ollama cut is no answer, and one that only looks cut is", async () => {
  const { url } = await startProvider(({ user }) => ({
    usage: { input: user.length > 4096 ? 2050 : user.length, output: 9 },
  }));
  const asked = (length) =>
    ask({ backend: "ollama", model: "m", baseUrl: url }, {}, { brief: { shared: "", own: "x".repeat(length) } });
  expect((await asked(9000)).fault).toEqual({
    kind: "failed",
    message: expect.stringContaining("OLLAMA_CONTEXT_LENGTH"),
  });
  expect(await asked(2050)).toHaveProperty("text");
});
