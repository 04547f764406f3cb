import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { MootError, messageOf } from "../../error.ts";
import type { Call, Outcome } from "../../plan/call.ts";
import { some, suggestion } from "../../text/words.ts";
import { type Advice, diagnose, quote, stoppedFault } from "./faults.ts";
import { accessOf, type Harness, type Session, systemPrompt } from "./harness.ts";
import { agentName, isolatedEnv, userConfig } from "./opencode-config.ts";
import { type Conversation, type Message, readOpencode } from "./opencode-events.ts";
import { type Api, type Server, startServer } from "./opencode-server.ts";
import { loadSettings } from "./settings.ts";

const INSTALL = "npm install -g opencode-ai";
const ADVICE: Advice = { name: "opencode", login: "opencode auth login", update: "opencode upgrade" };
const POLL_MS = 400;
const CLEANUP_MS = 1000;

function parseModel(model: string | undefined): { providerID: string; modelID: string } | undefined {
  if (model === undefined) return undefined;
  const [, providerID, modelID] = /^([^/]+)\/(.+)$/.exec(model) ?? [];
  if (providerID && modelID) return { providerID, modelID };
  throw new MootError(
    "backend",
    `OpenCode names a model as provider/model, not "${model}". List them with: opencode models`,
  );
}

/** OpenCode's retries cannot be turned off, so a call ends when it schedules one. */
async function firstRetry(api: Api, id: string, session: Session, signal: AbortSignal): Promise<Outcome> {
  for (;;) {
    await sleep(POLL_MS, undefined, { signal });
    const status = (await api<Record<string, { type: string; message: string; next: number }>>("GET /session/status"))[
      id
    ];
    if (status?.type !== "retry") continue;
    const { kind, message } = diagnose(ADVICE, quote(status.message, session.env));
    return {
      fault: {
        kind: kind === "failed" ? "passing" : kind,
        message,
        retryAfterMs: Math.max(0, status.next - Date.now()),
      },
    };
  }
}

/** The server calls an unknown model an unexpected error, so that is looked into. */
async function explain(error: unknown, api: Api, session: Session): Promise<never> {
  const { providers } = await api<{ providers: { id: string; models: object }[] }>("GET /config/providers");
  const known = providers.flatMap(({ id, models }) => Object.keys(models).map((model) => `${id}/${model}`));
  const wanted = session.target.model ?? userConfig(session).model;
  if (wanted ? known.includes(wanted) : known.length) throw error;
  const problem = wanted ? `has no model "${wanted}".${suggestion(wanted, known)}` : "has no model.";
  throw new MootError("backend", `OpenCode ${problem} See opencode models, or log in with: ${ADVICE.login}`);
}

async function converse(api: Api, id: string, session: Session, call: Call): Promise<Outcome> {
  const message = await api<Message>(`POST /session/${id}/message`, {
    agent: agentName(accessOf(call)),
    model: parseModel(session.target.model),
    system: systemPrompt(call),
    parts: [{ type: "text", text: call.brief.own }],
    format: { type: "json_schema", schema: call.schema, retryCount: 0 },
  }).catch((error) => explain(error, api, session));
  return readOpencode(message, await api<Conversation>(`GET /session/${id}`), ADVICE, session.env);
}

/** Each call is a new conversation, which is deleted afterwards. */
async function answer(server: Server, session: Session, call: Call, signal: AbortSignal): Promise<Outcome> {
  const dir = call.workspace?.dir ?? session.empty;
  const api = await server.connect(dir, signal);
  const { id } = await api<Conversation>("POST /session", { title: "moot" });
  try {
    return await Promise.race([converse(api, id, session, call), firstRetry(api, id, session, signal)]);
  } finally {
    const tidy = await server.connect(dir, AbortSignal.timeout(CLEANUP_MS));
    await tidy(`POST /session/${id}/abort`)
      .then(() => tidy(`DELETE /session/${id}`))
      .then(() => call.workspace?.access === "write" && tidy("POST /instance/dispose"))
      .catch(() => {});
  }
}

export const opencode: Harness = {
  install: INSTALL,
  smokeTest: ["--version"],

  async login(installed) {
    const { env, home, target } = installed;
    const config = userConfig(installed);
    const data = env.XDG_DATA_HOME || path.join(home, ".local", "share");
    const logins = loadSettings<Record<string, { type: string }>>(path.join(data, "opencode", "auth.json"), JSON.parse);
    const providers = Object.keys({ ...logins, ...config.provider });
    const chosen = parseModel(target.model ?? config.model)?.providerID;
    const used = chosen ? [chosen] : providers;
    const billing = used.length && used.every((id) => logins[id]?.type === "oauth") ? "plan" : "tokens";
    const detail = providers.length
      ? `set up for ${some(providers)}`
      : "no login: it uses keys from the environment, or its free hosted models";
    return { ready: true, billing, detail };
  },

  async start(session) {
    const env = isolatedEnv(session);
    let server: Server | undefined;
    return {
      async call(call, outer) {
        if (!server?.alive) server = startServer(session, env);
        const over = new AbortController();
        try {
          return await answer(server, session, call, AbortSignal.any([outer, over.signal]));
        } catch (error) {
          if (outer.aborted) return { fault: stoppedFault(ADVICE) };
          if (error instanceof MootError) return { fault: { kind: "fatal", message: error.message } };
          return { fault: diagnose(ADVICE, quote(messageOf(error), env)) };
        } finally {
          over.abort();
        }
      },
      close: async () => void (await server?.stop()),
    };
  },
};
