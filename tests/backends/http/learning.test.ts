import { describe, expect, test } from "vitest";
import { scratchProject } from "../../support/project.ts";
import { example, startProvider, startServer } from "../../support/provider.ts";
import { ask, call, open } from "./support.ts";

// The refusals follow the wording that each server's source or users report. None was captured here.

const refusal = (message, status = 400) => ({ status, body: { error: { message } } });
const limitOf = (body) => body.max_tokens ?? body.max_completion_tokens;

/** A backend on a server that answers unless `objection(body, request)` gives a refusal. */
async function strictServer(objection, target = {}) {
  const refused = [];
  const { url, requests } = await startProvider((request) => {
    const reply = objection(request.body, request);
    if (reply) refused.push(request);
    return reply || { text: "{}" };
  });
  const backend = await open({ backend: "openai", model: "m", ...target, baseUrl: url });
  const send = (changes) => backend.call({ ...call, ...changes }, new AbortController().signal);
  return { send, refused, requests, last: () => requests.at(-1).body };
}

const hasSchema = (body) => body.response_format?.type === "json_schema";

test.each([
  ["DeepSeek", refusal("This response_format type is unavailable now")],
  ["Groq", refusal("'response_format.type' : value is not one of the allowed values ['text','json_object']")],
  ["Azure", refusal("response_format value as json_schema is enabled only for api versions 2024-08-01-preview")],
  ["a pydantic server", { status: 422, body: { detail: [{ loc: ["body", "response_format", "type"], input: "x" }] } }],
  ["a relay", { status: 200, body: { error: { code: 400, message: "Structured outputs are not supported" } } }],
  ["a server that gives no reason", refusal("Bad request")],
])("%s is asked for plain JSON once it has refused the schema", async (_name, reply) => {
  const { send, refused, last } = await strictServer((body) => hasSchema(body) && reply);
  for (let i = 0; i < 3; i++) expect(await send()).toHaveProperty("text");
  expect(refused).toHaveLength(1);
  expect(last().response_format).toEqual({ type: "json_object" });
});

const FIELDS = [
  ["openai", "m", "response_format", refusal("JSON mode is not enabled for this model")],
  ["openrouter", "m", "response_format", refusal("No endpoints found that can handle the requested parameters.", 404)],
  ["anthropic", "m", "output_config", refusal("output_config: Extra inputs are not permitted")],
  ["anthropic", "m", "cache_control", refusal("system.0.cache_control: Extra inputs are not permitted")],
  ["anthropic", "claude-haiku-5-5", "thinking", refusal("thinking.type: disabled is not supported")],
  ["openai", "m", "max_tokens", refusal("'max_tokens' is not supported. Use 'max_completion_tokens' instead.")],
  ["openai", "gpt-4o", "max_completion_tokens", refusal("Unrecognized request argument: max_completion_tokens")],
  ["openai", "gpt-6-luna", "reasoning_effort", refusal("Unrecognized request argument: reasoning_effort")],
  ["openai", "gpt-6-luna", "prompt_cache", refusal("Unknown parameter: 'prompt_cache_options'.")],
  ["openai", "m", "maxLength", refusal("Unsupported JSON schema fields: {'maxLength'}")],
  ["openai", "m", "system", refusal("System role not supported", 500)],
  ["google", "gemma-3-27b-it", "system", refusal("Developer instruction is not enabled for this model")],
];

test.each(FIELDS)("%s:%s does without %s once it is refused", async (backend, model, field, reply) => {
  const { send, requests, last } = await strictServer((body) => JSON.stringify(body).includes(`"${field}`) && reply, {
    backend,
    model,
  });
  expect(await send()).toHaveProperty("text");
  const before = requests.length;
  expect(await send()).toHaveProperty("text");
  expect(requests).toHaveLength(before + 1);
  expect(limitOf(last())).toBe(call.maxOutputTokens);
  expect(JSON.stringify(last())).toContain(call.brief.shared);
  expect(requests.at(-1).schema !== undefined).toBe(!["response_format", "output_config"].includes(field));
});

