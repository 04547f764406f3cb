import type { Readiness } from "../contract.ts";
import type { AgentCli, InstalledCli } from "./cli.ts";
import { describeExit } from "./faults.ts";
import { runCli } from "./per-call.ts";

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

export async function inspectOnce(cli: AgentCli, installed: InstalledCli, mayReuse: boolean): Promise<Inspection> {
  const key = JSON.stringify([installed.program, installed.env, cli.loginFromSettings && installed.target.model]);
  const seen = recent.get(cli);
  const fresh = seen?.key === key && Date.now() - seen.at < FRESH_MS;
  if (mayReuse && fresh && seen.inspection.login.ready) return seen.inspection;
  const inspection = await inspect(cli, installed);
  recent.set(cli, { key, at: Date.now(), inspection });
  return inspection;
}
