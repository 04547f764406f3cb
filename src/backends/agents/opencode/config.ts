import fs from "node:fs";
import path from "node:path";
import JSON5 from "json5";
import { type Env, withoutVariables } from "../../../process/find.ts";
import { backendError } from "../../contract.ts";
import type { Access, CliSession, InstalledCli } from "../cli.ts";
import { KEY_FILES, loadSettings, parseSettings, pick } from "../settings.ts";

interface OpenCodeConfig {
  model?: string | { providerID: string; model: string; variant?: string };
  provider?: Record<string, object>;
  providers?: Record<string, object>;
}

/** The user's settings that say how to reach a model. Instructions, agents, plugins and MCP servers are left out. */
const CARRIED = ["model", "provider", "enabled_providers", "disabled_providers"];
const ANSWER = { "*": "deny", StructuredOutput: "allow" };
const READ = {
  ...ANSWER,
  read: { "*": "allow", ...Object.fromEntries(KEY_FILES.map((name) => [`*${name}`, "deny"])) },
  grep: "allow",
  glob: "allow",
};
const PERMISSIONS: Record<Access, object> = {
  none: ANSWER,
  read: READ,
  write: { ...READ, edit: { "*": "allow", ".git": "deny", ".git/*": "deny" } },
};
const OFF = ["PROJECT_CONFIG", "CLAUDE_CODE", "EXTERNAL_SKILLS", "AUTOUPDATE", "AUTOCOMPACT", "LSP_DOWNLOAD"];

export const agentName = (access: Access): string => `moot-${access}`;

const isTable = (value: unknown): value is Record<string, unknown> => value?.constructor === Object;

function merge(base: unknown, over: unknown): unknown {
  if (!isTable(base) || !isTable(over)) return over;
  return { ...base, ...Object.fromEntries(Object.entries(over).map(([key, value]) => [key, merge(base[key], value)])) };
}

/** `{file:…}` is relative to the file that holds it. */
const parseIn = (folder: string) => (text: string) =>
  JSON5.parse(text, (_key, value) =>
    typeof value === "string" ? value.replace(/(?<=\{file:)[^~}][^}]*/g, (file) => path.resolve(folder, file)) : value,
  );

/** The user's own settings, in OpenCode's order. A project's are never read. */
export function userConfig({ env, home }: InstalledCli): OpenCodeConfig {
  const global = path.join(env.XDG_CONFIG_HOME || path.join(home, ".config"), "opencode");
  const inFolder = (folder?: string): string[] =>
    folder ? ["opencode.json", "opencode.jsonc"].map((name) => path.join(folder, name)) : [];
  const files = [
    path.join(global, "config.json"),
    ...inFolder(global),
    ...(env.OPENCODE_CONFIG ? [env.OPENCODE_CONFIG] : []),
    ...inFolder(path.join(home, ".opencode")),
    ...inFolder(env.OPENCODE_CONFIG_DIR),
  ];
  const layers = files.map((file) => loadSettings(file, parseIn(path.dirname(file))));
  const inline = parseSettings("OPENCODE_CONFIG_CONTENT", env.OPENCODE_CONFIG_CONTENT ?? "", JSON5.parse);
  return [...layers, inline].reduce(merge, {}) as OpenCodeConfig;
}

/** The run's model, or else the user's default. */
export function chosenModel(installed: InstalledCli): string | undefined {
  const model = installed.target.model ?? userConfig(installed).model;
  if (typeof model !== "object") return model;
  const name = `${model.providerID}/${model.model}`;
  return model.variant ? `${name}#${model.variant}` : name;
}

export function parseModel(model: string | undefined): { providerID: string; modelID: string } | undefined {
  if (model === undefined) return undefined;
  const [, providerID, modelID] = /^([^/]+)\/(.+)$/.exec(model) ?? [];
  if (providerID && modelID) return { providerID, modelID };
  throw backendError(`OpenCode names a model as provider/model, not "${model}". List them with: opencode models`);
}

/** OpenCode installs its plugin kit from npm into any config folder that does not seem to have it. */
function emptyConfigHome(session: CliSession): string {
  const home = session.makeFolder();
  const lock = { packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } };
  fs.mkdirSync(path.join(home, "opencode", "node_modules"), { recursive: true });
  fs.writeFileSync(path.join(home, "opencode", "package-lock.json"), JSON.stringify(lock));
  return home;
}

/** The environment of an OpenCode that has the user's logins and providers, and nothing else of theirs. Both versions read these settings. */
export function isolatedEnv(session: CliSession, settings: object = {}): Env {
  const prompt = "Follow the instructions below, and do what the message asks.";
  const agentWith = (permission: object) => ({ mode: "primary", prompt, permission });
  const agents = Object.entries(PERMISSIONS).map(([access, rules]) => [agentName(access as Access), agentWith(rules)]);
  const base = { agent: Object.fromEntries(agents), snapshot: false, share: "disabled", formatter: false, lsp: false };
  const home = emptyConfigHome(session);
  return {
    ...withoutVariables(session.env, /^OPENCODE_(CONFIG|PERMISSION|PASSWORD|AUTO_SHARE|SERVER_)/),
    ...Object.fromEntries(OFF.map((name) => [`OPENCODE_DISABLE_${name}`, "1"])),
    OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...pick(userConfig(session), CARRIED), ...base, ...settings }),
    XDG_CONFIG_HOME: home,
    // Hides ~/.opencode, and leaves HOME for the providers that keep credentials there.
    OPENCODE_TEST_HOME: home,
  };
}
