import type { Command } from "commander";
import { define } from "../command.ts";

export function addReportCommands(program: Command): void {
  define(
    program,
    "report <run>",
    "write one HTML page to read, print or forward",
    "moot report latest --out report.html",
    async () => (await import("../handlers/report.ts")).handleReport,
  ).option("--out <file>", "the .html file to write (default: report.html in the run's folder)");
}
