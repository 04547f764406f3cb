import { expect, test } from "vitest";
import { pictureTokens } from "../../src/engine/picture-tokens.ts";
import { resume, run } from "../../src/index.ts";
import { base64, jpeg, picturesIn, png } from "../support/pictures.ts";
import { responseOf, startProvider, startServer } from "../support/provider.ts";
import { panelInput, panelProject, scripted } from "../support/study.ts";
import { startBatchProvider } from "./http/batch-provider.ts";

const LARGE = png({ width: 1920, height: 1080 });
const setUp = () => panelProject({ "a.png": png(), "b.jpg": jpeg(), "large.png": LARGE });
const shown = (file, n = 2) => ({ ...panelInput(n), context: [`pitch=${file}`] });
const variants = { ...panelInput(2), context: [], variant: ["pitch=a.png", "pitch=b.jpg", "pitch=pitch.md"] };
const EACH_VARIANT = ["", "", base64(jpeg()), base64(jpeg()), base64(png()), base64(png())];
const on = ({ url }, backend = "openai", model = "test-model") => ({
  backend: [backend],
  baseUrl: url,
  model: [model],
});
const sentIn = (requests) => requests.map(({ body }) => picturesIn(body).join()).sort();

test.each([
  ["anthropic", "claude-haiku-5-5", "cache_control", { source: { type: "base64", media_type: "image/png" } }],
  ["openai", "gpt-6-luna", "prompt_cache_breakpoint", { image_url: { detail: "high" } }],
  ["openrouter", "anthropic/claude-haiku-5.5", "cache_control", { type: "image_url" }],
])("%s gets each variant's picture, inside what is cached", async (backend, model, marker, part) => {
  const provider = await startProvider();
  const { status } = await run({ ...variants, ...on(provider, backend, model), yes: true }, setUp().context);
  expect([status, sentIn(provider.requests)]).toEqual(["complete", EACH_VARIANT]);
  const [first, second] = provider.requests.filter(({ body }) => picturesIn(body)[0] === base64(png()));
  const [a, b] = [first, second].map(({ body }) => body.messages.at(-1).content);
  expect(a).toMatchObject([part, { type: "text", [marker]: {} }, { text: expect.stringContaining("You are S") }]);
  expect(a.map((block) => marker in block)).toEqual([false, true, false]);
  expect([first.system, a.slice(0, 2)]).toEqual([second.system, b.slice(0, 2)]);
});

test.each(["anthropic", "openai"])("a batch for %s holds the pictures", async (backend) => {
  const provider = await startBatchProvider(backend);
  const { context } = setUp();
  await run({ ...variants, ...on(provider, backend), batch: true, yes: true }, context);
  provider.finish();
  expect((await resume({ run: "latest", yes: true }, context)).status).toBe("complete");
  expect(sentIn(provider.batches[0].calls)).toEqual(EACH_VARIANT);
});

