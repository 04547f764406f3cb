import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { asBackend } from "../../src/backends/batch-backend.ts";
import { openBatchBackend } from "../../src/backends/http/batch.ts";
import { run as runOperation } from "../../src/operations/run.ts";
import { startBatchProvider } from "../backends/http/batch-provider.ts";
import { around } from "../backends/http/support.ts";
import { cli, scratchProject } from "../support/project.ts";
import { startProvider } from "../support/provider.ts";

const PANEL = ["--preset", "buyer-panel", "--context", "pitch=pitch.md", "--n", 6, "--seed", 1];
const error = (status, message) => ({ status, body: { error: { message } } });

async function setUp(backend, respond, study = PANEL) {
  const project = scratchProject({ "pitch.md": "A kettle that sings." });
  const provider = await startBatchProvider(backend, respond);
  const run = ["run", ...study, "--backend", backend, "--base-url", provider.url, "--batch", "--json"];
  const resume = (...flags) => project.json("resume", "latest", ...flags);
  const journal = (id) => project.readRun(id, "journal.jsonl").trim().split("\n");
  const attempts = (id) =>
    journal(id)
      .map((line) => JSON.parse(line))
      .filter(({ type }) => type === "attempt");
  /** Runs a command, and kills it when the provider reaches a step. */
  const killAt = async (step, args, response) => {
    const { child, done } = project.start(args);
    provider.hook = async (at) => {
      if (at !== step) return undefined;
      child.kill("SIGKILL");
      await done;
      return response;
    };
    expect((await done).code).toBeNull();
    provider.hook = () => undefined;
  };
  /** Lets each batch end and resumes, until a resume leaves no batch running. */
  const finish = async (...flags) => {
    for (let i = 0; i < 10; i++) {
      provider.finish();
      const result = await resume(...flags);
      const isWaiting = result.status === "paused" && provider.batches.some(({ results }) => !results);
      if (!isWaiting) return result;
    }
    throw new Error("The run never ended.");
  };
  return { project, provider, run, resume, attempts, killAt, finish };
}

const unit = (call) => Number(call.label.split("-")[1]);

describe.each(["anthropic", "openai"])("--batch on %s", (backend) => {
  test("the process exits, resume collects, a repair goes in a further batch, and the price is half", async () => {
    const { project, provider, run, resume, attempts, finish } = await setUp(backend, (call) =>
      provider.batches.length === 1 && unit(call) === 2 ? { text: "Perhaps" } : undefined,
    );
    const sent = await project.moot(run, "--price", "1000,5000");
    expect([sent.code, sent.json()]).toMatchObject([
      1,
      { status: "paused", reason: expect.stringContaining("Waiting for 6 calls") },
    ]);
    expect((await resume()).status).toBe("paused");
    const result = await finish();
    expect(result.status).toBe("complete");
    expect(provider.sizes()).toEqual([6, 1]);
    expect(provider.batches[1].calls[0].user).toContain("Perhaps");
    expect(attempts(result.run).map(({ costUsd }) => costUsd)).toEqual(Array(7).fill(0.1));
  });

  test("killed after the provider took the batch, it finds the batch and pays once", async () => {
    const { provider, run, resume, killAt, finish } = await setUp(backend);
    await killAt("created", run);
    expect((await resume()).reason).toMatch(/Waiting for 6 calls/);
    expect((await finish()).status).toBe("complete");
    expect(provider.sizes()).toEqual([6]);
  });

  test("killed before the provider took the batch, it asks before it sends again", async () => {
    const { provider, run, resume, killAt, finish } = await setUp(backend);
    await killAt("arrived", run, error(500, "Gone"));
    expect((await resume()).status).toBe("needs-approval");
    expect(provider.sizes()).toEqual([]);
    expect((await finish("--yes")).status).toBe("complete");
    expect(provider.sizes()).toEqual([6]);
  });

  test("killed while fetching results, or given half of them, it counts each reply once", async () => {
    const { provider, project, run, resume, attempts, killAt, finish } = await setUp(backend, () =>
      provider.batches.length === 1 ? { text: "Perhaps" } : undefined,
    );
    await project.moot(run);
    provider.finish();
    await killAt("results", ["resume", "latest"]);
    provider.hook = (step, body) => (step === "results" ? { body: body.slice(0, body.length / 2 + 20) } : undefined);
    const torn = await resume();
    expect([torn.status, attempts(torn.run).length]).toEqual(["paused", 3]);
    provider.hook = () => undefined;
    expect((await finish()).status).toBe("complete");
    expect(provider.sizes()).toEqual([6, 6]);
    expect(attempts(torn.run)).toHaveLength(12);
  });

  test("calls that expire are sent again, and a run with calls that always fail ends", async () => {
    const { project, provider, run, finish } = await setUp(backend, ({ user }) => {
      const doomed = provider.batches[0].calls.map((call) => call.user);
      return [error(400, "prompt is too long"), "expired"][doomed.indexOf(user)];
    });
    await project.moot(run);
    expect((await finish()).status).toBe("incomplete");
    expect(provider.sizes()).toEqual([6, 1, 1, 1]);
  });
});

