import type { Command } from "commander";
import { ENCODING_FLAG, listFlag, numberFlag, repeatedFlag } from "../command.ts";

/** What `init` and `run` both take. */
export const withStudyFlags = (command: Command): Command =>
  command
    .argument("[rounds]", "a council's rounds, 1 to 5")
    .argument("[topic...]", "a council's question")
    .option("--preset <name>", 'a bundled or saved study; see "moot presets"')
    .option("--seed <number>", "the same seed deals the same cards", numberFlag)
    .option("--wave <size>", "sub-agents or processes at once (default: 10)", numberFlag)
    .option("--approved", "the user has agreed to go over the budget (26 calls), and to a fan-out's commands")
    .option(...ENCODING_FLAG)
    .optionsGroup("Panels, juries and fan-outs:")
    .option("--definition <file>", "the study, in JSON or YAML")
    .option("--context <name=file>", "what the units read; - is standard input; repeatable", repeatedFlag)
    .option("--profile <file>", "the audience that a panel is dealt from")
    .option("--population <file>", "deal real rows in place of a profile: CSV, TSV, XLSX, JSON or JSON Lines")
    .option("--columns <a,b>", "the population's columns that a model may see", listFlag)
    .option("--n <count>", "a panel's size (a preset's default: 24)", numberFlag)
    .option("--units <file>", "a fan-out's units, in JSON or YAML, or as a table")
    .option("--variant <name=file>", "one version of a context; give two or more to compare them", repeatedFlag)
    .option("--ladder <name=prices>", "give a context each price in turn, as in price=3.50,4.20")
    .option("--repeat <times>", "ask each card this often, to measure noise", numberFlag)
    .optionsGroup("Councils:")
    .option("--agents <a,b>", '2 to 5 roles, in place of a preset; see "moot agents"', listFlag)
    .option("--goal <text>", "what the council is for")
    .option("--decision <words>", 'the stances to choose from, as in "Ship / Defer / Reject"')
    .option("--doc <file>", "a document that every agent reads whole; repeatable", repeatedFlag)
    .option("--resolve <mode>", "who writes the next round's directive: off (code) or orchestrator")
    .option("--until-settled", "skip the remaining rounds once no stance moves")
    .option("--diff <base>", "review git diff BASE...HEAD, with the reviewers as they are at BASE")
    .option("--path <pathspec>", "review only this; repeatable, or list them after --", repeatedFlag)
    .option("--exclude <glob>", "leave these files out of the review; repeatable", repeatedFlag)
    .option("--fail-on <stances>", "exit 3 if these stances win or hold half the votes", listFlag);
