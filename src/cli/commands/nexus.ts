import type { Command } from "commander";
import { define, ENCODING_FLAG, repeatedFlag } from "../command.ts";
import { withDriveFlags } from "./drive.ts";

type Handlers = typeof import("../handlers/nexus.ts");

const handler = (name: keyof Handlers) => async () => (await import("../handlers/nexus.ts"))[name];
const APPROVED = "the user has agreed to the plan's commands";

const BY_HAND = `
Examples:
  moot nexus create --plan plan.json
  moot nexus run latest
By hand, each task goes: start, do the work, record, verify, accept.`;

function addTaskCommands(nexus: Command): void {
  const step = (verb: keyof Handlers, summary: string, flags = ""): Command =>
    define(nexus, `${verb} <run> <task>`, summary, `moot nexus ${verb} latest about${flags}`, handler(verb));
  step("start", "open an attempt at a task, to be done by hand");
  step("record", "note how the attempt ended", ' --summary "Wrote the page"')
    .option("--outcome <outcome>", "completed (the default), failed, blocked or ambiguous")
    .option("--summary <text>", "what was done, or what stood in the way");
  step("verify", "run the task's checks, and look for changes outside its scope")
    .option("--keep <path>", "a change there is the user's own, and no task's (repeatable)", repeatedFlag)
    .option("--approved", `${APPROVED}; needed again only if the project was copied`);
  step("accept", "accept verified work, if nothing has changed since");
  step("retry", "make a task ready for another attempt").option("--extra", "allow one attempt past maxAttempts");
  step("cancel", "give a task up; its files stay as they are");
}

export function addNexusCommands(program: Command): void {
  define(
    program,
    "plan <run>",
    "export a fan-out as a Nexus plan",
    "moot plan latest --out plan.json",
    handler("plan"),
  ).option("--out <file>", "where to write it (default: in the run's folder)");
  const nexus = program
    .command("nexus")
    .description("run tasks that edit files, and accept only verified work")
    .addHelpText("after", BY_HAND);
  define(nexus, "create", "make a Nexus run from a plan", "moot nexus create --plan plan.json", handler("create"))
    .requiredOption("--plan <file>", "a plan: written by hand, or exported by moot plan")
    .option(...ENCODING_FLAG)
    .option("--approved", APPROVED);
  const example = "moot nexus run latest --backend claude";
  const run = define(
    nexus,
    "run <run>",
    "do every task unattended, each in a git worktree",
    example,
    async () => (await import("../handlers/nexus-run.ts")).handleNexusRun,
  );
  withDriveFlags(run.option("--approved", APPROVED));
  addTaskCommands(nexus);
  define(nexus, "inspect <run>", "show where each task stands", "moot nexus inspect latest", handler("inspect"));
}