test("a refused batch pauses the run and is sent again without a question", async () => {
  const { project, provider, run, finish } = await setUp("anthropic");
  provider.hook = () => error(401, "Bad key");
  expect((await project.moot(run)).json().reason).toMatch(/Bad key/);
  provider.hook = () => undefined;
  expect((await finish()).status).toBe("complete");
});

test("a 500 after the provider took the batch does not send it twice", async () => {
  const { project, provider, run, finish } = await setUp("openai");
  provider.hook = (step) => (step === "created" ? error(500, "Oops") : undefined);
  await project.moot(run);
  expect((await finish()).status).toBe("complete");
  expect(provider.sizes()).toEqual([6]);
});

test("past OpenAI's limit on queued tokens, less is sent at once", async () => {
  const { project, provider, run, finish } = await setUp("openai");
  await project.moot(run);
  provider.batches[0].errors = { data: [{ code: "token_limit_exceeded", message: "Enqueued token limit reached" }] };
  expect((await finish()).status).toBe("complete");
  expect(provider.sizes()).toEqual([6, 3, 3]);
});

test("--max-cost sets aside half price for every call that is out", async () => {
  // A call may use about 4,300 output tokens: $2.15 at half of this price. It then uses 3,000, for $1.50.
  const { project, provider, run, resume, attempts, finish } = await setUp("anthropic", () => ({
    usage: { input: 9, output: 3000 },
  }));
  await project.moot(run, "--price", "0,1000", "--max-cost", 7);
  await resume();
  expect(provider.sizes()).toEqual([3]);
  const result = await finish();
  expect(result).toMatchObject({ status: "paused", reason: expect.stringContaining("--max-cost") });
  expect(attempts(result.run).map(({ costUsd }) => costUsd)).toEqual([1.5, 1.5, 1.5, 1.5]);
  expect((await finish("--max-cost", 20)).status).toBe("complete");
});

test("another model is not asked while a batch is out, unless the user agrees", async () => {
  const { project, provider, run, resume, finish } = await setUp("anthropic");
  await project.moot(run);
  expect((await resume("--model", "other")).status).toBe("needs-approval");
  expect((await finish()).status).toBe("complete");
  expect(provider.sizes()).toEqual([6]);
});

test("--wait takes a council through its rounds", async () => {
  const { project, provider, run } = await setUp("anthropic", undefined, [
    2,
    "Ship it?",
    "--preset",
    "product-decision",
  ]);
  provider.hook = (step) => {
    if (step === "created") provider.finish();
  };
  expect((await project.moot(run, "--wait")).json().status).toBe("complete");
  expect(provider.sizes().length).toBeGreaterThanOrEqual(2);
});

test("several models are refused before anything is sent", async () => {
  const { project, provider, run } = await setUp("anthropic");
  expect((await project.moot(run, "--model", "a,b")).json().error.message).toMatch(/one backend and model/);
  expect(provider.sizes()).toEqual([]);
});

test("--wait outlasts a temporary fault", async () => {
  const { project, provider, run } = await setUp("openai");
  await project.moot(run);
  provider.finish();
  const faults = [error(503, "Back soon")];
  provider.hook = () => faults.pop();
  const { code, err } = await project.moot("resume", "latest", "--wait");
  expect([code, err]).toEqual([0, expect.stringContaining("Back soon")]);
});

test.each([
  [{ calls: 4 }, [4, 2]],
  [{ bytes: 10_000 }, [2, 2, 2]],
])("a run is split at the limit %j", async (limit, sizes) => {
  const { project, provider } = await setUp("openai");
  project.write("pitch.md", "A kettle. ".repeat(200));
  const batchBackend = await openBatchBackend({ backend: "openai", baseUrl: provider.url }, around());
  const backend = asBackend({ ...batchBackend, limits: { ...batchBackend.limits, ...limit } });
  await runOperation({ preset: "buyer-panel", context: ["pitch=pitch.md"], n: 6 }, { ...project.context, backend });
  await batchBackend.close();
  expect(provider.sizes()).toEqual(sizes);
});

test("without its optional packages, the queue says how to install them", async () => {
  const project = scratchProject();
  fs.cpSync(path.dirname(cli), path.join(project.home, "dist"), { recursive: true });
  fs.writeFileSync(path.join(project.home, "package.json"), '{"type":"module"}');
  const args = [
    path.join(project.home, "dist/moot.cjs"),
    "worker",
    "--queue",
    (await startBatchProvider()).url.replace("http", "redis"),
  ];
  const { stderr } = spawnSync(process.execPath, args, { env: project.env, encoding: "utf8" });
  expect(stderr).toContain("npm install bullmq@6 ioredis@6");
});

test("--no-batch finishes a batch run with ordinary calls, once the user gives up what is out", async () => {
  const { project, provider, run, resume } = await setUp("openai");
  await project.moot(run);
  const direct = await startProvider();
  const flags = ["--no-batch", "--base-url", direct.url];
  expect([(await resume(...flags)).status, direct.requests.length]).toEqual(["needs-approval", 0]);
  expect((await resume(...flags, "--yes")).status).toBe("complete");
  expect([provider.sizes(), direct.requests.length]).toEqual([[6], 6]);
});
