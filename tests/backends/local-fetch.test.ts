import { createHash } from "node:crypto";
import fs from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { GGMLQuantizationType, gguf } from "@huggingface/gguf";
import { expect, onTestFinished, test } from "vitest";
import { local, provideModel } from "../../src/backends/local/adapter.ts";
import { cacheFolder } from "../../src/backends/local/cache.ts";
import { runtimeOf } from "../../src/backends/local/runtime.ts";
import { threadsBetween, threadsOf } from "../../src/backends/local/threads.ts";
import { scratchProject } from "../support/project.ts";

const weights = (label) => Buffer.from(`GGUF${label}`.padEnd(50_000, "."));

/** A hub with one repository, acme/tiny, and a machine whose runtime counts as installed. */
async function setUp(files, send = (response, bytes) => response.end(bytes)) {
  const requests = [];
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://hub");
    requests.push({ pathname, ...request.headers });
    const listing = Object.entries(files).map(([name, bytes]) => {
      const lfs = { oid: createHash("sha256").update(bytes).digest("hex") };
      return { type: "file", path: name, size: bytes.length, lfs };
    });
    if (pathname === "/api/models/acme/tiny/tree/main") return response.end(JSON.stringify(listing));
    const bytes = files[decodeURIComponent(pathname.replace("/acme/tiny/resolve/main/", ""))];
    if (!bytes) return response.writeHead(404).end();
    const from = Number(/\d+/.exec(request.headers.range ?? "0"));
    send(response.writeHead(from ? 206 : 200, { "content-length": bytes.length - from }), bytes.subarray(from));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  const project = scratchProject();
  const [questions, progress] = [[], []];
  const backendEnv = {
    ...project.context,
    env: { ...project.env, HF_ENDPOINT: `http://127.0.0.1:${server.address().port}/`, MOOT_LOCAL_GPU: "off" },
    consent: async (question) => void questions.push(question),
    notify: (_text, step) => progress.push(step),
  };
  fs.mkdirSync(runtimeOf(backendEnv).folder, { recursive: true });
  const models = path.join(cacheFolder(backendEnv), "models");
  return {
    project,
    backendEnv,
    requests,
    questions,
    progress,
    models,
    provide: (name, more) => provideModel(name, { ...backendEnv, ...more }),
    fetched: () => requests.flatMap(({ pathname }) => pathname.split("/resolve/main/").slice(1)),
  };
}

const QUANTS = {
  "mmproj-tiny-Q4_K_M.gguf": weights("projector"),
  "tiny-Q8_0.gguf": weights("eight"),
  "tiny-q4_k_m.gguf": weights("four"),
  "big/tiny-F16-00001-of-00002.gguf": weights("first"),
  "big/tiny-F16-00002-of-00002.gguf": weights("second"),
};

test.each([
  ["acme/tiny", "four", 1],
  ["hf:acme/tiny:q8_0", "eight", 1],
  ["acme/tiny/tiny-Q8_0.gguf", "eight", 1],
  ["https://huggingface.co/acme/tiny/blob/main/tiny-Q8_0.gguf?download=true", "eight", 1],
  ["acme/tiny:F16", "first", 2],
])("%s is fetched once, after one question", async (name, label, parts) => {
  const hub = await setUp(QUANTS);
  const file = await hub.provide(name);
  expect(fs.readFileSync(file).equals(weights(label))).toBe(true);
  expect(hub.fetched()).toHaveLength(parts);
  expect(hub.progress.at(-1)).toEqual({ done: 50_000 * parts, total: 50_000 * parts });
  hub.requests.length = 0;
  expect(await hub.provide(name)).toBe(file);
  expect([hub.requests.length, hub.questions.length]).toEqual([0, 1]);
});

