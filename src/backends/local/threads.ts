import fs from "node:fs";
import os from "node:os";
import { sum } from "../../analysis/describe.ts";
import type { Env } from "../../process/find.ts";
import { quoted } from "../../text/words.ts";
import { backendError } from "../contract.ts";
import type { Llama } from "./llama.ts";

// llama.cpp's threads spin while they wait for each other, so one that has no core to itself holds up all the rest.

const SAMPLE_MS = 250;
/** While other programs use less of a core than this, a thread on it gains more than it loses. */
const NEARLY_IDLE = 1 / 3;

/** Times since some start, in milliseconds. */
interface CpuSample {
  cores: number;
  elapsedMs: number;
  /** The CPU time of all other programs. */
  othersMs: number;
}

/** A container's share of the cores, which Node 20 does not count. */
function cpuQuota(): number {
  const file = "/sys/fs/cgroup/cpu.max";
  const [allowed, period] = fs.existsSync(file) ? fs.readFileSync(file, "utf8").split(" ") : [];
  return Math.ceil(Number(allowed) / Number(period)) || Infinity;
}

/** The most threads to use: as many as were asked for, or one for each physical core. */
export function threadsOf(env: Env, physicalCores: number): number {
  const asked = env.MOOT_LOCAL_THREADS;
  if (asked && !/^[1-9]\d*$/.test(asked)) {
    throw backendError(`MOOT_LOCAL_THREADS is ${quoted(asked)}. Set it to a whole number above 0, or unset it.`);
  }
  return Math.max(1, Math.min(Number(asked || physicalCores), os.availableParallelism(), cpuQuota()));
}

function sampleCpu(): CpuSample {
  const cpus = os.cpus();
  const busyMs = sum(cpus.map(({ times }) => times.user + times.nice + times.sys + times.irq));
  const own = process.cpuUsage();
  const ownMs = (own.user + own.system) / 1000;
  return { cores: cpus.length, elapsedMs: performance.now(), othersMs: busyMs - ownMs };
}

/** One thread for each core that other programs left free between two samples, from 1 to `most`. */
export function threadsBetween(before: CpuSample, after: CpuSample, most: number): number {
  const taken = (after.othersMs - before.othersMs) / (after.elapsedMs - before.elapsedMs);
  const free = Math.floor(Math.max(most, after.cores) - taken + NEARLY_IDLE);
  return Math.max(1, Math.min(free, most));
}

/** Keeps the number of threads to the cores that are free, unless the user has set it. It applies from the next batch. */
export function manageThreads(llama: Llama, env: Env): void {
  const most = threadsOf(env, llama.cpuMathCores);
  llama.maxThreads = most;
  if (env.MOOT_LOCAL_THREADS) return;
  let before = sampleCpu();
  const timer = setInterval(() => {
    const after = sampleCpu();
    llama.maxThreads = threadsBetween(before, after, most);
    before = after;
  }, SAMPLE_MS);
  timer.unref();
  llama.onDispose.createListener(() => clearInterval(timer));
}
