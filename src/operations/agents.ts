import * as z from "zod";
import { findAgent, listCatalog, loadAgent, type Origin } from "../catalog/find.ts";
import type { Context, Result } from "../runner/context.ts";
import type { Agent } from "../spec/agent.ts";
import { parseInput } from "../spec/problems.ts";

export const agentsInput = z.strictObject({
  name: z.string().trim().toLowerCase().optional().describe("Show this agent alone, with its persona and prompt."),
});

export interface AgentsResult extends Result {
  agents: (Origin & Partial<Agent> & { warnings?: string[] })[];
}

/** Lists the council roles, each with where it came from and what it overrides. A broken one has a `problem`. */
export async function agents(input: z.input<typeof agentsInput>, context: Context): Promise<AgentsResult> {
  const { name } = parseInput(agentsInput, input);
  const all = listCatalog(context, "agents", (entry) => {
    const { agent, warnings } = loadAgent(context, entry);
    const { persona: _, prompt: __, ...summary } = agent;
    return { ...summary, warnings };
  });
  if (!name) return { status: "ok", agents: all, next: "moot agents product-manager" };
  const { agent } = findAgent(context, name);
  // A name such as product-manager-codex has no file, and comes from that of its role.
  const origin = all.findLast((one) => `${name}-`.startsWith(`${one.name}-`)) as Origin;
  const partner = name === "principal-engineer" ? "product-manager" : "principal-engineer";
  return {
    status: "ok",
    agents: [{ ...origin, ...agent }],
    next: `moot run 2 "YOUR QUESTION" --agents ${name},${partner}`,
  };
}
