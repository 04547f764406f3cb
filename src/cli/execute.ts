import { buffer } from "node:stream/consumers";
import { describeFailure } from "../failure.ts";
import { openContext } from "../runner/context.ts";
import { MAX_FILE_BYTES } from "../spec/source.ts";
import { inert } from "../text/escape.ts";
import type { Handler, Input, Output } from "./command.ts";
import { progressView } from "./progress.ts";

const EXIT_CODES: Record<string, number> = {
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

function print({ result, text, exitCode }: Output, json: boolean): void {
  process.exitCode = exitCode ?? EXIT_CODES[result.status] ?? 0;
  const next = result.next ? `\n\nNext: ${result.next}` : "";
  process.stdout.write(`${json ? JSON.stringify({ schemaVersion: 1, ...result }) : inert(text() + next)}\n`);
}

export function fail(error: unknown, json: boolean): void {
  const failure = describeFailure(error);
  process.exitCode = EXIT_CODES[failure.status];
  if (json) print({ result: failure, text: () => "" }, json);
  else process.stderr.write(`moot: ${inert(failure.error.message)}\n`);
}

export async function execute(handler: Handler, { dir, json, quiet, ...input }: Input): Promise<void> {
  const view = progressView(!quiet && process.stderr.isTTY && process.stderr.rows > 0);
  try {
    const stdin = Object.values(input).some(namesStdin) ? await buffer(limitedStdin()) : undefined;
    const canAsk = process.stdin.isTTY && process.stderr.isTTY;
    const output = await handler(input, {
      ...openContext(dir as string | undefined),
      stdin,
      signal: interruption(),
      onProgress: view.show,
      confirm: canAsk ? (question) => view.clear().then(() => confirm(question)) : undefined,
    });
    await view.clear();
    if (output) print(output, json === true);
  } catch (error) {
    await view.clear();
    fail(error, json === true);
  }
}
