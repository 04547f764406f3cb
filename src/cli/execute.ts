import fs from "node:fs";
import { buffer } from "node:stream/consumers";
import { describeFailure } from "../failure.ts";
import type { ExportResult } from "../operations/export.ts";
import { loadOperation } from "../operations/index.ts";
import type { DeclaredOperation } from "../operations/operation.ts";
import { renderTerminal } from "../render/text.ts";
import { type Context, openContext, type Result } from "../runner/context.ts";
import { MAX_FILE_BYTES } from "../spec/source.ts";
import { inert } from "../text/escape.ts";
import { limitHeapGrowth } from "./heap.ts";
import { progressView } from "./progress.ts";

/** A command's flags and arguments, for its operation to check. */
type Input = Record<string, unknown>;

export const EXIT_CODES: Record<string, number> = {
  error: 1,
  incomplete: 1,
  paused: 1,
  "needs-approval": 2,
  "not-ready": 2,
  blocked: 3,
};

const namesStdin = (value: unknown): boolean => [value].flat().some((item) => /^([^=]+=)?-$/.test(String(item)));

/** Stops one chunk past the limit, so that an endless pipe is refused at once. */
async function* limitedStdin(): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of process.stdin) {
    yield chunk;
    size += chunk.length;
    if (size > MAX_FILE_BYTES) return;
  }
}

async function confirm(question: string): Promise<boolean> {
  const prompts = await import("@clack/prompts");
  return (await prompts.confirm({ message: inert(question), initialValue: false, output: process.stderr })) === true;
}

/** The first Ctrl-C or SIGTERM asks the operation to wind down; a second one ends the process. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(name, () => (controller.signal.aborted ? process.exit(130) : controller.abort()));
  }
  // Past a limit on file size, the write then fails with a cause that can be named.
  process.on("SIGXFSZ", () => {});
  return controller.signal;
}

const printJson = (result: Result): unknown =>
  process.stdout.write(`${JSON.stringify({ schemaVersion: 1, ...result })}\n`);

async function printText({ view }: DeclaredOperation, result: Result, context: Context): Promise<void> {
  const shown = await view(result, context);
  const text = typeof shown === "string" ? shown : renderTerminal(shown);
  process.stdout.write(`${inert(result.next ? `${text}\n\nNext: ${result.next}` : text)}\n`);
}

export function fail(error: unknown, json: boolean): void {
  const failure = describeFailure(error);
  process.exitCode = EXIT_CODES[failure.status];
  if (json) printJson(failure);
  else process.stderr.write(`moot: ${inert(failure.error.message)}\n`);
}

/** A council's words are its rounds, then its topic. Without a number in front, they are all topic. */
function withStudyWords({ rounds, topic, ...flags }: Input): Input {
  const words = [rounds ?? [], topic ?? []].flat().map(String);
  const hasRounds = /^-?[\d.]+$/.test(words[0] ?? "");
  return { ...flags, rounds: hasRounds ? Number(words.shift()) : undefined, topic: words.join(" ") || undefined };
}

async function call(name: string, operation: DeclaredOperation, input: Input, context: Context): Promise<Result> {
  if (name === "new") return (await import("./interview.ts")).newWithInterview(input, context);
  return operation(name === "init" || name === "run" ? withStudyWords(input) : input, context);
}

export async function execute(name: string, { dir, json, quiet, ...input }: Input): Promise<void> {
  const progress = progressView(!quiet && process.stderr.isTTY && process.stderr.rows > 0);
  const canAsk = process.stderr.isTTY && process.stdin.isTTY;
  try {
    const stdin = Object.values(input).some(namesStdin) ? await buffer(limitedStdin()) : undefined;
    const context: Context = {
      ...openContext(dir as string | undefined),
      stdin,
      onLargeRun: () => limitHeapGrowth(25),
      signal: interruption(),
      onProgress: progress.show,
      confirm: canAsk ? (question) => progress.clear().then(() => confirm(question)) : undefined,
    };
    if (name === "mcp") return await (await import("../mcp/server.ts")).serve(context);
    if (name === "ui") return await (await import("../ui/serve.ts")).serve({ ...input, json }, context);
    const operation = await loadOperation(name);
    const result = await call(name, operation, input, context);
    await progress.clear();
    process.exitCode = operation.exitCode?.(result) ?? EXIT_CODES[result.status] ?? 0;
    if (json) printJson(result);
    else if (name === "export" && !input.out && input.format !== "xlsx")
      fs.createReadStream((result as ExportResult).path).pipe(process.stdout);
    else await printText(operation, result, context);
  } catch (error) {
    await progress.clear();
    fail(error, json === true);
  }
}