test("one question states both sizes, and a no downloads nothing", async () => {
  const hub = await setUp({ "tiny.gguf": Buffer.alloc(3_000_000) });
  fs.rmSync(cacheFolder(hub.backendEnv), { recursive: true });
  const consent = (question) => Promise.reject(new Error(question));
  await expect(hub.provide("acme/tiny", { consent })).rejects.toThrow(/acme\/tiny \(3 MB.* and node-llama-cpp .*90 MB/);
  expect(hub.fetched()).toEqual([]);
  expect(fs.existsSync(cacheFolder(hub.backendEnv))).toBe(false);
});

test("a failed install of the runtime leaves nothing behind", async () => {
  const hub = await setUp({});
  const { folder } = runtimeOf(hub.backendEnv);
  fs.rmdirSync(folder);
  hub.project.write("own.gguf", weights("own"));
  const env = { ...hub.backendEnv.env, npm_config_registry: hub.backendEnv.env.HF_ENDPOINT };
  await expect(hub.provide("own.gguf", { env })).rejects.toThrow(/npm could not install.*404/s);
  expect(fs.readdirSync(path.dirname(folder))).toEqual([]);
});

test("a broken connection is taken up where it broke, with the user's token", async () => {
  const hub = await setUp(QUANTS, (response, bytes) =>
    bytes.length > 20_000
      ? response.write(bytes.subarray(0, 20_000), () => response.socket.end())
      : response.end(bytes),
  );
  const file = await hub.provide("acme/tiny", { env: { ...hub.backendEnv.env, HF_TOKEN: "hf_made_up" } });
  expect(fs.readFileSync(file).equals(weights("four"))).toBe(true);
  expect(hub.requests.at(-1)).toMatchObject({ range: expect.any(String), authorization: "Bearer hf_made_up" });
});

test("a damaged or stopped download is not kept", async () => {
  const damaged = await setUp(QUANTS, (response, bytes) => response.end(Buffer.alloc(bytes.length)));
  await expect(damaged.provide("acme/tiny")).rejects.toThrow("arrived damaged");
  const stalled = await setUp(QUANTS, (response, bytes) => response.write(bytes.subarray(0, 100)));
  const stop = new AbortController();
  await expect(stalled.provide("acme/tiny", { signal: stop.signal, notify: () => stop.abort() })).rejects.toThrow(
    /abort/,
  );
  expect([...fs.readdirSync(damaged.models), ...fs.readdirSync(stalled.models)]).toEqual([]);
});

test("downloads at once give one whole model, and clear away what a killed one left", async () => {
  const hub = await setUp(QUANTS);
  const left = path.join(hub.models, ".partial-99999999-x");
  fs.mkdirSync(left, { recursive: true });
  fs.utimesSync(left, 0, 0);
  const files = await Promise.all([1, 2, 3].map(() => hub.provide("acme/tiny")));
  for (const file of files) expect(fs.readFileSync(file).equals(weights("four"))).toBe(true);
  expect(fs.readdirSync(hub.models)).toEqual(["acme+tiny"]);
});

test.each([
  "../../outside",
  "acme/..",
  "acme/tiny/../../x.gguf",
  "acme/tiny:../x",
  "acme/%2e%2e",
  "https://models.invalid/acme/tiny",
  "https://huggingface.co.invalid/acme/tiny",
  "models/missing.gguf",
  "sonnet",
])("%s is refused without a request", async (name) => {
  const hub = await setUp(QUANTS);
  await expect(hub.provide(name)).rejects.toThrow("neither a file nor a Hugging Face name");
  expect(hub.requests).toEqual([]);
});

test("a wrong name says what there is", async () => {
  const hub = await setUp(QUANTS);
  await expect(hub.provide("acme/tiny:Q2_K")).rejects.toThrow(/no GGUF file for Q2_K.*tiny-Q8_0\.gguf/);
  await expect(hub.provide("acme/other")).rejects.toThrow(/does not offer it \(404\).*HF_TOKEN/);
});

test("a file may be anywhere, and must be GGUF", async () => {
  const { project, provide, questions } = await setUp({});
  const file = path.join(project.home, "my model.bin");
  project.write(file, weights("own"));
  project.write("notes.gguf", "text");
  for (const name of [file, "../home/my model.bin", "~/my model.bin"]) expect(await provide(name)).toBe(file);
  await expect(provide("notes.gguf")).rejects.toThrow("is not a GGUF file");
  expect(questions).toEqual([]);
});

test("a probe says what is missing without asking the hub", async () => {
  const { backendEnv, provide, requests } = await setUp(QUANTS);
  const probe = (model) => local.probe({ backend: "local", model }, backendEnv);
  expect(await probe("acme/tiny")).toMatchObject({
    ready: false,
    detail: expect.stringContaining("download acme/tiny"),
  });
  expect((await probe("missing.gguf")).ready).toBe(false);
  expect(requests).toEqual([]);
  await provide("acme/tiny");
  expect(await probe("acme/tiny")).toMatchObject({ ready: true, detail: expect.stringContaining("is installed") });
});

test("the cache is where each system keeps caches", () => {
  const folder = (env, platform) => cacheFolder({ env, home: "/h" }, platform);
  expect(folder({}, "linux")).toBe("/h/.cache/moot");
  expect(folder({ XDG_CACHE_HOME: "/x" }, "linux")).toBe("/x/moot");
  expect(folder({ XDG_CACHE_HOME: "relative" }, "darwin")).toBe("/h/Library/Caches/moot");
  expect(folder({ LOCALAPPDATA: "/l" }, "win32")).toBe("/l/moot/Cache");
});

test.runIf(process.platform === "linux" && process.arch === "x64")("only the chosen GPU build is installed", () => {
  const builds = (gpu) =>
    runtimeOf({ home: "/h", env: { MOOT_LOCAL_GPU: gpu } })
      .packages.slice(1)
      .map((name) => name.split(/[/@]/)[2]);
  expect(builds("off")).toEqual(["linux-x64"]);
  expect(builds("vulkan")).toEqual(["linux-x64", "linux-x64-vulkan"]);
  expect(() => builds("yes")).toThrow("cuda, vulkan or off");
});

test.each([
  ["an idle machine", { cores: 8, taken: 0, most: 8 }, 8],
  ["a little background work", { cores: 2, taken: 0.2, most: 2 }, 2],
  ["one busy program that shares two cores with two threads", { cores: 2, taken: 0.66, most: 2 }, 1],
  ["three busy programs", { cores: 8, taken: 3, most: 8 }, 5],
  ["busy programs that fit on the hyperthreads", { cores: 16, taken: 4, most: 8 }, 8],
  ["no free core", { cores: 4, taken: 4, most: 4 }, 1],
  ["a system that reports no cores", { cores: 0, taken: -3, most: 4 }, 4],
])("threads keep to the free cores, with %s", (_, { cores, taken, most }, threads) => {
  const before = { cores, elapsedMs: 1000, othersMs: 7000 };
  const after = { cores, elapsedMs: 1250, othersMs: 7000 + 250 * taken };
  expect(threadsBetween(before, after, most)).toBe(threads);
});

test("there are never more threads than cores", () => {
  expect(threadsOf({ MOOT_LOCAL_THREADS: "9999" }, 1)).toBe(threadsOf({}, 9999));
  expect(threadsOf({}, 9999)).toBeLessThan(9999);
  expect(threadsOf({}, 1)).toBe(1);
  expect(() => threadsOf({ MOOT_LOCAL_THREADS: "0" }, 4)).toThrow("whole number above 0");
});

/** Sixty-fourths from -1 to 1, which every dtype holds exactly. */
const weightAt = (row, column) => (((row * 37 + column * 11) % 129) - 64) / 64;
const floatBits = (value) => new Uint32Array(Float32Array.of(value).buffer)[0];
const halfBits = (bits) => (bits ? ((bits >>> 16) & 0x8000) | (((bits & 0x7fffffff) >>> 13) - (112 << 10)) : 0);
function halfAt(block) {
  const bits = block.readUInt16LE();
  return (bits >> 15 ? -1 : 1) * (1 + (bits & 1023) / 1024) * 2 ** (((bits >> 10) & 31) - 15);
}
const ENCODE = {
  F32: (values) => Float32Array.from(values),
  BF16: (values) => Uint16Array.from(values, (value) => floatBits(value) >>> 16),
  F16: (values) => Uint16Array.from(values, (value) => halfBits(floatBits(value))),
};

function safetensors(dtype, shapes) {
  const [header, data] = [{ __metadata__: {} }, []];
  for (const [name, shape] of Object.entries(shapes)) {
    const length = shape.reduce((a, b) => a * b);
    const start = Buffer.concat(data).length;
    data.push(Buffer.from(ENCODE[dtype](Array.from({ length }, (_, i) => weightAt(i >> 5, i % 32))).buffer));
    header[name] = { dtype, shape, data_offsets: [start, start + data.at(-1).length] };
  }
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer), json, ...data]);
}

