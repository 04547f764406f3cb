import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { base64, jpeg, picturesIn, png, pngChunk } from "../support/pictures.ts";
import { MOCK_URL, PROGRAMS } from "./support/agent-clis.ts";
import { agentProject } from "./support/agent-project.ts";

const FILES = { "a.png": png(), "b.jpg": jpeg() };
const LISTS = { keyPoints: [], objections: [], risks: [], openQuestions: [], changesFromPriorRound: [] };
const NOTES = { stance: "Fine", recommendation: "Fine", confidence: "low", ...LISTS };
const council = (...docs) =>
  ["run", 1, "Which?", "--agents", "product-manager,product-engineer", docs.map((doc) => ["--doc", doc])].flat(2);

async function setUp(program, input = ["text", "image"]) {
  const project = await agentProject(FILES, program);
  const options = { baseURL: `${MOCK_URL}/v1`, apiKey: "dummy" };
  const models = { small: { modalities: { input, output: ["text"] } } };
  const settings = { model: "mock/small", provider: { mock: { npm: "@ai-sdk/openai-compatible", options, models } } };
  project.write(path.join(project.home, ".config/opencode/opencode.json"), settings);
  return project;
}

const sentTo = ({ requests }) => requests.map(({ body }) => picturesIn(body));

describe.each(PROGRAMS)("%s", (program, backend) => {
  test("passes on each picture unchanged and in order, and one at the limits scaled down", async () => {
    const { mock, write, moot, env } = await setUp(program);
    mock.answer = NOTES;
    expect((await moot(council("a.png", "b.jpg"), "--backend", backend, "--yes")).code).toBe(0);
    expect(new Set(sentTo(mock).map(String))).toEqual(new Set([`${base64(png())},${base64(jpeg())}`]));
    mock.requests.length = 0;
    write("large.png", png({ width: 8000, height: 900, pixels: randomBytes }));
    await moot(council("large.png"), "--backend", backend, "--yes");
    expect(new Set(sentTo(mock).map(({ length }) => length))).toEqual(new Set([1]));
    expect(fs.readdirSync(env.TMPDIR, { recursive: true }).filter((name) => /\.(png|jpe?g)$/.test(name))).toEqual([]);
  });

  test.each(["this model does not support image input", "Could not process image"])(
    "pauses when its server says: %s",
    async (message) => {
      const { mock, json } = await setUp(program);
      mock.play = ({ body }) =>
        picturesIn(body)[0] && { status: 400, error: { type: "invalid_request_error", message } };
      const result = await json(...council("a.png"), "--backend", backend, "--yes");
      expect(result).toMatchObject({ status: "paused", valid: 0, reason: expect.stringContaining("picture") });
    },
  );
});

test.each(["opencode1", "opencode2"])("%s is not asked with a model that it lists as text only", async (program) => {
  const { mock, json } = await setUp(program, ["text"]);
  const result = await json(...council("a.png"), "--backend", "opencode", "--yes");
  expect([result.status, mock.requests]).toEqual(["paused", []]);
  expect(result.reason).toContain("mock/small");
});

test("codex gives no answer for a JPEG whose tables are damaged", async () => {
  const { write, json } = await setUp("codex");
  const table = jpeg().indexOf("ffc4", "hex");
  write("b.jpg", jpeg().fill(0xee, table + 4, table + 20));
  const result = await json(...council("b.jpg"), "--backend", "codex", "--yes");
  expect(result).toMatchObject({ status: "paused", valid: 0, reason: expect.stringContaining("picture") });
});

test("claude gives no answer for a picture that it cannot decode", async () => {
  const { calls } = await setUp("claude");
  const data = base64(png({ width: 3000, height: 3000, chunks: [pngChunk("IDAT", "junk")] }));
  const brief = { shared: "", own: "Look.", pictures: [{ mediaType: "image/png", data }] };
  expect((await calls({ backend: "claude" }, { brief })).outcomes).toMatchObject([{ fault: { kind: "fatal" } }]);
});
