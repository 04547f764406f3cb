import fs from "node:fs";
import type { AddressInfo } from "node:net";
import { createServer } from "node:net";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { BackendEnv } from "../src/backends/contract.ts";
import { loadModel, local, provideModel } from "../src/backends/local/adapter.ts";
import { SAMPLING } from "../src/backends/local/answer.ts";
import { grammarOf } from "../src/backends/local/grammar.ts";
import { DEFAULT_MODEL } from "../src/backends/local/name.ts";
import { promptMaker } from "../src/backends/local/prompt.ts";
import type { Call, JsonSchema, Outcome } from "../src/engine/call.ts";
import { run } from "../src/index.ts";
import { startProcess } from "../src/process/run.ts";
import { inRepository } from "./stage.ts";

export interface LocalOptions {
  /** A GGUF file or a Hugging Face name. It is fetched without asking. */
  model?: string;
  /** The path of a `llama-server` to compare with. */
  llamaServer?: string;
  units?: number;
}

export interface LocalFigure {
  name: string;
  seconds: number;
  evaluatedTokens: number;
  writtenTokens: number;
}

type Tokens = { evaluated: number; written: number };

export const SMALL_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct";

const SCHEMA: JsonSchema = {
  type: "object",
  properties: {
    reason: { type: "string", minLength: 1, maxLength: 240 },
    buys: { type: "boolean" },
    obstacle: { type: "string", enum: ["none", "price", "need", "trust", "effort"] },
    fairPrice: { type: "integer", minimum: 0, maximum: 200 },
  },
  required: ["reason", "buys", "obstacle", "fairPrice"],
  additionalProperties: false,
};
const TRADES = ["baker", "plumber", "dentist", "florist", "tutor", "mechanic", "architect"];
const CHORES = ["invoices", "bookings", "payroll", "stock counts", "supplier orders"];

const pick = (words: string[], n: number): string => words[n % words.length] ?? "";
const lines = (length: number, line: (n: number) => string): string =>
  Array.from({ length }, (_, n) => line(n)).join("\n");

/** For SmolLM2, about 1,500 shared tokens and 165 of each unit's own. */
function benchCalls(units: number): Call[] {
  const pitch = lines(
    41,
    (n) =>
      `Tallybook helps a ${pick(TRADES, n)} with ${pick(CHORES, n)}: it drafts them, checks them and saves ${n + 10} minutes a week, all for $29 a month.`,
  );
  const shared = `You are a buyer who has just read this pitch.\n\n${pitch}\n\nReply in JSON: ${JSON.stringify(SCHEMA.properties)}`;
  return Array.from({ length: units }, (_, unit) => {
    const habits = lines(
      7,
      (n) =>
        `- You spend ${1 + ((unit + n) % 6)} hours a month on ${pick(CHORES, unit + n)} at your shop number ${n + 1}.`,
    );
    const own = `Buyer ${unit + 1}: you are a ${pick(TRADES, unit)}, aged ${25 + unit}.\n${habits}\nWould you buy it? Say why in your own words.`;
    return {
      run: "bench",
      brief: { shared, own },
      schema: SCHEMA,
      maxOutputTokens: 400,
      timeoutMs: 3_600_000,
      seed: unit + 1,
    };
  });
}

async function pooled(calls: Call[], width: number, ask: (call: Call) => Promise<Tokens>): Promise<Tokens[]> {
  const queue = calls.values();
  const results: Tokens[] = [];
  const worker = async () => {
    for (const call of queue) results.push(await ask(call));
  };
  await Promise.all(Array.from({ length: width }, worker));
  return results;
}

function tokensOf(outcome: Outcome): Tokens {
  if ("fault" in outcome || outcome.stop || !outcome.usage) throw new Error(JSON.stringify(outcome));
  return { evaluated: outcome.usage.input - (outcome.usage.cacheRead ?? 0), written: outcome.usage.output };
}

async function throughMoot(calls: Call[], model: string, backendEnv: BackendEnv): Promise<Tokens[]> {
  const backend = await local.open({ backend: "local", model }, backendEnv);
  return pooled(calls, Number(backend.concurrency), async (call) =>
    tokensOf(await backend.call(call, new AbortController().signal)),
  ).finally(() => backend.close?.());
}

/** The same runtime, prompts and grammar, with nothing shared and nothing at once. */
async function oneAtATime(calls: Call[], file: string, backendEnv: BackendEnv): Promise<Tokens[]> {
  const { library, llama, model } = await loadModel(file, backendEnv);
  const promptOf = promptMaker(library, model);
  const grammar = await llama.createGrammar({ grammar: grammarOf(SCHEMA) });
  const sequence = (await model.createContext({ contextSize: 2304 })).getSequence();
  return pooled(calls, 1, async ({ brief, seed }) => {
    const { tokens } = promptOf(brief);
    const grammarEvaluationState = new library.LlamaGrammarEvaluationState({ model, grammar });
    let written = 0;
    await sequence.clearHistory();
    for await (const _ of sequence.evaluate(tokens, { ...SAMPLING, seed, grammarEvaluationState })) written++;
    return { evaluated: tokens.length, written };
  }).finally(() => llama.dispose());
}

