import { setTimeout as sleep } from "node:timers/promises";
import type { Call, Fault, Outcome } from "../../../engine/call.ts";
import { MootError, messageOf } from "../../../error.ts";
import { some } from "../../../text/words.ts";
import type { AgentCli, CliSession, InstalledCli } from "../cli.ts";
import { diagnose, quote, stoppedFault } from "../faults.ts";
import { chosenModel, parseModel, userConfig } from "./config.ts";
import { type Denial, denialsIn } from "./denials.ts";
import { ADVICE, type Conversation, type OpenCodeProtocol } from "./protocol.ts";
import { type Server, startServer } from "./server.ts";
import { v1 } from "./v1.ts";
import { v2 } from "./v2.ts";

const POLL_MS = 400;
const CLEANUP_MS = 3000;
/** The providers whose browser login is a subscription. Others, such as OpenCode's own, bill it by the token. */
const SUBSCRIPTIONS = ["openai", "github-copilot", "gitlab", "xai"];

const protocolOf = ({ version = "1" }: InstalledCli): OpenCodeProtocol => (Number.parseInt(version, 10) < 2 ? v1 : v2);

/** OpenCode's retries cannot be turned off, so a call ends when it schedules one. */
async function firstRetry(conversation: Conversation, signal: AbortSignal): Promise<Outcome> {
  const { session } = conversation;
  for (;;) {
    await sleep(POLL_MS, undefined, { signal });
    const retry = await protocolOf(session).pendingRetry(conversation);
    if (!retry) continue;
    const { kind, message } = diagnose(ADVICE, quote(retry.message, session.env), retry.codes);
    const retryAfterMs = Math.max(0, retry.at - Date.now());
    return { fault: { kind: kind === "failed" ? "passing" : kind, message, retryAfterMs } };
  }
}

/** For a model that it lists as text only, OpenCode puts a note in the picture's place and carries on. */
async function blindFault({ api, call, session }: Conversation, model = ""): Promise<Fault | undefined> {
  if (!call.brief.pictures) return undefined;
  const [name = ""] = model.split("#");
  if (!(await protocolOf(session).blindModels(api)).includes(name)) return undefined;
  const fix = 'Resume with another --model. If this one does take them, add "image" to its inputs in opencode.json.';
  return { kind: "fatal", message: `OpenCode lists ${name} as taking no pictures. ${fix}` };
}

/** The model is checked afterwards too, since OpenCode may choose it, or list it only once it has been used. */
async function converse(conversation: Conversation): Promise<Outcome> {
  const { session } = conversation;
  const refusal = await blindFault(conversation, chosenModel(session));
  if (refusal) return { fault: refusal };
  const outcome = await protocolOf(session).converse(conversation);
  const { model, usage, costUsd } = outcome;
  const fault = await blindFault(conversation, model);
  return fault ? { model, usage, costUsd, fault } : outcome;
}

/** Each call is a new conversation, which is deleted afterwards. */
async function answer(server: Server, session: CliSession, call: Call, denials: Denial[], signal: AbortSignal) {
  const protocol = protocolOf(session);
  const dir = call.workspace?.dir ?? session.emptyDir;
  const api = await server.connect(dir, signal);
  const conversation = { api, call, session, id: await protocol.begin(api, denials, call, session) };
  try {
    return await Promise.race([converse(conversation), firstRetry(conversation, signal)]);
  } finally {
    const cleanup = await server.connect(dir, AbortSignal.timeout(CLEANUP_MS));
    try {
      await protocol.end({ ...conversation, api: cleanup });
      if (call.workspace?.access === "write") await protocol.release(cleanup);
    } catch {
      // A failed cleanup does not change the call's outcome.
    }
  }
}

export const opencode: AgentCli = {
  program: "opencode",
  install: "npm install -g @opencode/cli",
  loginFromSettings: true,
  versions: { oldest: ["1.14.34", "2.1.2"], update: "opencode upgrade" },

  async login(installed) {
    const config = userConfig(installed);
    const chosen = parseModel(chosenModel(installed))?.providerID;
    const logins = await protocolOf(installed).logins(installed);
    const providers = Object.keys({ ...logins, ...config.provider, ...config.providers });
    const used = chosen ? [chosen] : providers;
    const subscribed = (id: string): boolean => SUBSCRIPTIONS.includes(id) && logins[id]?.type === "oauth";
    const detail = providers.length
      ? `set up for ${some(providers)}`
      : "no login: it uses keys from the environment, or its free hosted models";
    return { ready: true, billing: used.length && used.every(subscribed) ? "plan" : "tokens", detail };
  },

  async start(session) {
    const launch = protocolOf(session).launch(session);
    let server: Server | undefined;
    const searched = new Map<string, Promise<Denial[]>>();
    /** A folder that is only read is searched once, since it may be a large project. */
    function denialsFor({ workspace }: Call): Promise<Denial[]> | Denial[] {
      if (!workspace) return [];
      const denials = searched.get(workspace.dir) ?? denialsIn(workspace.dir);
      if (workspace.access === "read") searched.set(workspace.dir, denials);
      return denials;
    }
    return {
      pictures: true,
      async call(call, signal) {
        const finished = new AbortController();
        try {
          const denials = await denialsFor(call);
          signal.throwIfAborted();
          if (!server?.alive) server = startServer(session, launch);
          return await answer(server, session, call, denials, AbortSignal.any([signal, finished.signal]));
        } catch (error) {
          if (signal.aborted) return { fault: stoppedFault(ADVICE) };
          if (error instanceof MootError) return { fault: { kind: "fatal", message: error.message } };
          return { fault: diagnose(ADVICE, quote(messageOf(error), launch.env)) };
        } finally {
          finished.abort();
        }
      },
      async close() {
        await server?.stop();
      },
    };
  },
};
