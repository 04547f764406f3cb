import { setTimeout as sleep } from "node:timers/promises";
import { Queue } from "bullmq";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { run } from "../../dist/index.js";
import { base64, picturesIn, png } from "../support/pictures.ts";
import { scratchProject } from "../support/project.ts";
import { startProvider } from "../support/provider.ts";
import { installRedis, startRedis } from "./support/redis.ts";

beforeAll(installRedis);

const UNITS = 24;
const PANEL = ["--preset", "buyer-panel", "--context", "pitch=pitch.md", "--n", UNITS, "--seed", 1];
const until = (check) => vi.waitUntil(check, { timeout: 60_000, interval: 20 });
const slowly = () => sleep(100);
const never = () => new Promise(() => {});

async function setUp() {
  const redis = await startRedis();
  const project = scratchProject({ "pitch.md": "A kettle that sings." });
  const queue = new Queue("moot", { connection: { host: "127.0.0.1", port: redis.port } }).on("error", () => {});
  onTestFinished(() => queue.disconnect());
  /** A worker shares no folder and no variable with the driver. */
  async function startWorker(respond, name = "a") {
    const provider = await startProvider(respond);
    const machine = scratchProject();
    machine.env.OPENAI_API_KEY = `key-of-${name}`;
    const flags = ["--backend", "openai", "--base-url", provider.url, "--model", name, "--queue", redis.url, "--json"];
    return { ...machine.start(["worker", ...flags]), requests: provider.requests };
  }
  const startRun = () => project.start(["run", ...PANEL, "--backend", "queue", "--base-url", redis.url, "--json"]);
  /** Checks that the run is complete, with one recorded call for each unit, and gives the models that answered. */
  function expectEachOnce(output) {
    const { status, run } = output.json();
    expect(status, output.all).toBe("complete");
    const entries = project
      .readRun(run, "journal.jsonl")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const attempts = entries.filter(({ type }) => type === "attempt");
    expect([attempts.length, new Set(attempts.map(({ job }) => job)).size]).toEqual([UNITS, UNITS]);
    return new Set(attempts.map(({ model }) => model));
  }
  return { redis, project, queue, startWorker, startRun, expectEachOnce };
}

test("workers share a run, each with its own key, and leave nothing in the queue", async () => {
  const { queue, startWorker, startRun, expectEachOnce } = await setUp();
  const [a, b] = [await startWorker(slowly, "a"), await startWorker(slowly, "b")];
  await until(async () => (await queue.getWorkersCount()) === 2);
  expect(expectEachOnce(await startRun().done)).toEqual(new Set(["a", "b"]));
  expect(a.requests.length + b.requests.length).toBe(UNITS);
  expect(b.requests[0].headers.authorization).toBe("Bearer key-of-b");
  expect(await queue.getJobs()).toEqual([]);
  a.child.kill("SIGINT");
  const stopped = await a.done;
  expect([stopped.code, stopped.json()]).toMatchObject([0, { status: "stopped", answered: a.requests.length }]);
});

test("a run in memory is answered through the queue, and writes nothing", async () => {
  const { redis, project, startWorker } = await setUp();
  await startWorker(slowly);
  const input = { preset: "buyer-panel", context: { pitch: "pitch.md" }, n: 4, backend: "queue", baseUrl: redis.url };
  expect(await run(input, { ...project.context, memory: true })).toMatchObject({ status: "complete", valid: 4 });
  expect(project.exists(".moot")).toBe(false);
});

test.each(["SIGKILL", "SIGTERM"])("the jobs of a worker ended by %s go to another", async (signal) => {
  const { startWorker, startRun, expectEachOnce } = await setUp();
  const doomed = await startWorker((_, { index }) => (index < 5 ? undefined : never()));
  const run = startRun();
  await until(() => doomed.requests.length === 9);
  doomed.child.kill(signal);
  const other = await startWorker(undefined, "b");
  expectEachOnce(await run.done);
  expect(other.requests).toHaveLength(UNITS - 5);
});

test("a killed driver resumes, and no job is asked twice", async () => {
  const { project, startWorker, startRun, expectEachOnce } = await setUp();
  const worker = await startWorker(slowly);
  const run = startRun();
  await until(() => worker.requests.length >= UNITS / 2);
  run.child.kill("SIGKILL");
  expect((await run.done).code).toBeNull();
  expectEachOnce(await project.moot("resume", "latest", "--json"));
  expect(worker.requests).toHaveLength(UNITS);
});

test("a server that dies pauses the run, and what it lost is sent again", async () => {
  const { redis, project, queue, startWorker, startRun, expectEachOnce } = await setUp();
  const run = startRun();
  await until(async () => (await queue.count()) === UNITS);
  await redis.stop();
  const paused = await run.done;
  expect(paused.json()).toMatchObject({ status: "paused", reason: expect.stringContaining("Lost the queue") });
  expect(paused.err).toContain("No worker is connected");
  await startRedis({ port: redis.port });
  await startWorker();
  expectEachOnce(await project.moot("resume", "latest", "--json"));
});

test("a worker with a bad key gives its jobs back and stops, and the run goes on", async () => {
  const { startWorker, startRun, expectEachOnce } = await setUp();
  const run = startRun();
  const broken = await (await startWorker(() => ({ status: 401 }))).done;
  expect([broken.code, broken.json().error.message]).toEqual([1, expect.stringContaining("OPENAI_API_KEY")]);
  await startWorker(undefined, "b");
  expect(expectEachOnce(await run.done)).toEqual(new Set(["b"]));
});

