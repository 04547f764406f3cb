import fs from "node:fs";
import path from "node:path";
import { parse, stringify } from "smol-toml";
import type { CliSession, InstalledCli } from "./cli.ts";
import { loadSettings, pick } from "./settings.ts";

interface Provider {
  env_key?: string;
  requires_openai_auth?: boolean;
}

interface CodexConfig {
  model?: string;
  model_provider?: string;
  model_providers?: Record<string, Provider>;
  openai_base_url?: string;
  profile?: string;
  profiles?: Record<string, CodexConfig>;
}

const MODEL_SETTINGS = ["model", "model_reasoning_effort", "model_context_window", "model_provider"];
/** The user's settings that say how to reach a model. Instructions, MCP servers, hooks and trust are left out. */
const CARRIED = [...MODEL_SETTINGS, "chatgpt_base_url", "windows"];
const NO_RETRIES = { request_max_retries: 0, stream_max_retries: 0 };
const FEATURES_OFF = [
  ...["apps", "plugins", "hooks", "goals", "memories"],
  ...["image_generation", "view_image", "sleep_tool", "shell_snapshot"],
  ...["unbounded_connection_retries", "enable_request_compression", "incremental_tools"],
];
const BASE_CONFIG = {
  approval_policy: "never",
  web_search: "disabled",
  project_doc_max_bytes: 0,
  check_for_update_on_startup: false,
  skills: { include_instructions: false, bundled: { enabled: false } },
  agents: { enabled: false },
  analytics: { enabled: false },
  tools: { experimental_request_user_input: { enabled: false }, update_plan: { enabled: false } },
  sandbox_workspace_write: { exclude_slash_tmp: true, exclude_tmpdir_env_var: true },
  features: Object.fromEntries(FEATURES_OFF.map((name) => [name, false])),
};

export const userHome = ({ env, home }: InstalledCli): string => env.CODEX_HOME || path.join(home, ".codex");

export function userConfig(installed: InstalledCli): CodexConfig {
  const config = loadSettings<CodexConfig>(path.join(userHome(installed), "config.toml"), parse);
  return { ...config, ...config.profiles?.[config.profile ?? ""] };
}

/** The retries of the built-in provider cannot be set, so a copy of it takes its place. */
function providerOf(config: CodexConfig, { env }: CliSession): object {
  const id = config.model_provider ?? "openai";
  const own = config.model_providers?.[id];
  if (id !== "openai") return own ? { model_providers: { [id]: { ...own, ...NO_RETRIES } } } : {};
  const moot = {
    name: "OpenAI",
    base_url: config.openai_base_url ?? (env.OPENAI_BASE_URL || undefined),
    requires_openai_auth: true,
    env_http_headers: { "OpenAI-Organization": "OPENAI_ORGANIZATION", "OpenAI-Project": "OPENAI_PROJECT" },
    ...NO_RETRIES,
  };
  return { model_provider: "moot", model_providers: { moot } };
}

/**
 * No flag keeps Codex from sending the AGENTS.md of its home, so it gets a home of its own. The login is a link, and a
 * refreshed token reaches the user's file. It lies in the user's Codex folder, since the sandbox refuses a temporary one.
 */
export function privateHome(session: CliSession, config: CodexConfig): string {
  const home = session.makeFolder(path.join(userHome(session), "tmp"));
  const link = process.platform === "win32" ? fs.linkSync : fs.symlinkSync;
  for (const name of ["auth.json", ".env"]) {
    const file = path.resolve(userHome(session), name);
    if (fs.existsSync(file)) link(file, path.join(home, name));
  }
  const carried = { ...pick(config, CARRIED), ...providerOf(config, session) };
  const shell = { ignore_default_excludes: false, set: { HOME: session.home } };
  const settings = { ...carried, ...BASE_CONFIG, shell_environment_policy: shell };
  fs.writeFileSync(path.join(home, "config.toml"), stringify(settings));
  return home;
}
