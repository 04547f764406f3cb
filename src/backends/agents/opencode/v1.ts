import path from "node:path";
import type { Outcome } from "../../../engine/call.ts";
import type { Env } from "../../../process/find.ts";
import { suggestion } from "../../../text/words.ts";
import { backendError } from "../../contract.ts";
import { dataUrl } from "../../pictures.ts";
import { accessOf, systemPrompt } from "../cli.ts";
import { diagnose, quote } from "../faults.ts";
import { loadSettings } from "../settings.ts";
import { agentName, chosenModel, isolatedEnv, parseModel } from "./config.ts";
import { ADVICE, type Conversation, type OpenCodeProtocol } from "./protocol.ts";
import { type MessagePart, outcomeOf, type Totals, textOf } from "./reply.ts";

interface V1Message {
  info: {
    providerID: string;
    modelID: string;
    finish?: string;
    structured?: unknown;
    error?: { name: string; data?: { message?: string; statusCode?: number } };
  };
  parts: MessagePart[];
}

interface Providers {
  providers: { id: string; models: Record<string, { capabilities?: { input?: { image?: boolean } } }> }[];
}

type Statuses = Record<string, { type: string; message: string; next: number }>;

function read({ info, parts }: V1Message, totals: Totals, env: Env): Outcome {
  const model = `${info.providerID}/${info.modelID}`;
  if (info.structured !== undefined) return outcomeOf({ model, text: JSON.stringify(info.structured) }, totals);
  const reply = { model, text: textOf(parts), finish: info.finish };
  if (!info.error || info.error.name === "StructuredOutputError") return outcomeOf(reply, totals);
  const { name, data } = info.error;
  const fault = diagnose(ADVICE, quote(data?.message ?? name, env), `${name} status ${data?.statusCode}`);
  return outcomeOf(reply, totals, fault);
}

/** The server reports an unknown model as an unexpected error, so the list of models is checked. */
async function explainError(error: unknown, { api, session }: Conversation): Promise<never> {
  const { providers } = await api<Providers>("GET /config/providers");
  const known = providers.flatMap(({ id, models }) => Object.keys(models).map((model) => `${id}/${model}`));
  const wanted = chosenModel(session);
  if (wanted ? known.includes(wanted) : known.length) throw error;
  const problem = wanted ? `has no model "${wanted}".${suggestion(wanted, known)}` : "has no model.";
  throw backendError(`OpenCode ${problem} See opencode models, or log in with: ${ADVICE.login}`);
}

/** OpenCode 1, the package `opencode-ai`. */
export const v1: OpenCodeProtocol = {
  async logins({ env, home }) {
    const data = env.XDG_DATA_HOME || path.join(home, ".local", "share");
    return loadSettings(path.join(data, "opencode", "auth.json"), JSON.parse);
  },

  launch: (session) => ({
    args: ["--pure"],
    env: { ...isolatedEnv(session), OPENCODE_DB: ":memory:" },
    folderParameter: "directory",
  }),

  async begin(api, denials) {
    const permission = denials.map(({ tool, pattern }) => ({ permission: tool, pattern, action: "deny" }));
    return (await api<{ id: string }>("POST /session", { title: "moot", permission })).id;
  },

  async blindModels(api) {
    const { providers } = await api<Providers>("GET /config/providers");
    return providers.flatMap(({ id, models }) =>
      Object.entries(models).flatMap(([name, { capabilities }]) => (capabilities?.input?.image ? [] : `${id}/${name}`)),
    );
  },

  async converse(conversation) {
    const { api, id, call, session } = conversation;
    const files = call.brief.pictures?.map((picture) => ({
      type: "file",
      mime: picture.mediaType,
      url: dataUrl(picture),
    }));
    const message = await api<V1Message>(`POST /session/${id}/message`, {
      agent: agentName(accessOf(call)),
      model: parseModel(session.target.model),
      system: systemPrompt(call),
      parts: [...(files ?? []), { type: "text", text: call.brief.own }],
      format: { type: "json_schema", schema: call.schema, retryCount: 0 },
    }).catch((error) => explainError(error, conversation));
    return read(message, await api<Totals>(`GET /session/${id}`), session.env);
  },

  async pendingRetry({ api, id }) {
    const status = (await api<Statuses>("GET /session/status"))[id];
    return status?.type === "retry" ? { message: status.message, at: status.next } : undefined;
  },

  async end({ api, id }) {
    await api(`POST /session/${id}/abort`);
    await api(`DELETE /session/${id}`);
  },

  release: (api) => api("POST /instance/dispose"),
};