function llamaRepo(dtype, config) {
  const json = (value) => Buffer.from(JSON.stringify(value));
  const sizes = { hidden_size: 32, intermediate_size: 32, max_position_embeddings: 64, vocab_size: 5 };
  const layers = { num_hidden_layers: 1, num_attention_heads: 8, rope_theta: 1e4, rms_norm_eps: 1e-5 };
  const pretokenizers = [
    { type: "Digits", individual_digits: true },
    { type: "ByteLevel", add_prefix_space: false },
  ];
  return {
    "config.json": json({ model_type: "llama", bos_token_id: 0, eos_token_id: 0, ...sizes, ...layers, ...config }),
    "tokenizer_config.json": json({ chat_template: "{{ messages }}" }),
    "tokenizer.json": json({
      normalizer: null,
      pre_tokenizer: { pretokenizers },
      added_tokens: [{ id: 0, content: "<end>", special: true }],
      model: { type: "BPE", vocab: { a: 1, b: 2, ab: 3 }, merges: [["a", "b"]] },
    }),
    "model-00001-of-00002.safetensors": safetensors(dtype, {
      "model.embed_tokens.weight": [5, 32],
      "model.norm.weight": [32],
    }),
    "model-00002-of-00002.safetensors": safetensors(dtype, { "model.layers.0.self_attn.k_proj.weight": [8, 32] }),
  };
}

