import type { Command } from "commander";
import { define } from "../command.ts";

const handlers = () => import("../handlers/catalog.ts");

export function addCatalogCommands(program: Command): void {
  const presets = "list ready-made panels, juries and councils, and where each comes from";
  define(program, "presets", presets, "moot presets", async () => (await handlers()).showPresets);
  const agents = "list council roles and where each comes from, or show one in full";
  define(program, "agents [name]", agents, "moot agents skeptical-buyer", async () => (await handlers()).showAgents);
}
