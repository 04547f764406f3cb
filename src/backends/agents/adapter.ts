import { MootError } from "../../error.ts";
import { findProgram } from "../../process/find.ts";
import { either } from "../../text/words.ts";
import type { Adapter, Backend, Readiness, Surroundings, Target } from "../contract.ts";
import { lastWords } from "./faults.ts";
import type { Harness, Installed } from "./harness.ts";
import { ask } from "./per-call.ts";
import { openSession } from "./session.ts";

const HARNESSES: Record<string, { program?: string; load(): Promise<Harness> }> = {
  claude: { program: "claude", load: async () => (await import("./claude.ts")).claude },
  codex: { program: "codex", load: async () => (await import("./codex.ts")).codex },
  opencode: { program: "opencode", load: async () => (await import("./opencode.ts")).opencode },
  rovo: { program: "acli", load: async () => (await import("./rovo.ts")).rovo },
  command: { load: async () => (await import("./command.ts")).command },
};
const TIMEOUT_MS = 300_000;
const FRESH_MS = 5000;

interface Examined {
  harness: Harness;
  login: Readiness;
  installed?: Installed;
}

/** The logins that were just seen, so that opening the backend that a probe chose starts no second process. */
const recent = new WeakMap<object, { key: string; at: number; login: Readiness }>();

async function loginOf(harness: Harness, installed: Installed, reuse: boolean): Promise<Readiness> {
  const key = JSON.stringify([installed.program, installed.env, harness.smokeTest && installed.target.model]);
  const seen = recent.get(harness);
  if (reuse && seen?.key === key && seen.login.ready && Date.now() - seen.at < FRESH_MS) return seen.login;
  const login = await harness.login(installed);
  recent.set(harness, { key, at: Date.now(), login });
  return login;
}

async function examine(target: Target, surroundings: Surroundings, reuse: boolean): Promise<Examined> {
  const entry = HARNESSES[target.backend];
  if (!entry) throw new MootError("backend", `"${target.backend}" is not ${either(Object.keys(HARNESSES))}.`);
  const harness = await entry.load();
  const unready = (detail: string, fix?: string): Examined => ({ harness, login: { ready: false, detail, fix } });
  if (target.baseUrl) return unready("it takes no base URL; set one in the program's own settings");
  const name = entry.program ?? target.command?.[0];
  if (!name) return unready("no program is named", 'moot run --backend command --command "PROGRAM ARGS" …');
  const program = findProgram(name, surroundings.env, surroundings.dir);
  if (!program) return unready(`${name} was not found, or cannot be run`, harness.install);
  const installed = { ...surroundings, program, target };
  return { harness, installed, login: await loginOf(harness, installed, reuse) };
}

async function open(target: Target, surroundings: Surroundings): Promise<Backend> {
  const { harness, login, installed } = await examine(target, surroundings, true);
  if (!installed || !login.ready) {
    const fix = login.fix ? `Fix it with: ${login.fix}` : "Correct that, or choose another --backend.";
    throw new MootError("backend", `The ${target.backend} backend cannot run: ${login.detail}. ${fix}`);
  }
  const session = openSession(installed, login);
  const driver = await harness.start(session).catch((error) => {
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
    provider: harness.provider,
    reportsCost: harness.reportsCost,
    close: () => driver.close().finally(session.remove),
  };
}

async function probe(target: Target, surroundings: Surroundings): Promise<Readiness> {
  try {
    const { harness, login, installed } = await examine(target, surroundings, false);
    const ran = installed && harness.smokeTest && (await ask(installed, harness.smokeTest));
    if (!ran || ran.exitCode === 0) return login;
    return { ready: false, detail: `it does not start: ${lastWords(ran, surroundings.env)}`, fix: harness.install };
  } catch (error) {
    if (error instanceof MootError) return { ready: false, detail: error.message };
    throw error;
  }
}

/** Coding-agent CLIs, and any other program that reads a prompt. */
export const agents: Adapter = { open, probe };
