import type { Command } from "commander";
import { define, ENCODING_FLAG, numberFlag } from "../command.ts";

export function addAnalysisCommands(program: Command): void {
  define(
    program,
    "compare <a> <b>",
    "test two runs of the same cards against each other",
    "moot compare buyer-panel-20270102-k3x9 latest",
    async () => (await import("../handlers/compare.ts")).handleCompare,
  );
  define(
    program,
    "calibrate <run>",
    "check and correct a panel with real people's answers",
    "moot calibrate latest --real answers.csv",
    async () => (await import("../handlers/calibrate.ts")).handleCalibrate,
  )
    .option("--real <file>", "a table of real answers, with the columns id and the field; - is standard input")
    .option(...ENCODING_FLAG)
    .option("--sample <size>", "draw the people to ask, as a sheet to fill in", numberFlag)
    .option("--out <file>", "where that sheet goes (default: RUN-sample.csv)")
    .option("--field <name>", "a yes/no or number field (default: the rate, or else the first number)")
    .option("--variant <name>", "the variant or price that the people saw");
  const exporter: Command = define(
    program,
    "export <run>",
    "print one row per job, card and answer together",
    "moot export latest --out answers.csv",
    async () => (await import("../handlers/export.ts")).exportHandler(exporter.opts().json),
  )
    .option("--format <format>", "csv or jsonl (default: csv, or as --out ends)")
    .option("--out <file>", "write this file instead of printing");
}
