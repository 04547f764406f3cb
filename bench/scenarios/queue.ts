import { findProgram } from "../../src/process/find.ts";
import type { Figure, Options } from "../figure.ts";
import { type Measured, MOOT, Stage } from "../stage.ts";
import { on, runPanel, withProvider } from "../work.ts";

const DELAY_MS = 500;
const JOBS_PER_WORKER = 4;
/** The stage's network is its own, so the port is free. */
const QUEUE = "redis://127.0.0.1:6379";

/** The workers are waiting before the clock starts. */
async function throughWorkers(redis: string, workers: number, units: number): Promise<Measured> {
  await using stage = await Stage.open();
  await stage.serve([redis, "--bind", "127.0.0.1", "--port", new URL(QUEUE).port, "--save", ""], /Ready to accept/);
  return await withProvider(stage, { delayMs: DELAY_MS, calls: units }, async (url) => {
    const worker = [...MOOT, "worker", ...on(url), "--queue", QUEUE, "--concurrency", JOBS_PER_WORKER];
    await Promise.all(Array.from({ length: workers }, () => stage.serve(worker, /\n/)));
    return stage.moot(...runPanel(stage, units), "--backend", "queue", "--base-url", QUEUE);
  });
}

export async function* queue({ quick, paths }: Options): AsyncIterable<Figure> {
  const redis = paths.redisServer ?? findProgram("redis-server", process.env, process.cwd());
  if (!redis) throw new Error("There is no redis-server on PATH. Give its path with --redis-server.");
  const units = quick ? 16 : 240;
  const ideal = (units * DELAY_MS) / 1000 / JOBS_PER_WORKER;
  const one = await throughWorkers(redis, 1, units);
  yield { name: `one worker, ${units} units`, value: one.seconds, unit: "s", ideal };
  const four = await throughWorkers(redis, 4, units);
  yield { name: "four workers", value: four.seconds, unit: "s", ideal: ideal / 4 };
  yield { name: "one over four", value: one.seconds / four.seconds, unit: "x", ideal: 4, least: 3.5 };
}
