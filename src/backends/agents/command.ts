import fs from "node:fs";
import path from "node:path";
import { paragraphs } from "../../text/words.ts";
import type { AgentCli } from "./cli.ts";
import { processPerCall } from "./per-call.ts";

/** The program does not run in the project folder, so `node agent.js` needs the full path of its script. */
function withFullPath(word: string, dir: string): string {
  const file = path.resolve(dir, word);
  return /[./\\]/.test(word) && fs.existsSync(file) && fs.statSync(file).isFile() ? file : word;
}

/** Any program that reads a prompt on stdin and writes its reply to stdout. */
export const command: AgentCli = {
  login: async ({ program }) => ({ ready: true, detail: `runs ${program}` }),
  async start(session) {
    const { target, env, dir } = session;
    const args = (target.command ?? []).slice(1).map((word) => withFullPath(word, dir));
    return processPerCall(session, {
      advice: { name: path.basename(session.program) },
      env: { ...env, MOOT_MODEL: target.model },
      args: () => args,
      stdin: ({ brief }) => paragraphs(brief.shared, brief.own),
      read: (result) => (result.exitCode === 0 ? { text: result.stdout } : undefined),
    });
  },
};