test("a council sees its pictures in order, in every round", async () => {
  const provider = await startProvider();
  const council = { topic: "Which?", preset: "product-triad", rounds: 2, doc: ["b.jpg", "pitch.md", "a.png"] };
  await run({ ...council, ...on(provider), yes: true }, setUp().context);
  expect(new Set(sentIn(provider.requests))).toEqual(new Set([`${base64(jpeg())},${base64(png())}`]));
  expect(provider.requests.at(-1).system).toMatch(/b\.jpg\s+\(picture 1.*Fresh soup.*a\.png\s+\(picture 2/s);
});

test.each([true, false])("a backend that cannot see refuses before anything is done (dry run: %s)", async (dryRun) => {
  const { context, exists } = setUp();
  const backend = scripted();
  for (const flags of [{ backend: ["local"] }, { backend: ["rovo"] }, { backend: ["command"], command: "node" }])
    await expect(run({ ...shown("a.png"), ...flags, dryRun }, context)).rejects.toMatchObject({ code: "refused" });
  await expect(run({ ...shown("a.png"), dryRun }, { ...context, backend })).rejects.toMatchObject({ code: "refused" });
  expect([exists(".moot/runs"), backend.calls]).toEqual([false, []]);
});

test("a caller's backend that says it can see is given the picture", async () => {
  const backend = scripted(undefined, { pictures: true });
  await run(shown("b.jpg", 1), { ...setUp().context, backend });
  expect(backend.calls[0].brief.pictures).toMatchObject([{ mediaType: "image/jpeg", data: base64(jpeg()) }]);
});

test.each([
  [400, "Invalid content type. image_url is only supported by certain models."],
  [400, "test-model is not a multimodal model"],
  [404, "No endpoints found that support image input"],
  [500, "image input is not supported - hint: you may need to provide the mmproj"],
  [400, "messages[1].content must be a string"],
])("a server that answers %s, %s, pauses the run and is never asked without the picture", async (status, message) => {
  const blind = await startProvider(({ body }) => picturesIn(body)[0] && { status, body: { error: { message } } });
  const { context } = setUp();
  const paused = await run({ ...shown("a.png"), ...on(blind), yes: true }, context);
  expect(paused).toMatchObject({ status: "paused", valid: 0, reason: expect.stringContaining("takes no pictures") });
  expect(new Set(sentIn(blind.requests))).toEqual(new Set([base64(png())]));
  const seeing = await startProvider();
  expect((await resume({ run: "latest", ...on(seeing), yes: true }, context)).status).toBe("complete");
  expect(sentIn(seeing.requests)).toEqual([base64(png()), base64(png())]);
});

test("a server without a system role still gets the picture", async () => {
  const refusal = { status: 400, body: { error: { message: "System role not supported" } } };
  const provider = await startProvider(({ system }) => (system ? refusal : undefined));
  expect((await run({ ...shown("a.png", 1), ...on(provider), yes: true }, setUp().context)).status).toBe("complete");
  expect(sentIn(provider.requests)).toEqual([base64(png()), base64(png())]);
});

test.each([
  [["completion"], "paused", 0],
  [["completion", "vision"], "complete", 2],
])("Ollama is asked only if its model can see: %s", async (capabilities, status, asked) => {
  let calls = 0;
  const server = await startServer(({ url }) => {
    if (url === "/api/show") return { body: { capabilities } };
    calls += 1;
    return responseOf("openai", {}, { answer: { buys: true, reason: "Soup." } });
  });
  const result = await run({ ...shown("a.png"), ...on(server, "ollama") }, setUp().context);
  expect([result.status, calls]).toEqual([status, asked]);
});

test("an Ollama that is still starting does not get a picture for a model that cannot see", async () => {
  let isUp = false;
  const server = await startServer(({ url }) => {
    if (!isUp) {
      isUp = url !== "/api/show";
      return { status: 502, body: "Bad gateway" };
    }
    if (url === "/api/show") return { body: { capabilities: ["completion"] } };
    return responseOf("openai", {}, { answer: { buys: true, reason: "Soup." } });
  });
  const result = await run({ ...shown("a.png"), ...on(server, "ollama"), concurrency: 1 }, setUp().context);
  expect(result.status).toBe("paused");
});

// Worked examples of the vendors' formulas.
test.each([
  ["claude-haiku-5-5", 1000, 1000, 1296],
  ["sonnet", 3840, 2160, 4784],
  ["claude-opus-4-8", 4032, 3024, 4740],
  ["claude-sonnet-4-5", 4032, 3024, 1564],
  ["gpt-4o", 1024, 1024, 765],
  ["gpt-4o", 2048, 4096, 1105],
  ["gpt-4o-mini", 512, 512, 8500],
  ["gpt-6-luna", 1024, 1024, 1229],
  ["openai/gpt-5.5", 4000, 4000, 3000],
  ["gemini-2.5-flash", 960, 540, 1548],
  ["gemini-3.5-flash-lite", 960, 540, 1120],
])("%s takes a picture of %s by %s as %s tokens", (model, width, height, tokens) => {
  expect(pictureTokens([{ width, height }], model)).toEqual([tokens, tokens]);
});

test("the forecast and the cost cap count a picture's tokens", async () => {
  const provider = await startProvider();
  const { context } = setUp();
  const flags = { ...on(provider, "anthropic", "claude-haiku-5-5"), price: { input: 1000, output: 0 }, yes: true };
  const tokens = async (file) =>
    (await run({ ...shown(file), ...flags, dryRun: true }, context)).forecast[0].inputTokens;
  const [small, large] = [await tokens("a.png"), await tokens("large.png")];
  expect([large[0] - small[0], large[1] - small[1]]).toEqual([2 * (69 * 39 - 4), 2 * (69 * 39 - 4)]);
  expect((await run({ ...shown("large.png"), ...flags, maxCost: 2 }, context)).status).toBe("paused");
  expect(provider.requests).toEqual([]);
  expect((await run({ ...shown("a.png"), ...flags, maxCost: 2 }, context)).status).toBe("complete");
});
