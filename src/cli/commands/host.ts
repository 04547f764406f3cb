import type { Command } from "commander";
import { define, ENCODING_FLAG, type Handler, numberFlag } from "../command.ts";
import { withStudyFlags } from "./study-flags.ts";

type Handlers = typeof import("../handlers/host.ts");

const host = (name: keyof Handlers) => async (): Promise<Handler> => (await import("../handlers/host.ts"))[name];

export function addHostCommands(program: Command): void {
  withStudyFlags(
    define(
      program,
      "init",
      "check a study, deal its cards and freeze it as a run",
      "moot init --preset buyer-panel --context pitch=pitch.md --n 20 --seed 7",
      async () => (await import("../handlers/init.ts")).handleInit,
    ),
  );
  define(
    program,
    "briefs <run>",
    "write a brief for each job that needs a sub-agent",
    "moot briefs latest",
    host("handleBriefs"),
  )
    .option("--wave <size>", "how many briefs make a wave", numberFlag)
    .option("--skip-missing", "give up on a council's agents that have no valid answer, so the round closes");
  define(
    program,
    "check <run>",
    "take in answer files and list what is missing or invalid",
    "moot check latest",
    host("handleCheck"),
  ).option("--all", "list every such job, not just the first few");
  define(
    program,
    "save <run> <unit>",
    "file a reply that a sub-agent printed",
    "moot save latest B005 --input inbox/B005.txt",
    host("handleSave"),
  )
    .requiredOption("--input <file>", "the reply, word for word; - is standard input")
    .option(...ENCODING_FLAG);
}

export function addReadCommands(program: Command): void {
  define(
    program,
    "tally <run>",
    "count the valid answers; for a council, the synthesis",
    "moot tally latest",
    async () => (await import("../handlers/tally.ts")).handleTally,
  ).option("--out <file>", "also write it here: JSON if it ends in .json, else Markdown");
  define(
    program,
    "inspect <run>",
    "say how a run stands, writing nothing",
    "moot inspect latest",
    host("handleInspect"),
  );
  define(program, "list", "list the project's runs, newest first", "moot list --limit 5", host("handleList")).option(
    "--limit <count>",
    "how many (default: 20)",
    numberFlag,
  );
  define(
    program,
    "show <run> <unit>",
    "show exactly what a unit was sent and what came back",
    "moot show latest B001",
    host("handleShow"),
  );
}
