import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import type { Context, Result } from "../runner/context.ts";
import { toggle } from "../spec/option.ts";
import { loadFile, writeAtomic } from "../store/files.ts";
import { bundled, outputPath } from "../store/project.ts";
import { digest } from "../text/digest.ts";
import { operation } from "./operation.ts";

export interface SkillCopy {
  assistant: string;
  path: string;
  /** `kept` and `replaced` are copies that the user had edited. */
  outcome: "installed" | "updated" | "current" | "kept" | "replaced";
}

export interface SkillResult extends Result {
  status: "installed" | "incomplete";
  copies: SkillCopy[];
}

const SKILL = path.join("skills", "moot", "SKILL.md");

/** The last line holds a digest of the rest, which tells an older release's copy from one that was edited. */
const sealed = (text: string): string => `${text}\n<!-- moot skill ${digest(text)} -->\n`;
const isUntouched = (text: string): boolean => text === sealed(text.replace(/\n<!-- moot skill \w+ -->\n$/, ""));

function outcomeFor(file: string, skill: string, force: boolean): SkillCopy["outcome"] {
  if (!fs.existsSync(file)) return "installed";
  const text = loadFile(file).text.replaceAll("\r\n", "\n");
  if (text === skill) return "current";
  if (isUntouched(text)) return "updated";
  return force ? "replaced" : "kept";
}

function places(context: Context, global: boolean): { assistant: string; path: string }[] {
  const place = (folder: string, moved?: string): string =>
    global ? path.resolve(context.home, moved || folder, SKILL) : outputPath(context, path.join(folder, SKILL));
  return [
    { assistant: "Claude Code", path: place(".claude", context.env.CLAUDE_CONFIG_DIR) },
    { assistant: "Codex", path: place(".agents") },
  ];
}

const OUTCOMES: Record<SkillCopy["outcome"], string> = {
  installed: "installed",
  updated: "updated",
  current: "already up to date",
  kept: "left alone, because it was edited; --force discards the edits",
  replaced: "replaced, and its edits are gone",
};

export const skillInstall = operation({
  summary: "put the moderator skill where Claude Code and Codex look",
  example: "skill install",
  section: "prepare",
  input: z.strictObject({
    global: toggle("for every project, in your home folder"),
    force: toggle("replace a copy that you have edited"),
  }),
  async run({ global = false, force = false }, context): Promise<SkillResult> {
    const skill = sealed(loadFile(bundled("skill", "moot", "SKILL.md")).text);
    const copies = places(context, global).map((copy) => ({ ...copy, outcome: outcomeFor(copy.path, skill, force) }));
    for (const { path: file, outcome } of copies)
      if (outcome !== "current" && outcome !== "kept") writeAtomic(file, skill);
    if (copies.some(({ outcome }) => outcome === "kept"))
      return { status: "incomplete", copies, next: `moot skill install${global ? " --global" : ""} --force` };
    return { status: "installed", copies, next: 'ask your assistant, "Have a Moot panel read my pitch"' };
  },
  view: ({ copies }) =>
    copies.map(({ assistant, path, outcome }) => `${assistant}: ${path} ${OUTCOMES[outcome]}.`).join("\n"),
});
