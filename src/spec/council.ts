import * as z from "zod";
import { quoted } from "../text/words.ts";

export const roundsSchema = z.int().min(1).max(5);

/** Agent names, in lower case and without repeats. */
export const rosterSchema = z
  .array(z.string().trim().toLowerCase().min(1))
  .overwrite((names) => [...new Set(names)])
  .refine((names) => names.length >= 2 && names.length <= 5, {
    error: ({ input }) => `must name 2 to 5 different agents, not ${(input as string[]).length}`,
  })
  .describe("2 to 5 different agents.");

const RESOLVE_WORDS = {
  off: ["off", "none", "no", "false", "0", "agents", "agent"],
  orchestrator: ["orchestrator", "on", "yes", "true", "1"],
};
const resolveError = ({ input }: { input: unknown }): string => `must be "off" or "orchestrator", not ${quoted(input)}`;

/** Who writes the directive between rounds, in any of the spellings that agent-swarm takes. */
export const resolveSchema = z
  .union([z.string(), z.boolean()], { error: resolveError })
  .transform((typed) => {
    const word = String(typed).trim().toLowerCase();
    return Object.entries(RESOLVE_WORDS).find(([, words]) => words.includes(word))?.[0] ?? word;
  })
  .pipe(z.enum(["off", "orchestrator"], { error: resolveError }))
  .describe('Who writes the directive between rounds: "off" (code) or "orchestrator" (a model).');

export type Resolve = z.infer<typeof resolveSchema>;

/** Stances are the same if they differ only in letter case, spacing or a final full stop. */
export const stanceKey = (stance: string): string =>
  stance
    .normalize("NFC")
    .trim()
    .replace(/[.。]$/, "")
    .replace(/\s+/g, " ")
    .trim()
    .toLowerCase();

/**
 * The words of "Fix now / Defer / Reject". A decision that is a sentence, such as "Should we adopt CI/CD?", has none:
 * the agents then choose their own stances.
 */
export function decisionWords(decision = ""): string[] {
  const list = decision.replace(/^[^/|]*:\s/, "").trim();
  const spaced = /\s[/|]\s/.test(list);
  const words = list.split(spaced ? /\s[/|]|[/|]\s/ : /[/|／]/).map((word) => word.trim().replace(/[.。]$/, ""));
  const isWord = (word: string): boolean => !/[?？\n]/.test(word) && word.split(/\s+/).length <= (spaced ? 8 : 2);
  const byKey = new Map<string, string>();
  for (const word of words) if (word && !byKey.has(stanceKey(word))) byKey.set(stanceKey(word), word);
  const distinct = [...byKey.values()];
  return distinct.length >= 2 && distinct.every(isWord) ? distinct : [];
}
