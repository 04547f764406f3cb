import * as z from "zod";
import { type Card, matching } from "./card.ts";
import { readData, refuseIn } from "./document.ts";
import { check } from "./problems.ts";
import { invalidInput, type Source } from "./source.ts";

const prompt = z.union([z.string().trim().min(1), z.strictObject({ file: z.string().min(1) })], {
  error: ({ input }) => `${input === undefined ? "is missing: expected" : "must be"} text, or { file: path }`,
});

const agentName = matching(/^[a-z0-9][a-z0-9._-]{0,63}$/, "1 to 64 lowercase letters, digits, ., _ or -");

export const agentSchema = z.strictObject({
  $schema: z.string().optional(),
  name: agentName,
  description: z.string().trim().describe("One line for listings."),
  persona: z.string().trim().optional().describe("Who the agent is, unless the prompt says so."),
  prompt: prompt.describe("What it looks for: text, or a file relative to this one. In Markdown, the body."),
  backend: z.string().min(1).optional().describe("The backend to use when the run names none."),
  harness: z.string().min(1).optional().describe("The backend to use whatever the run names."),
  model: z
    .string()
    .min(1)
    .optional()
    .describe(
      "`inherit` is the run's model. Without a `harness` or another `backend`, Claude Code's short names, such as `sonnet`, apply on `claude` only.",
    ),
});

type AgentFile = z.infer<typeof agentSchema>;

/** An agent with its prompt read. */
export type Agent = Omit<AgentFile, "prompt" | "$schema"> & {
  prompt: string;
  /** The only backend that `model` is meant for. On any other, the agent takes the run's model. */
  modelFor?: "claude";
};

/** How Claude Code runs a sub-agent. None of it applies to a council's member, which only gives an opinion. */
const SUB_AGENT_KEYS = [
  "tools",
  "disallowedTools",
  "permissionMode",
  "maxTurns",
  "skills",
  "mcpServers",
  "hooks",
  "memory",
  "background",
  "effort",
  "isolation",
  "color",
  "initialPrompt",
];

const CLAUDE_CODE_ALIAS = /^(?:sonnet|opus|haiku|fable|opusplan|best)(?:\[1m\])?$/i;

/** An agent's model. A name that only Claude Code knows is marked, so that it reaches no other backend. */
export function modelOf({ model, persona, harness, backend }: AgentFile): Pick<Agent, "model" | "modelFor"> {
  if (!model || /^inherit$/i.test(model)) return { model: undefined };
  const mayBeOnClaudeCode = !harness && (backend ?? "claude") === "claude";
  const isClaudeCodeName = CLAUDE_CODE_ALIAS.test(model) || (persona === undefined && model.startsWith("claude-"));
  return mayBeOnClaudeCode && isClaudeCodeName ? { model, modelFor: "claude" } : { model };
}

const isMarkdown = ({ name }: Source): boolean => /\.md$/i.test(name);

const FRONT_MATTER = /^(\s*---[ \t]*\n.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|$)(.*)$/s;

/** An unquoted one-line description with ": " or " #". Sub-agents often have one, and YAML would misread it. */
const BARE_DESCRIPTION = /^description: +(?![\s"'>|#])(?=.*(?:: | #\S))(.+)$(?!\n[ \t]+\S)/m;

/** The YAML of an agent file and, in Markdown, the body below it. Markdown without front matter has neither. */
export function agentParts(source: Source): { head: Source; body: string } | undefined {
  if (!isMarkdown(source)) return { head: source, body: "" };
  const [, text, body = ""] = FRONT_MATTER.exec(source.text.replace(/\r\n?/g, "\n")) ?? [];
  if (text === undefined) return undefined;
  const yaml = text.replace(BARE_DESCRIPTION, (_, description) => `description: ${JSON.stringify(description)}`);
  return { head: { name: source.name, text: yaml }, body: body.trim() };
}

function agentData(source: Source): { head: Source; data: unknown } {
  const parts = agentParts(source);
  const refuse = (message: string) => invalidInput(`${source.name} ${message}`);
  if (!parts) throw refuse('has no complete front matter. Put name and description between two "---" lines.');
  const data = readData(parts.head);
  if (!parts.body) return { head: parts.head, data };
  if ("prompt" in Object(data)) throw refuse('has both a "prompt" key and a body. Keep one of them.');
  const fields = Object.entries(Object(data)).filter(([key]) => !SUB_AGENT_KEYS.includes(key));
  return { head: parts.head, data: { ...Object.fromEntries(fields), prompt: parts.body } };
}

/** An unknown key is only a warning in a file written for another program: with `lenient`, or in a sub-agent. */
export function parseAgent(source: Source, lenient = false): { agent: AgentFile; warnings: string[] } {
  const { head, data } = agentData(source);
  const { value, problems = [] } = check(agentSchema, data);
  const isSubAgent = isMarkdown(source) && !("persona" in Object(data));
  const agent = value ?? (lenient || isSubAgent ? agentSchema.strip().safeParse(data).data : undefined);
  if (!agent) refuseIn(head, problems);
  const warnings = problems.map(({ message }) => `${source.name} ${message} It is ignored.`);
  return { agent: agent as AgentFile, warnings };
}

export const cardOf = ({ name, ...fields }: Agent): Card => ({
  id: name,
  ...Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)),
});
