import * as z from "zod";
import { MootError } from "../error.ts";
import { plainName } from "./card.ts";
import { readData, refuseIn } from "./document.ts";
import { check } from "./problems.ts";
import type { Source } from "./source.ts";

const prompt = z.union([z.string().trim().min(1), z.strictObject({ file: z.string().min(1) })], {
  error: ({ input }) => `${input === undefined ? "is missing: expected" : "must be"} text, or { file: path }`,
});

export const agentSchema = z.strictObject({
  $schema: z.string().optional(),
  name: plainName,
  description: z.string().trim().describe("One line for listings."),
  persona: z.string().trim().describe("Who the agent is."),
  prompt: prompt.describe("What it looks for: text, or a file relative to this one. In Markdown, the body."),
  backend: z.string().min(1).optional().describe("The backend to use when the run names none."),
  harness: z.string().min(1).optional().describe("The backend to use whatever the run names."),
  model: z.string().min(1).optional(),
});

export type AgentFile = z.infer<typeof agentSchema>;

/** An agent with its prompt read. */
export type Agent = Omit<AgentFile, "prompt" | "$schema"> & { prompt: string };

const FRONT_MATTER = /^(\s*---[ \t]*\n.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|$)(.*)$/s;

/** The YAML of an agent file and, in Markdown, the body below it. Markdown without front matter has neither. */
export function agentParts(source: Source): { head: Source; body: string } | undefined {
  if (!/\.md$/i.test(source.name)) return { head: source, body: "" };
  const [, text, body = ""] = FRONT_MATTER.exec(source.text.replace(/\r\n?/g, "\n")) ?? [];
  return text === undefined ? undefined : { head: { name: source.name, text }, body: body.trim() };
}

function agentData(source: Source): { head: Source; data: unknown } {
  const parts = agentParts(source);
  const refuse = (message: string) => new MootError("invalid-input", `${source.name} ${message}`);
  if (!parts) throw refuse('has no complete front matter. Put name, description and persona between two "---" lines.');
  const data = readData(parts.head);
  if (!parts.body) return { head: parts.head, data };
  if ("prompt" in Object(data)) throw refuse('has both a "prompt" key and a body. Keep one of them.');
  return { head: parts.head, data: { ...Object(data), prompt: parts.body } };
}

/** With `lenient`, for files written for agent-swarm, an unknown key is a warning and not an error. */
export function parseAgent(source: Source, lenient = false): { agent: AgentFile; warnings: string[] } {
  const { head, data } = agentData(source);
  const { value, problems = [] } = check(agentSchema, data);
  const agent = value ?? (lenient ? agentSchema.strip().safeParse(data).data : undefined);
  if (!agent) refuseIn(head, problems);
  const warnings = problems.map(({ message }) => `${source.name} ${message} It is ignored.`);
  return { agent: agent as AgentFile, warnings };
}
