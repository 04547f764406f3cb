import type { Command } from "commander";

export function addCatalogCommands(_program: Command): void {}
