import type { Command } from "commander";
import { define, ENCODING_FLAG, listFlag, numberFlag, repeatedFlag } from "../command.ts";
import { withBackendFlags } from "./drive.ts";

const handlers = () => import("../handlers/intake.ts");
const FILES = "--intake intake.yml --answers answers.json";

function addNewCommand(program: Command): void {
  const command = define(
    program,
    "new [kind]",
    "start a panel, jury, fanout or council of your own, as files to edit",
    'moot new panel --pitch pitch.md --audience "Parents who cycle to work" --draft',
    async () => (await import("../handlers/new.ts")).handleNew,
  )
    .option("--name <name>", "its folder, or a council's preset (default: the kind)")
    .option("--defaults", "ask nothing on a terminal: what no flag answers takes its default")
    .option(...ENCODING_FLAG)
    .optionsGroup("Panels and juries:")
    .option("--pitch <file or text>", "what they read; - is standard input (default: a sample)")
    .option("--question <text>", "the yes-or-no question that is counted")
    .option("--audience <sentence>", "who a panel stands for")
    .option("--draft", "have a model draft the profile from that sentence; naming a backend implies it")
    .option("--n <count>", "a panel's size", numberFlag)
    .option("--lenses <a,b>", "a jury's angles, one for each juror", listFlag)
    .optionsGroup("Fan-outs:")
    .option("--task <file or text>", "what each agent does in its own file or folder")
    .option("--scopes <a,b>", "those files or folders, one for each agent", listFlag)
    .optionsGroup("Councils:")
    .option("--topic <text>", "the question to decide")
    .option("--decision <words>", 'the stances to choose from, as in "Ship / Defer / Reject"')
    .option("--agents <a,b>", "2 to 5 roles; a new one gets a file to edit", listFlag)
    .option("--rounds <count>", "1 to 5", numberFlag);
  withBackendFlags(command);
}

function addIntakeGroup(program: Command): void {
  const intake = program
    .command("intake")
    .description("ask first: put questions a few at a time, and turn the answers into a brief")
    .addHelpText("after", `\nExample:\n  moot intake plan ${FILES}`);
  const step = (verb: "plan" | "record" | "render", summary: string, flags = ""): Command =>
    define(intake, verb, summary, `moot intake ${verb} ${FILES}${flags}`, async () => (await handlers())[verb])
      .requiredOption("--intake <file>", "the questions, in YAML or JSON")
      .requiredOption("--answers <file>", "the answers so far; it need not exist yet")
      .option(...ENCODING_FLAG);
  const example = "moot intake check intake.yml";
  define(intake, "check <file>", "check an intake file", example, async () => (await handlers()).check).option(
    ...ENCODING_FLAG,
  );
  step("plan", "list what to ask next; exit 2 while a must-have is open");
  step("record", "record answers", ' --set reader="Shop owners" --set budget=UNKNOWN --default tone')
    .option("--set <id=value>", "an answer, UNKNOWN, or - for standard input; repeatable", repeatedFlag)
    .option("--default <id>", "take the question's default, unconfirmed; repeatable", repeatedFlag)
    .option("--reset <id>", "open a question again; repeatable", repeatedFlag);
  step("render", "write the answers as a Markdown brief", " --out brief.md").option(
    "--out <file>",
    "where to write it (default: print it)",
  );
}

function addSkillGroup(program: Command): void {
  const example = "moot skill install";
  const skill = program
    .command("skill")
    .description("teach your coding assistant to moderate a run")
    .addHelpText("after", `\nExample:\n  ${example}`);
  const summary = "put the moderator skill where Claude Code and Codex look";
  define(skill, "install", summary, example, async () => (await handlers()).install)
    .option("--global", "for every project, in your home folder")
    .option("--force", "replace a copy that you have edited");
}

export function addIntakeCommands(program: Command): void {
  for (const add of [addNewCommand, addIntakeGroup, addSkillGroup]) add(program);
}