async function freePort(): Promise<number> {
  const server = createServer();
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

async function askServer(url: string, { brief, schema, seed, maxOutputTokens }: Call): Promise<Tokens> {
  const messages = [
    { role: "system", content: brief.shared },
    { role: "user", content: brief.own },
  ];
  const { temperature, topK, topP, minP } = SAMPLING;
  const sampling = { temperature, top_k: topK, top_p: topP, min_p: minP, seed, max_tokens: maxOutputTokens };
  const body = JSON.stringify({
    messages,
    ...sampling,
    response_format: { type: "json_schema", json_schema: { schema } },
  });
  const response = await fetch(`${url}/v1/chat/completions`, { method: "POST", body });
  if (!response.ok) throw new Error(await response.text());
  const { timings } = await response.json();
  return { evaluated: timings.prompt_n, written: timings.predicted_n };
}

/** Its own defaults, which include four slots and a prompt cache. */
async function throughServer(calls: Call[], file: string, command: string): Promise<Tokens[]> {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const args = ["--model", file, "--host", "127.0.0.1", "--port", String(port)];
  const server = startProcess({ command, args, cwd: os.tmpdir(), env: {}, overflow: "keep-end" });
  try {
    while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
      const ended = await Promise.race([server.done, sleep(50)]);
      if (ended) throw new Error(`llama-server stopped: ${ended.stderr.slice(-500)}`);
    }
    return await pooled(calls, 4, (call) => askServer(url, call));
  } finally {
    await server.stop();
  }
}

async function timed(name: string, work: () => Promise<Tokens[]>): Promise<LocalFigure> {
  const began = performance.now();
  const results = await work();
  const seconds = Math.round((performance.now() - began) / 100) / 10;
  const total = (key: keyof Tokens): number => results.reduce((sum, tokens) => sum + tokens[key], 0);
  return { name, seconds, evaluatedTokens: total("evaluated"), writtenTokens: total("written") };
}

const thisMachine = (): BackendEnv => ({
  env: process.env,
  home: os.homedir(),
  dir: process.cwd(),
  consent: async () => {},
  notify() {},
});

/** Times the buyer panel on the example pitch, as the README runs it, once the model is loaded. */
export async function benchShares(cards: number, model = DEFAULT_MODEL): Promise<LocalFigure> {
  const backend = await local.open({ backend: "local", model }, thisMachine());
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), "moot-bench-"));
  fs.copyFileSync(inRepository("examples/pitch.md"), path.join(dir, "pitch.md"));
  const input = { preset: "buyer-panel", context: ["pitch=pitch.md"], n: cards, seed: 1 };
  return timed("buyer panel", async () => {
    const used: Tokens[] = [];
    const call: typeof backend.call = async (...asked) => {
      const outcome = await backend.call(...asked);
      used.push(tokensOf(outcome));
      return outcome;
    };
    const result = await run(input, { dir, backend: { ...backend, call } }).finally(() => backend.close?.());
    if (used.length !== cards) throw new Error(`${used.length} of ${cards} cards were answered in ${result.run}.`);
    return used;
  }).finally(() => fs.rmSync(dir, { recursive: true }));
}

/** Times a few calls with one thread and with no setting, while other programs keep every core busy. */
export async function benchBusy(units: number, model = SMALL_MODEL): Promise<[LocalFigure, LocalFigure]> {
  const file = await provideModel(model, thisMachine());
  const withThreads = (name: string, threads?: string): Promise<LocalFigure> => {
    const backendEnv = { ...thisMachine(), env: { ...process.env, MOOT_LOCAL_THREADS: threads } };
    return timed(name, () => throughMoot(benchCalls(units), file, backendEnv));
  };
  const spin = { command: process.execPath, args: ["-e", "for (;;);"], cwd: os.tmpdir(), env: {} };
  const programs = Array.from({ length: os.availableParallelism() }, () => startProcess(spin));
  try {
    return [await withThreads("one thread", "1"), await withThreads("no setting")];
  } finally {
    await Promise.all(programs.map((program) => program.stop()));
  }
}

/** Times one panel on Moot's local backend and on its peers. Loading counts. It needs a quiet machine. */
export async function benchLocal(options: LocalOptions = {}): Promise<LocalFigure[]> {
  const { model = SMALL_MODEL, llamaServer, units = 24 } = options;
  const backendEnv = thisMachine();
  const file = await provideModel(model, backendEnv);
  const calls = benchCalls(units);
  return [
    await timed("moot", () => throughMoot(calls, file, backendEnv)),
    ...(llamaServer ? [await timed("llama-server", () => throughServer(calls, file, llamaServer))] : []),
    await timed("one whole brief at a time", () => oneAtATime(calls, file, backendEnv)),
  ];
}
