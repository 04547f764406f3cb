import { addAbortListener } from "node:events";
import type { Readable } from "node:stream";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { type Env, findProgram } from "./find.ts";
import { adoptGroup, HAS_GROUPS, releaseGroup, stopTree } from "./groups.ts";

interface ProcessOptions {
  command: string;
  args: readonly string[];
  cwd: string;
  /** The whole environment: nothing is inherited. */
  env: Env;
  /** For each of stdout and stderr; 16 MiB unless given. */
  maxOutputBytes?: number;
  /** What happens past that: the program is stopped (the default), or it goes on and the end of its output is kept. */
  overflow?: "stop" | "keep-end";
  onStdout?(chunk: Buffer): void;
}

interface ProcessInput {
  stdin?: string | Uint8Array;
  timeoutMs?: number;
  signal?: AbortSignal;
}

export interface ProcessResult {
  /** `failed` means that it could not be started, and `stderr` says why. */
  end: "exited" | "killed" | "timeout" | "aborted" | "overflow" | "not-found" | "failed";
  /** Null unless `end` is `exited`. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
  stdoutBytes: Buffer;
}

/** A program that is running and waiting for its input. */
export interface RunningProcess {
  done: Promise<ProcessResult>;
  /** Sends the input and starts the clock. */
  finish(input: ProcessInput): Promise<ProcessResult>;
  stop(): Promise<ProcessResult>;
}

export const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
const KILL_AFTER_MS = 2000;
/** How long to go on reading from a pipe that a process outside the group holds open. */
const DRAIN_MS = 50;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

function resultOf(end: ProcessResult["end"], exitCode: number | null, stdout: Buffer, stderr: string): ProcessResult {
  return { end, exitCode, stdout: stdout.toString(), stderr, stdoutBytes: stdout };
}

function notStarted(end: "not-found" | "failed", reason: Promise<string>): RunningProcess {
  const done = reason.then((stderr) => resultOf(end, null, Buffer.alloc(0), stderr));
  return { done, finish: () => done, stop: () => done };
}

/** Keeps the last `limit` bytes. They are decoded once, at the end, so a split character stays whole. */
function collect(stream: Readable, limit: number, onOverflow: () => void): () => Buffer {
  const chunks: Buffer[] = [];
  let size = 0;
  stream.on("data", (chunk: Buffer) => {
    chunks.push(chunk);
    size += chunk.length;
    if (size > limit) onOverflow();
    while (size - (chunks[0]?.length ?? 0) > limit) size -= chunks.shift()?.length ?? 0;
  });
  return () => Buffer.concat(chunks).subarray(-limit);
}

/** Starts a program without a shell. Neither it nor its process group outlives `done`, or this process. */
export function startProcess(options: ProcessOptions): RunningProcess {
  const { args, cwd, env, maxOutputBytes = MAX_OUTPUT_BYTES } = options;
  const program = findProgram(options.command, env, cwd);
  if (!program) return notStarted("not-found", Promise.resolve(`${options.command} was not found`));
  const settings = { cwd, env, extendEnv: false, detached: HAS_GROUPS, buffer: false, reject: false } as const;
  const child = execa(program, args, settings);
  const { pid } = child;
  if (pid === undefined) {
    const reason = child.then((result) => result.originalMessage ?? "");
    return notStarted("failed", reason);
  }
  adoptGroup(pid);

  const exited = new AbortController();
  const after = (ms: number, act: () => void) =>
    sleep(Math.min(ms, LONGEST_TIMER_MS), undefined, { signal: exited.signal }).then(act, () => {});
  let stopped: ProcessResult["end"] | undefined;
  const stop = (why: ProcessResult["end"]): void => {
    if (stopped || exited.signal.aborted) return;
    stopped = why;
    stopTree(pid);
    after(KILL_AFTER_MS, () => child.kill("SIGKILL"));
  };
  const overflow = (): void => {
    if (options.overflow === "keep-end") return;
    stop("overflow");
    stopped ??= "overflow";
  };
  const stdout = collect(child.stdout, maxOutputBytes, overflow);
  const stderr = collect(child.stderr, maxOutputBytes, overflow);
  if (options.onStdout) child.stdout.on("data", options.onStdout);

  const done = new Promise<number | null>((resolve) => child.once("exit", resolve)).then(async (code) => {
    exited.abort();
    releaseGroup(pid);
    await Promise.race([child, sleep(DRAIN_MS, undefined, { ref: false }).then(() => setImmediate())]);
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
    const end = stopped ?? (code === null ? "killed" : "exited");
    return resultOf(end, stopped ? null : code, stdout(), stderr().toString());
  });

  return {
    done,
    finish({ stdin = "", timeoutMs, signal }) {
      if (timeoutMs !== undefined) after(timeoutMs, () => stop("timeout"));
      const listener = signal && addAbortListener(signal, () => stop("aborted"));
      if (!signal?.aborted && child.stdin.writable) child.stdin.end(stdin);
      return done.finally(() => listener?.[Symbol.dispose]());
    },
    stop() {
      stop("aborted");
      return done;
    },
  };
}

/** Runs a program to its end. Every way of ending is a result, never an exception. */
export const runProcess = (options: ProcessOptions & ProcessInput): Promise<ProcessResult> =>
  startProcess(options).finish(options);
