import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { execa } from "execa";

const PACKAGES = ["@anthropic-ai/claude-code@2.1.358", "@openai/codex@0.177.4", "opencode-ai@1.19.5"];
const PORT = 8787;

/** Where the mock answers, as seen from inside the namespace. */
export const MOCK_URL = `http://127.0.0.1:${PORT}`;

/** Installs npm packages once per machine, and gives the folder that holds their commands. */
export async function install(name, packages) {
  const folder = path.join(tmpdir(), "moot-real", name);
  const stamp = path.join(folder, "installed.txt");
  if (!fs.existsSync(stamp) || fs.readFileSync(stamp, "utf8") !== packages.join()) {
    fs.mkdirSync(folder, { recursive: true });
    await execa("npm", ["install", "--prefix", folder, "--no-audit", "--no-fund", ...packages], { cwd: folder });
    fs.writeFileSync(stamp, packages.join());
  }
  return path.join(folder, "node_modules", ".bin");
}

/** Installs the pinned CLIs once per machine, and gives the folder that holds their commands. */
export const installAgentClis = () => install("agent-clis", PACKAGES);

/** It has a folder of its own, since its command has the same name as OpenCode 1's. */
export const installOpencode2 = () => install("opencode-2", ["@opencode/cli@2.2.5"]);

/** Each program under test, with the backend that runs it. */
export const PROGRAMS = [
  ["claude", "claude"],
  ["codex", "codex"],
  ["opencode1", "opencode"],
  ["opencode2", "opencode"],
];

const RELAY = `const net = require("node:net");
net.createServer({ noDelay: true }, (client) => require("node:stream").pipeline(client, net.connect(process.argv[1]), client, () => {}))
  .listen(${PORT}, "127.0.0.1", () => console.log("ready"));
process.stdin.on("end", () => process.exit()).resume();`;

/** A network namespace with nothing but loopback, where MOCK_URL leads to `socket`. `enter` is the prefix of a command to run there. */
export async function loopbackNamespace(socket) {
  const root = process.getuid() === 0;
  const inside = ["sh", "-c", 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"', "sh"];
  const holder = execa("unshare", [root ? "-n" : "-rn", ...inside, process.execPath, "-e", RELAY, socket]);
  await Promise.race([once(holder.stdout, "data"), holder]);
  const { stdout: nsenter } = await execa("sh", ["-c", "command -v nsenter"]);
  return {
    enter: [nsenter, "-t", String(holder.pid), "-n", ...(root ? [] : ["-U", "--preserve-credentials"])],
    close: () => void holder.stdin.end(),
  };
}

/** The files in a scratch home, and the variables, of a user who has logged in to each CLI and pointed it at the mock. */
export function mockLogins() {
  const tomorrow = Date.now() + 86_400_000;
  const jwt = (claims) =>
    ["{}", JSON.stringify(claims), "x"].map((part) => Buffer.from(part).toString("base64url")).join(".");
  const token = jwt({
    exp: Math.floor(tomorrow / 1000),
    "https://api.openai.com/auth": { chatgpt_plan_type: "plus", chatgpt_user_id: "dummy", chatgpt_account_id: "dummy" },
  });
  const options = { baseURL: `${MOCK_URL}/v1`, apiKey: "dummy-opencode-key" };
  const files = {
    ".claude/.credentials.json": {
      claudeAiOauth: {
        accessToken: "dummy-claude-login",
        expiresAt: tomorrow,
        scopes: ["user:inference"],
        subscriptionType: "max",
      },
    },
    ".codex/auth.json": {
      tokens: { id_token: token, access_token: token, refresh_token: "dummy-refresh", account_id: "dummy" },
      last_refresh: new Date().toISOString(),
    },
    ".codex/config.toml": `openai_base_url = "${MOCK_URL}/v1"\nchatgpt_base_url = "${MOCK_URL}"\n`,
    ".config/opencode/opencode.json": {
      model: "mock/small",
      provider: { mock: { npm: "@ai-sdk/openai-compatible", options, models: { small: {}, large: {} } } },
    },
  };
  return { files, env: { ANTHROPIC_BASE_URL: MOCK_URL, OPENCODE_DISABLE_MODELS_FETCH: "1" } };
}
