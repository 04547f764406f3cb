import fs from "node:fs";
import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import { parse, stringify } from "yaml";
import type { Call } from "../../engine/call.ts";
import type { Readiness } from "../contract.ts";
import { type Access, type AgentCli, accessOf, type CliSession } from "./cli.ts";
import { type Advice, describeExit } from "./faults.ts";
import { processPerCall, runCli } from "./per-call.ts";
import { loadSettings, pick } from "./settings.ts";

const INSTALL = "install acli from https://developer.atlassian.com/cloud/acli/";
const ADVICE: Advice = { name: "rovo", login: "acli rovodev auth login", update: INSTALL };
const INSTALLED: Readiness = { ready: true, billing: "plan", detail: "installed; its login shows only in a call" };
const READ = ["open_files", "expand_code_chunks", "expand_folder", "grep"];
const WRITE = ["create_file", "delete_file", "move_file", "find_and_replace_code"];
const ALLOWED: Record<Access, string[]> = { none: [], read: READ, write: [...READ, ...WRITE] };
/** Rovo Dev documents no prompt on stdin, and a brief can be too long for an argument. So the brief goes in its config. */
const INSTRUCTION = "Do the task at the end of your instructions.";

function configFor(session: CliSession, user: { agent?: { modelId?: string } }, call: Call): object {
  const allowed = ALLOWED[accessOf(call)];
  const tools = Object.fromEntries(ALLOWED.write.map((tool) => [tool, allowed.includes(tool) ? "allow" : "deny"]));
  const additionalSystemPrompt = `${call.brief.shared}\n\n${call.brief.own}`;
  return {
    version: 1,
    ...pick(user, ["atlassianBillingSite"]),
    agent: { modelId: session.target.model ?? user.agent?.modelId, additionalSystemPrompt },
    sessions: { persistenceDir: `${session.emptyDir}-sessions` },
    mcp: { mcpConfigPath: session.writeFile('{"mcpServers":{}}') },
    toolPermissions: { default: "deny", tools, bash: { default: "deny", commands: [] } },
  };
}

/** Atlassian's Rovo Dev, built from its documentation and never run against the real program. */
export const rovo: AgentCli = {
  program: "acli",
  install: INSTALL,

  async login(installed) {
    const result = await runCli(installed, ["rovodev", "run", "--help"]);
    if (result.exitCode === 0) return INSTALLED;
    const detail = `Rovo Dev does not start: ${describeExit(result, installed.env)}`;
    return { ready: false, detail, fix: ADVICE.login };
  },

  async start(session) {
    const folder = path.join(session.home, ".rovodev");
    const memory = path.join(folder, "AGENTS.md");
    if (fs.statSync(memory, { throwIfNoEntry: false })?.size) {
      await session.consent(`Rovo Dev adds ${memory} to every call, and Moot cannot stop it. Go on?`);
    }
    const user = loadSettings(path.join(folder, "config.yml"), parse);
    const writeConfig = (call: Call): string => session.writeFile(stringify(configFor(session, user, call)));
    return processPerCall(session, {
      advice: ADVICE,
      env: session.env,
      args: (call) => ["rovodev", "run", "--config-file", writeConfig(call), INSTRUCTION],
      stdin: () => "",
      read: (result) => (result.exitCode === 0 ? { text: stripVTControlCharacters(result.stdout) } : undefined),
    });
  },
};
