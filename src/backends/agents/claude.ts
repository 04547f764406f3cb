import path from "node:path";
import { type Env, withoutVariables } from "../../process/find.ts";
import type { Readiness } from "../contract.ts";
import { imageBlock, userContent } from "../pictures.ts";
import { readClaude } from "./claude-events.ts";
import { type Access, type AgentCli, accessOf, type InstalledCli, paid, systemPrompt } from "./cli.ts";
import { type Advice, describeExit } from "./faults.ts";
import { processPerCall, runCli } from "./per-call.ts";
import { KEY_FILES, loadSettings, pick } from "./settings.ts";

const INSTALL = "npm install -g @anthropic-ai/claude-code";
const ADVICE: Advice = { name: "claude", login: "claude auth login", update: "claude update" };

// `--bare` would be leaner still, but it ignores a subscription login.
const BASE_ARGS = [
  ...["--print", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"],
  ...["--safe-mode", "--restricted", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence"],
];
const TOOLS: Record<Access, string[]> = {
  none: ["--tools", ""],
  read: ["--tools", "Read,Grep,Glob", "--permission-mode", "dontAsk"],
  write: ["--tools", "Read,Grep,Glob,Edit,Write", "--permission-mode", "acceptEdits", "--permission-prompts", "none"],
};
const SWITCHES: Env = {
  // Otherwise `@path` in a brief pastes that file in, even with no tools.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  CLAUDE_CODE_MAX_RETRIES: "0",
  MAX_STRUCTURED_OUTPUT_RETRIES: "1",
};
/** `--restricted` reads no settings file, so those that say how to reach a model are carried over. */
const MODEL_SETTINGS = ["model", "modelOverrides", "effortLevel"];
const LOGIN_SETTINGS = ["apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh"];
/** What ties a process to the Claude Code session that started Moot. */
const PARENT_SESSION = /^(CLAUDECODE|CLAUDE_CODE_(ENTRYPOINT|SSE_PORT|SIMPLE))$/;
const API_KEY = /^ANTHROPIC_API_KEY$/;

interface ClaudeSettings {
  env?: Env;
  apiKeyHelper?: string;
  permissions?: { deny?: string[] };
}

function userSetup({ env, home }: InstalledCli): { env: Env; settings: ClaudeSettings } {
  const file = path.join(env.CLAUDE_CONFIG_DIR || path.join(home, ".claude"), "settings.json");
  const settings = loadSettings<ClaudeSettings>(file, JSON.parse);
  const added = Object.fromEntries(Object.entries(settings.env ?? {}).map(([name, value]) => [name, String(value)]));
  const deny = [...(settings.permissions?.deny ?? []), ...KEY_FILES.map((name) => `Read(**/${name})`)];
  return {
    env: { ...withoutVariables(env, PARENT_SESSION), ...added, ...SWITCHES },
    settings: { ...pick(settings, [...MODEL_SETTINGS, ...LOGIN_SETTINGS]), permissions: { deny } },
  };
}

interface AuthStatus {
  loggedIn: boolean;
  authMethod: string;
  apiProvider: string;
  apiKeySource?: string;
  subscriptionType?: string;
}

function describeLogin(status: AuthStatus, env: Env): Readiness {
  const { loggedIn, authMethod, apiProvider, apiKeySource, subscriptionType } = status;
  if (!loggedIn && env.ANTHROPIC_API_KEY) return paid("ANTHROPIC_API_KEY");
  if (!loggedIn) return { ready: false, detail: "not logged in", fix: ADVICE.login };
  if (apiProvider !== "firstParty") return paid(apiProvider);
  if (env.ANTHROPIC_AUTH_TOKEN) return paid("ANTHROPIC_AUTH_TOKEN");
  if (apiKeySource || !["claude.ai", "oauth_token"].includes(authMethod)) return paid(apiKeySource ?? authMethod);
  return { ready: true, billing: "plan", detail: `logged in with a ${subscriptionType ?? "Claude"} subscription` };
}

export const claude: AgentCli = {
  program: "claude",
  install: INSTALL,
  versions: { oldest: ["2.1.259"], update: "claude update" },
  provider: "anthropic",
  reportsCost: true,

  async login(installed) {
    const { env, settings } = userSetup(installed);
    // A key hides a subscription login, both here and in a call.
    const result = await runCli(installed, ["--setting-sources", "", "auth", "status"], withoutVariables(env, API_KEY));
    try {
      const status: AuthStatus = JSON.parse(result.stdout);
      return settings.apiKeyHelper ? paid("apiKeyHelper") : describeLogin(status, env);
    } catch {
      return { ready: false, detail: `too old or broken: ${describeExit(result, env)}`, fix: INSTALL };
    }
  },

  async start(session) {
    const setup = userSetup(session);
    const inherited = session.billing === "plan" ? withoutVariables(setup.env, API_KEY) : setup.env;
    // It leaves a copy of each picture in its temporary folder, so that is one which Moot removes.
    const env = { ...inherited, CLAUDE_CODE_TMPDIR: path.dirname(session.emptyDir) };
    const { model } = session.target;
    const settings = session.writeFile(JSON.stringify(setup.settings));
    return processPerCall(session, {
      advice: ADVICE,
      env,
      canStartEarly: true,
      pictures: true,
      args: (call) => [
        ...BASE_ARGS,
        ...TOOLS[accessOf(call)],
        ...["--settings", settings, "--system-prompt-file", session.writeFile(systemPrompt(call))],
        ...["--json-schema", JSON.stringify(call.schema)],
        ...(call.brief.pictures ? ["--replay-user-messages"] : []),
        ...(model ? [`--model=${model}`] : []),
      ],
      stdin({ brief }) {
        // A leading slash is taken as a command, even with commands off.
        const own = /^\s*\//.test(brief.own) ? `Your task:\n${brief.own}` : brief.own;
        const content = userContent({ ...brief, own }, imageBlock);
        return `${JSON.stringify({ type: "user", message: { role: "user", content } })}\n`;
      },
      read: (result, call) => readClaude(result.stdout, ADVICE, env, call.brief.pictures?.length),
    });
  },
};
