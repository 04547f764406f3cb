import * as z from "zod";
import { findAgent, listCatalog, loadAgent, type Origin } from "../catalog/find.ts";
import { viewRemarks, whereFrom } from "../catalog/view.ts";
import { type Block, type Doc, heading, table, verbatim } from "../render/doc.ts";
import type { Result } from "../runner/context.ts";
import type { Agent } from "../spec/agent.ts";
import { argument } from "../spec/option.ts";
import { clip } from "../text/words.ts";
import { operation } from "./operation.ts";

export interface AgentsResult extends Result {
  agents: (Origin & Partial<Agent> & { warnings?: string[] })[];
}

function view({ agents }: AgentsResult): Doc {
  const rows = agents.map((agent) => {
    const pin = [agent.harness ?? agent.backend, agent.model].filter(Boolean).join(", ");
    return [agent.name, whereFrom(agent), clip(agent.description ?? "(broken)", 200) + (pin && ` [${pin}]`)];
  });
  const titled = (title: string, text?: string): Block[] => (text ? [heading(2, title), verbatim(text)] : []);
  const texts = agents.flatMap(({ persona, prompt }) => [...titled("Persona", persona), ...titled("Prompt", prompt)]);
  return [table(["Agent", "From", "Role"], rows), ...viewRemarks(agents), ...texts];
}

export const agents = operation({
  summary: "list council roles and where each comes from, or show one in full",
  example: "agents skeptical-buyer",
  section: "prepare",
  tool: "moot_look",
  isRepeatable: true,
  input: z.strictObject({ name: argument(z.string().trim().toLowerCase().optional(), "the agent to show in full") }),
  async run({ name }, context): Promise<AgentsResult> {
    const all = listCatalog(context, "agents", (entry) => {
      const { agent, warnings } = loadAgent(context, entry);
      const { persona: _, prompt: __, ...summary } = agent;
      return { ...summary, warnings };
    });
    if (!name) return { status: "ok", agents: all, next: "moot agents product-manager" };
    const { agent } = findAgent(context, name);
    // A name such as product-manager-codex has no file, and comes from that of its role.
    const origin = all.findLast((role) => `${name}-`.startsWith(`${role.name}-`)) as Origin;
    const partner = name === "principal-engineer" ? "product-manager" : "principal-engineer";
    const next = `moot run 2 "YOUR QUESTION" --agents ${name},${partner}`;
    return { status: "ok", agents: [{ ...origin, ...agent }], next };
  },
  view,
});
