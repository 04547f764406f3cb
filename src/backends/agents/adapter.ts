import { findProgram } from "../../process/find.ts";
import {
  type Adapter,
  type Backend,
  type BackendEnv,
  backendError,
  notReady,
  type Readiness,
  type Target,
} from "../contract.ts";
import type { AgentCli, InstalledCli } from "./cli.ts";
import { inspectOnce } from "./inspect.ts";
import { openSession } from "./session.ts";

const TIMEOUT_MS = 300_000;

async function loadCli(backend: string): Promise<AgentCli> {
  if (backend === "claude") return (await import("./claude.ts")).claude;
  if (backend === "codex") return (await import("./codex.ts")).codex;
  if (backend === "opencode") return (await import("./opencode/index.ts")).opencode;
  if (backend === "rovo") return (await import("./rovo.ts")).rovo;
  return (await import("./command.ts")).command;
}

interface Examined {
  login: Readiness;
  /** Absent where there is no program to run. */
  installed?: InstalledCli;
}

const unready = (detail: string, fix?: string): Examined => ({ login: { ready: false, detail, fix } });

/** Finds the program, and checks its version and login. */
async function examine(cli: AgentCli, target: Target, backendEnv: BackendEnv, mayReuse: boolean): Promise<Examined> {
  if (target.baseUrl) return unready("it takes no base URL; set one in the program's own settings");
  const name = cli.program ?? target.command?.[0];
  if (!name) return unready("no program is named", 'moot run --backend command --command "PROGRAM ARGS" …');
  const program = findProgram(name, backendEnv.env, backendEnv.dir);
  if (!program) return unready(`${name} was not found, or cannot be run`, cli.install);
  const installed = { ...backendEnv, program, target };
  const { login, version } = await inspectOnce(cli, installed, mayReuse);
  return { login, installed: { ...installed, version } };
}

async function open(target: Target, backendEnv: BackendEnv): Promise<Backend> {
  const cli = await loadCli(target.backend);
  const { login, installed } = await examine(cli, target, backendEnv, true);
  if (!installed || !login.ready) {
    const fix = login.fix ? `Fix it with: ${login.fix}` : "Correct that, or choose another --backend.";
    throw backendError(`The ${target.backend} backend cannot run: ${login.detail}. ${fix}`);
  }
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
}

async function probe(target: Target, backendEnv: BackendEnv): Promise<Readiness> {
  const cli = await loadCli(target.backend);
  return examine(cli, target, backendEnv, false).then(({ login }) => login, notReady);
}

/** Coding-agent CLIs, and any other program that reads a prompt. */
export const agents: Adapter = { open, probe };
