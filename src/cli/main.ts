import { CommanderError } from "commander";
import { MootError } from "../error.ts";
import { limitHeapGrowth, limitNewSpace } from "./heap.ts";
import { createProgram } from "./program.ts";

// A reader that has gone, as in `moot tally latest | head`, is no reason to stop working.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE" || stream === process.stderr) return;
    process.stderr.write(`moot: the output could not be written: ${error.message}\n`);
    process.exitCode = 1;
  });
}

setTimeout(() => {
  limitHeapGrowth(100);
  limitNewSpace();
}, 500).unref();

/** As in git, what follows `--` in a review is pathspecs. */
function withPathFlags(args: string[]): string[] {
  const end = args.indexOf("--");
  if (end < 0 || !args.slice(0, end).some((arg) => /^(review$|--diff(=|$))/.test(arg))) return args;
  return [...args.slice(0, end), ...args.slice(end + 1).map((pathspec) => `--path=${pathspec}`)];
}

const typed = withPathFlags(process.argv.slice(2));
// `-d DIR` may come before the command, and `moot 2 "topic"` is short for `moot run 2 "topic"`.
const lead = ["-d", "--dir"].includes(typed[0] ?? "") ? typed.splice(0, 2) : [];
const words = /^\d+$/.test(typed[0] ?? "") ? ["run", ...typed] : typed;

createProgram(undefined, words)
  .parseAsync(words.length ? [...words, ...lead] : ["--help"], { from: "user" })
  .catch(async (error) => {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode;
    if (error.exitCode === 0 || error.code === "commander.help") return;
    const { fail } = await import("./execute.ts");
    const message = `${error.message.replace(/^error: /, "")}\nAdd --help to see what it takes.`;
    fail(new MootError("invalid-input", message), words.includes("--json"));
  });
