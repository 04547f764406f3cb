import type { Command } from "commander";
import { define } from "../command.ts";

export function addServeCommands(program: Command): void {
  define(
    program,
    "mcp",
    "serve these operations to an MCP client over stdio",
    "moot mcp -d /path/to/project",
    async () => {
      const { serve } = await import("../../mcp/server.ts");
      return (_input, context) => serve(context).then(() => undefined);
    },
  );
}