test("an invalid reply is repaired through the queue, and a passing fault is retried", async () => {
  const { startWorker, startRun } = await setUp();
  const worker = await startWorker((_, { index }) => [{ text: "Perhaps" }, { status: 500 }][index]);
  expect((await startRun().done).json().status).toBe("complete");
  expect(worker.requests).toHaveLength(UNITS + 2);
  expect(worker.requests.filter(({ user }) => user.includes("Perhaps"))).toHaveLength(1);
});

test("a job that keeps failing is called four times", async () => {
  const { redis, project, startWorker } = await setUp();
  const worker = await startWorker(() => ({ status: 500 }));
  const flags = ["--n", 1, "--backend", "queue", "--base-url", redis.url, "--json"];
  expect((await project.moot("run", PANEL.slice(0, 4), flags)).json().failed).toBe(1);
  expect(worker.requests).toHaveLength(4);
});

test("a card keeps its model over a ladder when the workers have two", async () => {
  const { redis, project, queue, startWorker } = await setUp();
  const [a, b] = [await startWorker(slowly, "a"), await startWorker(slowly, "b")];
  await until(async () => (await queue.getWorkersCount()) === 2);
  const flags = ["--ladder", "price=1,2,3,4,5", "--approved", "--backend", "queue", "--base-url", redis.url, "--json"];
  const { run, status } = (await project.moot("run", PANEL, flags)).json();
  const lines = project.readRun(run, "journal.jsonl").trim().split("\n");
  const attempts = lines.map((line) => JSON.parse(line)).filter(({ type }) => type === "attempt");
  expect([status, new Set(attempts.map(({ unit, model }) => `${unit} ${model}`)).size]).toEqual(["complete", UNITS]);
  expect([a.requests.length > 0, b.requests.length > 0]).toEqual([true, true]);
  expect(a.requests.length + b.requests.length).toBe(5 * UNITS);
});

test("the shares of several options come back through a worker", async () => {
  const { redis, project, startWorker } = await setUp();
  await startWorker();
  const readers = ["--preset", "reader-panel", "--context", "page=pitch.md", "--n", 3];
  const { tally } = await project.json("run", readers, "--backend", "queue", "--base-url", redis.url);
  expect(tally.counts.clarity.all).toEqual({ clear: 3, patchy: 0, lost: 0 });
});

test("a worker refuses a job that holds more than text and a schema", async () => {
  const { queue, startWorker } = await setUp();
  const worker = await startWorker();
  const call = {
    run: "r",
    brief: { shared: "", own: "Hi" },
    schema: { type: "object" },
    maxOutputTokens: 9,
    timeoutMs: 9000,
    seed: 1,
  };
  const question = { field: "size", ask: "Which size?", wants: "shares", options: ["S", "L"] };
  const extras = [
    {},
    { interview: { text: "Hi", questions: [question] } },
    { interview: { text: "Hi", questions: [{ ...question, command: ["true"] }] } },
    { workspace: { dir: ".", access: "write" } },
    { command: ["true"] },
  ];
  await queue.addBulk(extras.map((extra) => ({ name: "call-1", data: { ...call, ...extra } })));
  await until(async () => (await queue.getJobCountByTypes("completed", "failed")) === extras.length);
  expect([await queue.getFailedCount(), worker.requests.length]).toEqual([3, 2]);
});

test("a password is taken from MOOT_QUEUE_URL alone, and is never shown", async () => {
  const { port } = await startRedis({ password: "right-secret" });
  const project = scratchProject({ "pitch.md": "A kettle that sings." });
  const withPassword = (password) => `redis://:${password}@127.0.0.1:${port}`;
  const run = (...flags) => project.moot("run", PANEL, "--backend", "queue", flags);
  const inFlag = await run("--base-url", withPassword("right-secret"));
  project.env.MOOT_QUEUE_URL = withPassword("wrong-secret");
  const wrong = await run();
  expect([inFlag.err, wrong.err]).toEqual([
    expect.stringContaining("MOOT_QUEUE_URL"),
    expect.stringContaining("WRONGPASS"),
  ]);
  project.env.MOOT_QUEUE_URL = withPassword("right-secret");
  project.start(["worker", "--base-url", (await startProvider()).url]);
  const right = await run();
  expect(right.code).toBe(0);
  expect(inFlag.all + wrong.all + right.all).not.toContain("secret");
});

test("a picture waits on the server once, and goes only to a worker that can see", async () => {
  const { redis, project, queue, startWorker, expectEachOnce } = await setUp();
  project.write("pitch.png", png());
  scratchProject().start(["worker", "--command", "node --version", "--queue", redis.url]);
  await until(async () => (await queue.getWorkersCount()) === 1);
  const flags = PANEL.map((word) => String(word).replace("pitch.md", "pitch.png"));
  const blind = await project.json("run", ...flags, "--backend", "queue", "--base-url", redis.url);
  expect(blind).toMatchObject({ status: "paused", valid: 0, reason: expect.stringContaining("takes pictures") });

  const stored = [];
  const seeing = await startWorker(async () => void stored.push(JSON.stringify(await queue.getJobs())));
  await until(async () => (await queue.getWorkersCount()) === 2);
  const output = await project.moot("run", ...flags, "--backend", "queue", "--base-url", redis.url, "--json");
  expect(expectEachOnce(output)).toEqual(new Set(["a"]));
  expect(seeing.requests.map(({ body }) => picturesIn(body))).toEqual(Array(UNITS).fill([base64(png())]));
  expect(stored.join()).not.toContain(base64(png()));
});
