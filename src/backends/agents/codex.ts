import fs from "node:fs";
import path from "node:path";
import type { Env } from "../../process/find.ts";
import type { Readiness } from "../contract.ts";
import { jsonLines } from "../json.ts";
import { type Access, type AgentCli, accessOf, type CliSession, type InstalledCli, systemPrompt } from "./cli.ts";
import { readCodex } from "./codex-events.ts";
import { privateHome, userConfig, userHome } from "./codex-home.ts";
import { type Advice, describeExit } from "./faults.ts";
import { processPerCall, runCli } from "./per-call.ts";
import { withoutVariables } from "./settings.ts";

const INSTALL = "npm install -g @openai/codex";
const ADVICE: Advice = { name: "codex", login: "codex login", update: INSTALL };
const BASE_ARGS = ["exec", "--json", "--ephemeral", "--skip-git-repo-check", "--ignore-rules"];
const API_KEY = /^CODEX_API_KEY$/;

const override = (key: string, value: string | boolean): string[] => ["-c", `${key}=${JSON.stringify(value)}`];

const TOOLS: Record<Access, string[]> = {
  none: [
    ...["--sandbox", "read-only", ...override("features.shell_tool", false)],
    ...[...override("include_permissions_instructions", false), ...override("include_environment_context", false)],
  ],
  read: ["--sandbox", "read-only"],
  write: ["--sandbox", "workspace-write"],
};
const NO_TOOLS = {
  tool_mode: undefined,
  multi_agent_version: undefined,
  experimental_supported_tools: [],
  apply_patch_tool_type: null,
};

/** Some tools belong to a model's entry in Codex's catalog, and no flag removes them. An edited catalog does. */
async function toollessCatalog(session: CliSession, env: Env): Promise<string[]> {
  const { stdout } = await runCli(session, ["debug", "models"], env);
  const [catalog] = jsonLines<{ models?: object[] }>(stdout);
  if (!catalog?.models?.length) return [];
  const models = catalog.models.map((model) => ({ ...model, ...NO_TOOLS }));
  return override("model_catalog_json", session.writeFile(JSON.stringify({ ...catalog, models })));
}

const hasAuthFile = (installed: InstalledCli): boolean => fs.existsSync(path.join(userHome(installed), "auth.json"));

function ownProviderLogin(installed: InstalledCli): Readiness | undefined {
  const { model_provider: id = "openai", model_providers } = userConfig(installed);
  const { env_key: key, requires_openai_auth } = model_providers?.[id] ?? {};
  if (id === "openai" || requires_openai_auth) return undefined;
  const hasKey = !key || installed.env[key] || fs.existsSync(path.join(userHome(installed), ".env"));
  if (!hasKey) return { ready: false, detail: `its provider "${id}" has no key`, fix: `export ${key}=…` };
  return { ready: true, billing: key ? "tokens" : undefined, detail: `uses the provider "${id}"` };
}

function openaiLogin(installed: InstalledCli, loggedIn: boolean, status: string): Readiness {
  const stored = loggedIn && hasAuthFile(installed);
  if (stored && /using ChatGPT/.test(status)) return { ready: true, billing: "plan", detail: "logged in with ChatGPT" };
  if (stored || installed.env.CODEX_API_KEY)
    return { ready: true, billing: "tokens", detail: "paid per token, through an API key" };
  if (!loggedIn) return { ready: false, detail: "not logged in", fix: ADVICE.login };
  const detail = "its login is in the system keyring, which an isolated Codex cannot use";
  return { ready: false, detail, fix: "codex login -c cli_auth_credentials_store=file" };
}

export const codex: AgentCli = {
  install: INSTALL,
  versions: { oldest: ["0.147.0"], update: INSTALL },
  provider: "openai",

  async login(installed) {
    const ownProvider = ownProviderLogin(installed);
    const store = hasAuthFile(installed) ? override("cli_auth_credentials_store", "file") : [];
    const result = await runCli(installed, ["login", "status", ...store]);
    const status = result.stderr + result.stdout;
    const loggedIn = result.exitCode === 0;
    if (loggedIn || /not logged in/i.test(status)) return ownProvider ?? openaiLogin(installed, loggedIn, status);
    return { ready: false, detail: `too old or broken: ${describeExit(result, installed.env)}`, fix: INSTALL };
  },

  async start(session) {
    const config = userConfig(session);
    const home = privateHome(session, config);
    const inherited = session.billing === "plan" ? withoutVariables(session.env, API_KEY) : session.env;
    // `$name` in a brief would bring in that skill from ~/.agents, so HOME moves too.
    const env = { ...inherited, CODEX_HOME: home, HOME: home };
    const model = session.target.model ?? config.model;
    const catalog = await toollessCatalog(session, env);
    return processPerCall(session, {
      advice: ADVICE,
      env,
      canStartEarly: true,
      args: (call) => [
        ...BASE_ARGS,
        ...TOOLS[accessOf(call)],
        ...(call.workspace ? [] : catalog),
        ...override("model_instructions_file", session.writeFile(systemPrompt(call))),
        ...["--output-schema", session.writeFile(JSON.stringify(call.schema))],
        ...(model ? [`--model=${model}`] : []),
        "-",
      ],
      stdin: (call) => call.brief.own,
      read(result) {
        const outcome = readCodex(result.stdout, ADVICE, env);
        return outcome && { model, ...outcome };
      },
    });
  },
};
