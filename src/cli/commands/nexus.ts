import type { Command } from "commander";

export function addNexusCommands(_program: Command): void {}