describe.each([
  [
    "older vLLM",
    (input, output) =>
      refusal(
        `This model's maximum context length is 4096 tokens. However, you requested ${input + output} tokens (${input} in the messages, ${output} in the completion).`,
      ),
  ],
  [
    "vLLM",
    (input, output) =>
      refusal(
        `'max_tokens' or 'max_completion_tokens' is too large: ${output}. This model's maximum context length is 4096 tokens and your request has ${input} input tokens.`,
      ),
  ],
  [
    "newer vLLM, which stops counting",
    (_input, output) =>
      refusal(
        `This model's maximum context length is 4096 tokens. However, you requested ${output} output tokens and your prompt contains at least ${4097 - output} input tokens.`,
      ),
  ],
  [
    "Together",
    (input, output) =>
      refusal(
        `\`inputs\` tokens + \`max_new_tokens\` must be <= 4096. Given: ${input} \`inputs\` tokens and ${output} \`max_new_tokens\``,
        422,
      ),
  ],
  [
    "Groq",
    (input, output) =>
      refusal(`Request too large on tokens per minute (TPM): Limit 4096, Requested ${input + output}`, 413),
  ],
  [
    "Anthropic",
    (input, output) => refusal(`input length and \`max_tokens\` exceed context limit: ${input} + ${output} > 4096`),
  ],
])("the window of %s", (_name, refuse) => {
  const tokensIn = ({ user }) => Math.ceil(user.length / 3.8);
  const brief = (length) => ({ brief: { shared: "", own: "x".repeat(length) } });
  const start = () =>
    strictServer(
      (body, request) => tokensIn(request) + limitOf(body) > 4096 && refuse(tokensIn(request), limitOf(body)),
    );

  test("is learned once, and leaves each brief most of its room", async () => {
    const { send, refused, last } = await start();
    for (const length of [2000, 2100, 8000, 1000]) {
      expect(await send(brief(length))).toHaveProperty("text");
      expect(limitOf(last())).toBeGreaterThan(0.75 * (4096 - length / 3.8));
    }
    expect(refused).toHaveLength(1);
  });

  test("fails a brief that cannot fit, and holds that against no other", async () => {
    const { send, last } = await start();
    expect((await send(brief(20_000))).fault).toEqual({ kind: "failed", message: expect.stringContaining("too long") });
    await send(brief(100));
    expect(limitOf(last())).toBe(call.maxOutputTokens);
  });
});

test.each([
  ["Invalid max_tokens value, the valid range of max_tokens is [1, 3000]", 3000],
  ["`max_tokens` must be less than or equal to `3,000`, which is less than the `context_window`", 3000],
  ["max_tokens is too large: 4000. This model supports at most 3000 completion tokens.", 3000],
  ["max_tokens: 4000 > 3000, which is the maximum allowed number of output tokens", 3000],
  ["Requests with max_tokens above the limit must stream", 2000],
])("the highest output limit is learned from %j", async (message, limit) => {
  const { send, refused, last } = await strictServer((body) => limitOf(body) > 3000 && refusal(message));
  await send();
  await send({ brief: { shared: "", own: "x".repeat(50_000) } });
  expect([limitOf(last()), refused.length]).toEqual([limit, 1]);
});

test("calls in flight together learn the same, and none gives up more than it must", async () => {
  const { send, refused, requests } = await strictServer((body) => {
    if (body.max_tokens) return refusal("Unsupported parameter: 'max_tokens'");
    if (hasSchema(body)) return refusal("json_schema is not available");
    return limitOf(body) > 3000 && refusal("max_completion_tokens is too large");
  });
  const wave = () => Promise.all(Array.from({ length: 20 }, () => send()));
  await wave();
  const learning = refused.length;
  await wave();
  expect(refused).toHaveLength(learning);
  const answered = requests.filter((request) => !refused.includes(request)).map(({ body }) => body);
  expect(answered).toMatchObject(
    Array(40).fill({ max_completion_tokens: 2000, response_format: { type: "json_object" } }),
  );
});

test("a guess that brought no reply is forgotten", async () => {
  const { send, last } = await strictServer((_body, { user }) => user === "odd" && refusal("Bad request"));
  expect((await send({ brief: { shared: "", own: "odd" } })).fault.kind).toBe("failed");
  await send();
  expect(hasSchema(last())).toBe(true);
});