test.each(Object.keys(ENCODE))("%s safetensors become one Q8_0 file, with the rows of K paired", async (dtype) => {
  const file = await (await setUp(llamaRepo(dtype))).provide("acme/tiny");
  expect(fs.readdirSync(path.dirname(file))).toEqual(["model.gguf"]);
  const { metadata, tensorInfos, tensorDataOffset } = await gguf(file, { allowLocalFile: true });
  expect(metadata).toMatchObject({
    "tokenizer.ggml.tokens": ["<end>", "a", "b", "ab", "[PAD4]"],
    "tokenizer.ggml.token_type": [3, 1, 1, 1, 5],
    "tokenizer.ggml.merges": ["a b"],
  });
  const [, norm, keys] = tensorInfos;
  expect(keys).toMatchObject({ name: "blk.0.attn_k.weight", shape: [32n, 8n], dtype: GGMLQuantizationType.Q8_0 });
  const bytesOf = (tensor) => fs.readFileSync(file).subarray(Number(tensorDataOffset + tensor.offset));
  expect(bytesOf(norm).readFloatLE(3 * 4)).toBe(weightAt(0, 3));
  [0, 2, 1, 3, 4, 6, 5, 7].forEach((source, row) => {
    const block = bytesOf(keys).subarray(row * 34);
    const scale = halfAt(block);
    for (let column = 0; column < 32; column++)
      expect(block.readInt8(2 + column) * scale).toBeCloseTo(weightAt(source, column), 2);
  });
});

const LLAMA_3_WORDS = String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;

function smolLm3Repo(config, words = LLAMA_3_WORDS) {
  const files = llamaRepo("BF16", { model_type: "smollm3", hidden_size: 2048, head_dim: 4, ...config });
  const tokenizer = JSON.parse(files["tokenizer.json"]);
  tokenizer.pre_tokenizer.pretokenizers[0] = { type: "Split", pattern: { Regex: words } };
  return {
    ...files,
    "tokenizer.json": Buffer.from(JSON.stringify(tokenizer)),
    "tokenizer_config.json": Buffer.from("{}"),
    "chat_template.jinja": Buffer.from("{{ messages[0] }}"),
  };
}

test("SmolLM3 keeps its architecture, tokenizer and template, and its layers become Q4_0", async () => {
  const file = await (await setUp(smolLm3Repo())).provide("acme/tiny");
  expect(fs.readdirSync(path.dirname(file))).toEqual(["model.gguf"]);
  const { metadata, tensorInfos, tensorDataOffset } = await gguf(file, { allowLocalFile: true });
  expect(metadata).toMatchObject({
    "general.architecture": "smollm3",
    "smollm3.block_count": 1,
    "tokenizer.ggml.pre": "smaug-bpe",
    "tokenizer.chat_template": "{{ messages[0] }}",
  });
  expect(tensorInfos.map(({ dtype }) => GGMLQuantizationType[dtype])).toEqual(["Q8_0", "F32", "Q4_0"]);
  const keys = fs.readFileSync(file).subarray(Number(tensorDataOffset + tensorInfos[2].offset));
  [0, 2, 1, 3, 4, 6, 5, 7].forEach((source, row) => {
    const block = keys.subarray(row * 18);
    const scale = halfAt(block);
    for (let column = 0; column < 32; column++) {
      const level = (block[2 + (column % 16)] >> (column < 16 ? 0 : 4)) & 15;
      // A weight of the other sign than the extreme one may be a whole step off.
      const allowed = level === 15 ? 1 / 8 : 1 / 16;
      expect(Math.abs((level - 8) * scale - weightAt(source, column))).toBeLessThanOrEqual(allowed);
    }
  });
});

test.each([
  ["no_rope_layer_interval", smolLm3Repo({ no_rope_layer_interval: 3 })],
  ["Regex", smolLm3Repo({}, String.raw`\w+`)],
  ["no chat template", { ...llamaRepo("BF16"), "tokenizer_config.json": Buffer.from("{}") }],
])("a model that llama.cpp would run wrongly is refused: %s", async (cause, files) => {
  await expect((await setUp(files)).provide("acme/tiny")).rejects.toThrow(cause);
});

test("another architecture is refused before its weights are fetched", async () => {
  const hub = await setUp(llamaRepo("BF16", { model_type: "qwen2" }));
  await expect(hub.provide("acme/tiny")).rejects.toThrow(/"model_type" of config\.json\. Name a GGUF build/);
  expect(hub.fetched().filter((name) => name.endsWith(".safetensors"))).toEqual([]);
});
