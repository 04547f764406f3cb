import fs from "node:fs";
import path from "node:path";
import type { Outcome } from "../../engine/call.ts";
import { type Env, withoutVariables } from "../../process/find.ts";
import type { Picture } from "../../spec/picture.ts";
import { backendError, type Readiness } from "../contract.ts";
import { jsonLines } from "../json.ts";
import { type Access, type AgentCli, accessOf, type CliSession, type InstalledCli, paid, systemPrompt } from "./cli.ts";
import { privateHome, userConfig, userHome } from "./codex-home.ts";
import { type Advice, describeExit, diagnose, quote } from "./faults.ts";
import { processPerCall, runCli } from "./per-call.ts";

const INSTALL = "npm install -g @openai/codex";
const ADVICE: Advice = { name: "codex", login: "codex login", update: INSTALL };
const BASE_ARGS = ["exec", "--json", "--ephemeral", "--skip-git-repo-check", "--ignore-rules"];
const API_KEY = /^CODEX_API_KEY$/;
/** Only this module's warning tells that Codex left out a picture which it could not decode. */
const PICTURE_MODULE = "codex_core::image_preparation";
const RUST_LOG = `error,${PICTURE_MODULE}=warn`;
const LOST_PICTURE: Outcome = {
  fault: { kind: "fatal", message: "codex could not decode a picture. Save it anew, and start a new run." },
};

const override = (key: string, value: string | boolean): string[] => ["-c", `${key}=${JSON.stringify(value)}`];

const TOOLS: Record<Access, string[]> = {
  none: [
    ...["--sandbox", "read-only", ...override("features.shell_tool", false)],
    ...override("include_permissions_instructions", false),
    ...override("include_environment_context", false),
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

interface Catalog {
  models?: { slug?: string; input_modalities?: string[] }[];
}

async function loadCatalog(session: CliSession, env: Env): Promise<Catalog> {
  const { stdout } = await runCli(session, ["debug", "models"], env);
  return jsonLines<Catalog>(stdout)[0] ?? {};
}

/** Some tools belong to a model's entry in Codex's catalog, and no flag removes them. An edited catalog does. */
function toollessCatalog(session: CliSession, catalog: Catalog): string[] {
  if (!catalog.models?.length) return [];
  const models = catalog.models.map((model) => ({ ...model, ...NO_TOOLS }));
  return override("model_catalog_json", session.writeFile(JSON.stringify({ ...catalog, models })));
}

/** Codex leaves pictures out for a model that its catalog lists as text only. It goes by the longest name that fits. */
function seesPictures({ models = [] }: Catalog, model = ""): boolean {
  const name = model.replace(/^[\w-]+\//, "");
  const fitting = models.filter(({ slug }) => slug && name.startsWith(slug));
  const [entry] = fitting.sort((a, b) => Number(b.slug?.length) - Number(a.slug?.length));
  return entry?.input_modalities?.includes("image") ?? true;
}

function imageFlag(session: CliSession, { file, data }: Picture): string {
  const copy = session.writeFile(Buffer.from(data, "base64"), path.extname(file));
  // Codex would split the path there, and answer without the picture.
  if (copy.includes(","))
    throw backendError("Codex cannot read a picture from a path with a comma. Set another TMPDIR.");
  return `--image=${copy}`;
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
  if (stored || installed.env.CODEX_API_KEY) return paid("an API key");
  if (!loggedIn) return { ready: false, detail: "not logged in", fix: ADVICE.login };
  const detail = "its login is in the system keyring, which an isolated Codex cannot use";
  return { ready: false, detail, fix: "codex login -c cli_auth_credentials_store=file" };
}

interface CodexEvent {
  type: string;
  item?: { type: string; text?: string };
  error?: { message: string };
  usage?: Partial<Record<`${"input" | "output" | "cached_input" | "cache_write_input"}_tokens`, number>>;
}

function readCodex(stdout: string, model: string | undefined, env: Env): Outcome | undefined {
  const events = jsonLines<CodexEvent>(stdout);
  const end = events.findLast((event) => event.type === "turn.completed" || event.type === "turn.failed");
  if (!end) return undefined;
  const text = events.findLast((event) => event.item?.type === "agent_message")?.item?.text ?? "";
  if (end.error) {
    const { message } = end.error;
    if (/reason: max_output_tokens/.test(message)) return { model, text, stop: "truncated" };
    if (/reason: content_filter/.test(message)) return { model, text, stop: "refused" };
    // A rejected request comes as the server's JSON.
    const explanation = jsonLines<CodexEvent>(message)[0]?.error?.message ?? message;
    return { model, fault: diagnose(ADVICE, quote(explanation, env)) };
  }
  const { input_tokens: input, output_tokens: output = 0, ...cache } = end.usage ?? {};
  if (!input) return { model, text };
  const usage = { input, output, cacheRead: cache.cached_input_tokens, cacheWrite: cache.cache_write_input_tokens };
  return { model, text, usage };
}

export const codex: AgentCli = {
  program: "codex",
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
    const env = { ...inherited, CODEX_HOME: home, HOME: home, RUST_LOG };
    const model = session.target.model ?? config.model;
    const catalog = await loadCatalog(session, env);
    const withoutTools = toollessCatalog(session, catalog);
    return processPerCall(session, {
      advice: ADVICE,
      env,
      canStartEarly: true,
      pictures: seesPictures(catalog, model),
      args: (call) => [
        ...BASE_ARGS,
        ...TOOLS[accessOf(call)],
        ...(call.workspace ? [] : withoutTools),
        ...(call.brief.pictures ?? []).map((picture) => imageFlag(session, picture)),
        ...override("model_instructions_file", session.writeFile(systemPrompt(call))),
        ...["--output-schema", session.writeFile(JSON.stringify(call.schema))],
        ...(model ? [`--model=${model}`] : []),
        "-",
      ],
      stdin: (call) => call.brief.own,
      read({ stdout, stderr }) {
        const outcome = readCodex(stdout, model, env);
        return stderr.includes(PICTURE_MODULE) ? { model, usage: outcome?.usage, ...LOST_PICTURE } : outcome;
      },
    });
  },
};
