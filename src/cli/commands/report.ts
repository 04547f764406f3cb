import type { Command } from "commander";

export function addReportCommands(_program: Command): void {}