test("a brief that passes at the second try does not cost the others their schema", async () => {
  const { send, last } = await strictServer((body, { user }) => user === "odd" && hasSchema(body) && refusal("No"));
  await send();
  expect(await send({ brief: { shared: "", own: "odd" } })).toHaveProperty("text");
  await send();
  expect(hasSchema(last())).toBe(true);
});

test.each([
  [refusal("The model found a banned term, or one that does not exist"), "failed"],
  [refusal("Misguided content"), "failed"],
  [refusal("Unknown model", 404), "fatal"],
  [refusal("Your credit balance is too low"), "fatal"],
  [refusal("API key expired"), "fatal"],
])("once the server has answered, %j is %s", async (reply, kind) => {
  const { send } = await strictServer((_body, { user }) => user === "odd" && reply);
  await send();
  expect((await send({ brief: { shared: "", own: "odd" } })).fault.kind).toBe(kind);
});

describe("a panel that meets a 400 in unknown words", () => {
  async function runPanel(reply) {
    const { url } = await startProvider(reply);
    const project = scratchProject({ "pitch.md": "A kettle that sings." });
    const study = ["--preset", "buyer-panel", "--context", "pitch=pitch.md", "--n", 20, "--concurrency", 1];
    return (await project.moot("run", study, "--json", "--base-url", url)).json();
  }

  test("loses only the card concerned, even if that is the first", async () => {
    let first = "";
    const { tally } = await runPanel(({ user }) => {
      first ||= user;
      return user === first ? refusal("Not on this topic") : {};
    });
    expect(tally.units.valid).toBe(19);
  });

  test("pauses if no call is answered", async () => {
    expect((await runPanel(() => refusal("Not on this topic"))).status).toBe("paused");
  });
});

test.each([
  refusal("Wrong key for json_schema", 401),
  refusal("No such model"),
  refusal("Grammar compilation rate limit exceeded"),
  refusal("prompt is too long: 9000 tokens > 8192 maximum"),
  refusal("Credit covers fewer max_tokens", 402),
  refusal("Internal error", 500),
  { status: 400, body: { error: { message: "It does not match the schema", code: "json_validate_failed" } } },
])("%j is not asked again in another way", async (reply) => {
  const { send, requests } = await strictServer(() => reply);
  await send();
  expect(requests).toHaveLength(1);
});

test("Azure's address keeps its api-version, and one without it is told so", async () => {
  const seen = [];
  const { url } = await startServer((request) => {
    seen.push([request.url, request.headers["api-key"]]);
    return request.url.includes("?") ? { body: { choices: [{ message: { content: "{}" } }] } } : refusal("No", 404);
  });
  const path = "/openai/deployments/buyers/chat/completions";
  const target = { backend: "openai", apiKeyEnv: "AZURE_KEY", baseUrl: new URL(path, url).href };
  const env = { AZURE_KEY: "abc123" };
  expect(await ask({ ...target, baseUrl: `${target.baseUrl}?api-version=2024-10-21` }, env)).toHaveProperty("text");
  expect(seen).toEqual([[`${path}?api-version=2024-10-21`, "abc123"]]);
  expect((await ask(target, env)).fault.message).toContain("?api-version=");
});

test("a panel finishes on a server that takes no schema, and its refusals use up no repair", async () => {
  const answers = await startProvider();
  const project = scratchProject({ "pitch.md": "A kettle that sings." });
  const study = ["run", "--preset", "buyer-panel", "--context", "pitch=pitch.md", "--json", "--base-url"];
  await project.moot(study, answers.url, "--n", 1);
  const answer = example(answers.requests[0].schema);
  const { url, requests } = await startProvider(({ schema }) => (schema ? refusal("No response_format") : { answer }));
  const { status, tally } = (await project.moot(study, url, "--n", 20, "--concurrency", 4)).json();
  expect([status, tally.units.valid]).toEqual(["complete", 20]);
  expect(requests.length).toBeLessThanOrEqual(24);
});
