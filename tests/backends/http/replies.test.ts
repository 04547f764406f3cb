import { once } from "node:events";
import { createServer } from "node:http";
import zlib from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { scratchProject } from "../../support/project.ts";
import { startProvider, startServer } from "../../support/provider.ts";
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
    [503, { message: "Loading model" }, "throttled", /Loading/],
    [503, { status: "UNAVAILABLE", message: "High demand" }, "throttled", /High demand/],
    [500, { message: "The engine is overloaded" }, "throttled", /overloaded/],
    [402, { message: "Wait", metadata: { reason: "in_flight_budget_exhausted" } }, "throttled", /Wait/],
    [400, { message: "Grammar compilation rate limit exceeded" }, "throttled", /Grammar/],
    [400, { message: "Bad JSON", failed_generation: "My API key hit a rate limit" }, "passing", /Bad JSON/],
    [400, { message: "anthropic-workspace-id is required with this API key" }, "fatal", /id of its workspace/],
    [401, { message: "No" }, "fatal", /Put a key in \w+_API_KEY/],
    [403, { message: "No" }, "fatal", /key/],
    [403, { message: "Input was flagged" }, "failed", /filter/],
    [400, { message: "Content Exists Risk" }, "failed", /filter/],
    [400, { code: "data_inspection_failed" }, "failed", /filter/],
    [400, { message: "The model will not discuss this" }, "failed", /what this brief holds/],
    [422, { message: "Sensitive words" }, "failed", /what this brief holds/],
    [451, { message: "Blocked" }, "failed", /what this brief holds/],
    [400, { message: "Model Not Exist" }, "fatal", /Check the model name "m"/],
    [400, { message: "Required", param: "model", code: null }, "fatal", /Check the model name "m"/],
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

  test("a 402 that says when to come back is throttling", async () => {
    const { fault } = await outcomeOf(backend, { status: 402, headers: { "retry-after": "3" } });
    expect(fault).toMatchObject({ kind: "throttled", retryAfterMs: 3000 });
  });

  test.each(["error", "error_finish", "network_error", "abort", "insufficient_system_resource"])(
    "a reply that ends on %s is a passing fault, and billed",
    async (finish) => {
      const outcome = await outcomeOf(backend, { text: '{"note": "Too busy"}', finish });
      const fault = { kind: "passing", message: expect.stringContaining("Too busy") };
      expect(outcome).toMatchObject({ fault, usage: { input: 100 } });
    },
  );

  test.each(["eos", "eos_token", "COMPLETE"])("a reply that ends on %s counts", async (finish) => {
    expect(await outcomeOf(backend, { text: "{}", finish, usage: null })).toEqual({ text: "{}", model: "m" });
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

async function compressedOutcome(status, encoding, bytes) {
  const server = createServer((_request, response) =>
    response.writeHead(status, { "content-encoding": encoding }).end(bytes),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return ask({ backend: "openai", baseUrl: `http://127.0.0.1:${server.address().port}` });
}

test.each([
  ["gzip", zlib.gzipSync],
  ["deflate", zlib.deflateSync],
  ["br", zlib.brotliCompressSync],
])("a reply and an error in %s are read", async (encoding, compress) => {
  const reply = compress(JSON.stringify({ choices: [{ message: { content: "café" } }] }));
  expect(await compressedOutcome(200, encoding, reply)).toEqual({ text: "café" });
  const error = compress(JSON.stringify({ error: { type: "insufficient_quota" } }));
  expect((await compressedOutcome(429, encoding, error)).fault.kind).toBe("fatal");
});

test("an error whose body cannot be decompressed keeps its status", async () => {
  expect((await compressedOutcome(429, "gzip", "")).fault.kind).toBe("throttled");
});

test("the limit on a reply's size holds after decompression", async () => {
  const { fault } = await compressedOutcome(200, "gzip", zlib.gzipSync(Buffer.alloc(20 * 2 ** 20)));
  expect(fault.message).toContain("longer than 16 MB");
});

test("a stream that was not asked for is joined, unless it broke off", async () => {
  const events = [
    { choices: [{ delta: { content: '{"buy":' } }] },
    { choices: [{ delta: { content: "true}" } }] },
    { choices: [{ delta: {}, finish_reason: "stop" }] },
    { choices: [], usage: { prompt_tokens: 9, completion_tokens: 4 } },
  ].map((chunk) => `data: ${JSON.stringify(chunk)}\r\n\r\n`);
  const whole = await outcomeOf("openai", { status: 200, body: `: waiting\n\n${events.join("")}data: [DONE]\n\n` });
  expect(whole).toEqual({ text: '{"buy":true}', usage: { input: 9, output: 4 } });
  expect((await outcomeOf("openai", { status: 200, body: events[0] })).fault.kind).toBe("passing");
});

test.each([
  [{ content: "", reasoning_content: '{"buy": true}' }, '{"buy": true}'],
  [{ content: null, reasoning: '{"buy": true}' }, '{"buy": true}'],
  [{ content: "", reasoning_content: 'Perhaps {"buy": true}, but no.' }, ""],
  [{ content: "I pass.", reasoning_content: '{"buy": true}' }, "I pass."],
  [
    {
      content: [
        { type: "reasoning", text: '{"buy": true}' },
        { type: "text", text: "I pass." },
      ],
    },
    "I pass.",
  ],
])("reasoning is the reply only where it is one object and there is no other: %j", async (message, text) => {
  const body = { choices: [{ finish_reason: "stop", message }] };
  expect(await outcomeOf("openai", { status: 200, body })).toEqual({ text });
});

test.each([
  [{ cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: 2 } }, 2.25],
  [{ cost: 2, is_byok: false, cost_details: { upstream_inference_cost: 2 } }, 2],
  [{ cost: 0, is_byok: true }, undefined],
])("OpenRouter's usage %j costs %s", async (usage, costUsd) => {
  const body = { choices: [{ message: { content: "{}" } }], usage };
  expect((await outcomeOf("openrouter", { status: 200, body })).costUsd).toBe(costUsd);
});

test.each([
  ["anthropic", { content: [], stop_reason: "refusal", stop_details: { category: "cyber" } }, "cyber"],
  [
    "openai",
    {
      choices: [
        { finish_reason: "content_filter", content_filter_results: { hate: {}, violence: { filtered: true } } },
      ],
    },
    "violence",
  ],
])("the category of a refusal by %s is printed", async (backend, body, category) => {
  const { url } = await startProvider(() => ({ status: 200, body }));
  const project = scratchProject({ "pitch.md": "A kettle that sings." });
  const study = ["--preset", "buyer-panel", "--context", "pitch=pitch.md", "--n", 1];
  const { out, err } = await project.moot("run", study, "--backend", backend, "--base-url", url);
  expect(out + err).toContain(`category: ${category}`);
});
