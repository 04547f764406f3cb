import { findProgram } from "../../process/find.ts";
import { either } from "../../text/words.ts";
import { type Adapter, type BackendEnv, backendError, notReady, type Readiness, type Target } from "../contract.ts";
import type { AgentCli, InstalledCli } from "./cli.ts";
import { describeExit } from "./faults.ts";
import { runCli } from "./per-call.ts";
import { openSession } from "./session.ts";

const CLIS: Record<string, { program?: string; load(): Promise<AgentCli> }> = {
  claude: { program: "claude", load: async () => (await import("./claude.ts")).claude },
  codex: { program: "codex", load: async () => (await import("./codex.ts")).codex },
  opencode: { program: "opencode", load: async () => (await import("./opencode.ts")).opencode },
  rovo: { program: "acli", load: async () => (await import("./rovo.ts")).rovo },
  command: { load: async () => (await import("./command.ts")).command },
};
const TIMEOUT_MS = 300_000;
const FRESH_MS = 5000;
/** The number in what `--version` prints, such as "codex-cli 0.177.4". */
const VERSION = /^[a-z -]*(\d+\.\d+\.\d+)/im;
/** What a build from source calls itself. */
const UNRELEASED = "0.0.0";

/** The version to update to, if this one is too old. `oldest` lists the first that works of each major version. */
function neededVersion(version: string, oldest: string[]): string | undefined {
  const needed = oldest.find((first) => Number.parseInt(first, 10) >= Number.parseInt(version, 10));
  if (!needed || version === UNRELEASED) return undefined;
  return version.localeCompare(needed, "en", { numeric: true }) < 0 ? needed : undefined;
}

/** What running the program shows. */
interface Inspection {
  login: Readiness;
  version?: string;
}

async function inspect(cli: AgentCli, installed: InstalledCli): Promise<Inspection> {
  const { versions } = cli;
  if (!versions) return { login: await cli.login(installed) };
  const result = await runCli(installed, ["--version"]);
  if (result.exitCode !== 0 && cli.loginFromSettings) {
    const detail = `it does not start: ${describeExit(result, installed.env)}`;
    return { login: { ready: false, detail, fix: cli.install } };
  }
  const version = VERSION.exec(result.stdout)?.[1];
  const pendingLogin = cli.login({ ...installed, version });
  if (!version) return { login: await pendingLogin };
  const needed = neededVersion(version, versions.oldest);
  if (!needed) {
    const login = await pendingLogin;
    return { version, login: { ...login, detail: `version ${version}, ${login.detail}` } };
  }
  // The billing is kept, so that a subscriber is told to update, and is not moved to another backend.
  const billing = (await pendingLogin.catch(() => undefined))?.billing;
  const detail = `version ${version} is too old, and ${needed} or later is needed`;
  return { version, login: { ready: false, billing, detail, fix: versions.update } };
}

/** The latest inspection of each CLI, so that opening the backend that a probe chose starts no further process. */
const recent = new WeakMap<object, { key: string; at: number; inspection: Inspection }>();

async function inspectOnce(cli: AgentCli, installed: InstalledCli, reuse: boolean): Promise<Inspection> {
  const key = JSON.stringify([installed.program, installed.env, cli.loginFromSettings && installed.target.model]);
  const seen = recent.get(cli);
  const fresh = seen?.key === key && Date.now() - seen.at < FRESH_MS;
  if (reuse && fresh && seen.inspection.login.ready) return seen.inspection;
  const inspection = await inspect(cli, installed);
  recent.set(cli, { key, at: Date.now(), inspection });
  return inspection;
}

/** Finds the program, and checks its version and login. */
async function examine(target: Target, backendEnv: BackendEnv, reuse: boolean) {
  const entry = CLIS[target.backend];
  if (!entry) throw backendError(`"${target.backend}" is not ${either(Object.keys(CLIS))}.`);
  const cli = await entry.load();
  const unready = (detail: string, fix?: string) => ({ login: { ready: false, detail, fix }, found: undefined });
  if (target.baseUrl) return unready("it takes no base URL; set one in the program's own settings");
  const name = entry.program ?? target.command?.[0];
  if (!name) return unready("no program is named", 'moot run --backend command --command "PROGRAM ARGS" …');
  const program = findProgram(name, backendEnv.env, backendEnv.dir);
  if (!program) return unready(`${name} was not found, or cannot be run`, cli.install);
  const installed = { ...backendEnv, program, target };
  const { login, version } = await inspectOnce(cli, installed, reuse);
  return { login, found: { cli, installed: { ...installed, version } } };
}

const open: Adapter["open"] = async (target, backendEnv) => {
  const { login, found } = await examine(target, backendEnv, true);
  if (!found || !login.ready) {
    const fix = login.fix ? `Fix it with: ${login.fix}` : "Correct that, or choose another --backend.";
    throw backendError(`The ${target.backend} backend cannot run: ${login.detail}. ${fix}`);
  }
  const { cli, installed } = found;
  const session = openSession(installed, login);
  const driver = await cli.start(session).catch((error) => {
    session.remove();
    throw error;
  });
  return {
    ...driver,
    name: target.backend,
    model: target.model,
    concurrency: "wave",
    timeoutMs: TIMEOUT_MS,
    tools: true,
    billing: login.billing,
    provider: cli.provider,
    reportsCost: cli.reportsCost,
    close: () => driver.close().finally(session.remove),
  };
};

/** Coding-agent CLIs, and any other program that reads a prompt. */
export const agents: Adapter = {
  open,
  probe: (target, backendEnv) => examine(target, backendEnv, false).then(({ login }) => login, notReady),
};
