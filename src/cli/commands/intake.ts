import type { Command } from "commander";

export function addIntakeCommands(_program: Command): void {}
