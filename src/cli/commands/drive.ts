import { type Command, InvalidArgumentError } from "commander";
import { define, listFlag, numberFlag } from "../command.ts";
import { withStudyFlags } from "./study-flags.ts";

const namesFlag = (text: string, earlier: string[] = []): string[] => [...earlier, ...listFlag(text)];

function priceFlag(text: string): object {
  const [input, output, cacheRead, ...rest] = listFlag(text).map(numberFlag);
  if (output === undefined || rest.length)
    throw new InvalidArgumentError("Write INPUT,OUTPUT or INPUT,OUTPUT,CACHED, as in 0.5,2.");
  return { input, output, cacheRead };
}

/** Which backend answers, and where it is. */
export const withBackendFlags = (command: Command): Command =>
  command
    .optionsGroup("Backend:")
    .option(
      "--backend <name>",
      "local, claude, codex, opencode, rovo, command, anthropic, openai, openrouter, google, ollama, queue, or an endpoint of yours; NAME:MODEL and several share the cards",
      namesFlag,
    )
    .option("--model <name>", "the model; several share the cards", namesFlag)
    .option("--base-url <url>", "the server's address")
    .option("--api-key-env <variable>", "the environment variable that holds its key")
    .option("--command <line>", "for the command backend: a program that reads a prompt on standard input")
    .option("--concurrency <calls>", "calls at once (default: up to 64 over HTTP, a wave of agent CLIs)", numberFlag)
    .option("--timeout-ms <ms>", "the time limit of one call", numberFlag)
    .option("--yes", "agree to a download, or to a paid API that only the project names")
    .option("--quiet", "one line per event, even on a terminal");

export const withDriveFlags = (command: Command): Command =>
  withBackendFlags(command)
    .option("--read-repo", "let an agent CLI read the project")
    .optionsGroup("Money:")
    .option("--dry-run", "show the calls, tokens and cost, and stop")
    .option("--max-cost <usd>", "pause before the run can cost more", numberFlag)
    .option("--price <in,out>", "dollars per million tokens, in place of the list price", priceFlag)
    .option("--reuse <run>", "take over that run's answers to unchanged briefs")
    .option("--batch", "half price through Anthropic's or OpenAI's batch API; resume collects")
    .option("--no-batch", "finish a batch run with ordinary calls")
    .option("--wait", "with --batch, stay until it has ended");

export function addDriveCommands(program: Command): void {
  const run = define(
    program,
    "run",
    "run a panel, jury, fan-out or council on a backend",
    "moot run --preset buyer-panel --context pitch=pitch.md --backend claude",
    async () => (await import("../handlers/run.ts")).handleRun,
  );
  withDriveFlags(withStudyFlags(run));
  const resume = define(
    program,
    "resume <run>",
    "ask whatever a run still owes",
    "moot resume latest",
    async () => (await import("../handlers/run.ts")).handleResume,
  );
  withDriveFlags(resume.option("--approved", "the user has agreed to a fan-out's commands"));
}
