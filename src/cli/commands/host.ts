import type { Command } from "commander";

export function addHostCommands(_program: Command): void {}
