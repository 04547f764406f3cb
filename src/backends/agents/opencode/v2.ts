import type { Outcome } from "../../../engine/call.ts";
import type { Env } from "../../../process/find.ts";
import { backendError } from "../../contract.ts";
import { dataUrl } from "../../pictures.ts";
import { accessOf, systemPrompt } from "../cli.ts";
import { describeExit, diagnose, quote } from "../faults.ts";
import { runCli } from "../per-call.ts";
import { pick } from "../settings.ts";
import { agentName, chosenModel, isolatedEnv, parseModel, userConfig } from "./config.ts";
import { ADVICE, type Conversation, type OpenCodeProtocol } from "./protocol.ts";
import { type MessagePart, outcomeOf, type Totals, textOf } from "./reply.ts";

interface V2Error {
  type: string;
  message: string;
  status?: number;
  response?: { body: string };
}

/** The messages that matter: an `assistant` for each step, and an `idle` when the work has ended. */
interface V2Message {
  type: string;
  model?: { providerID: string; id: string };
  content?: MessagePart[];
  finish?: string;
  outcome?: string;
  error?: V2Error;
  retry?: { at: number; error: V2Error };
}

interface V2Model {
  providerID: string;
  id: string;
  capabilities: { input: string[] };
}

interface Credential {
  integrationID: string;
  active: boolean;
  value: { type: string };
}

/** The settings, new in this version, that say how to reach a model. */
const CARRIED = ["providers", "policies"];
/**
 * Built-in plugins to turn off. The skill tool is offered whatever the permissions say, `tools` adds advice on
 * worktrees to every prompt, and the rest would act on the settings that an organization's login brings with it.
 */
const OFF = ["tool.skill", "tools", "config.instruction", "config.mcp", "config.skill", "config.reference"];
/** The most that the server takes as one addition to the system prompt. */
const MAX_ENTRY_BYTES = 262_144;

const codesOf = ({ type, status, response }: V2Error): string =>
  `${type} status ${status} ${/"code":\s*"\w+"/.exec(response?.body ?? "") ?? ""}`;

/** The last few, oldest first. */
async function latestMessages({ api, id }: Conversation): Promise<V2Message[]> {
  const { data } = await api<{ data: V2Message[] }>(`GET /api/session/${id}/message?order=desc&limit=10`);
  return data.reverse();
}

function read(messages: V2Message[], totals: Totals, env: Env): Outcome {
  const steps = messages.filter(({ type }) => type === "assistant");
  const last = steps.at(-1);
  const model = last?.model && `${last.model.providerID}/${last.model.id}`;
  // OpenCode asks a model that was cut off to go on, so a reply can span several steps.
  const replySteps = steps.slice(steps.findLastIndex(({ finish }) => finish === "tool-calls") + 1);
  const text = replySteps.map(({ content = [] }) => textOf(content)).join("");
  const reply = { model, text, finish: last?.finish };
  const end = messages.findLast(({ type }) => type === "idle");
  if (end?.outcome === "succeeded") return outcomeOf(reply, totals);
  const error = end?.error ?? { type: "unknown", message: "it stopped before it answered" };
  return outcomeOf(reply, totals, diagnose(ADVICE, quote(error.message, env), codesOf(error)));
}

/** OpenCode 2, the package `@opencode/cli`. It has no structured output, so the brief alone describes the answer. */
export const v2: OpenCodeProtocol = {
  async logins(installed) {
    // Without --standalone, this would leave OpenCode's background service running.
    const result = await runCli(installed, ["auth", "export", "--standalone"]);
    try {
      const active = (JSON.parse(result.stdout) as Credential[]).filter((credential) => credential.active);
      return Object.fromEntries(active.map(({ integrationID, value }) => [integrationID, { type: value.type }]));
    } catch {
      const reason = describeExit({ ...result, stdout: "" }, installed.env);
      throw backendError(`OpenCode could not list its logins: ${reason}. Try: opencode auth list`);
    }
  },

  // The server uses the user's own database, where the logins are. In a copy, a renewed token would be lost.
  launch: (session) => ({
    args: [],
    env: isolatedEnv(session, {
      ...pick(userConfig(session), CARRIED),
      plugins: OFF.map((name) => `-opencode.${name}`),
      compaction: { auto: false },
    }),
    folderParameter: "location[directory]",
  }),

  async begin(api, denials, call, session) {
    // The default model is named too, since OpenCode would replace one that is unavailable with any other.
    const [name, variant] = chosenModel(session)?.split("#") ?? [];
    const model = parseModel(name);
    const { data } = await api<{ data: { id: string } }>("POST /api/session", {
      title: "moot",
      agent: agentName(accessOf(call)),
      model: model && { providerID: model.providerID, id: model.modelID, variant },
      permissions: denials.map(({ tool, pattern }) => ({ action: tool, resource: pattern, effect: "deny" })),
      location: { directory: call.workspace?.dir ?? session.emptyDir },
    });
    return data.id;
  },

  async blindModels(api) {
    const { data } = await api<{ data: V2Model[] }>("GET /api/model");
    const blind = data.filter(({ capabilities }) => !capabilities.input.some((kind) => kind.startsWith("image")));
    return blind.map(({ providerID, id }) => `${providerID}/${id}`);
  },

  async converse(conversation) {
    const { api, id, call, session } = conversation;
    const shared = systemPrompt(call);
    const fits = Buffer.byteLength(JSON.stringify(shared)) <= MAX_ENTRY_BYTES;
    if (fits) await api(`PUT /api/experimental/session/${id}/instructions/entries/brief`, { value: shared });
    const text = fits ? call.brief.own : `${shared}\n\n${call.brief.own}`;
    const files = call.brief.pictures?.map((picture) => ({ uri: dataUrl(picture) }));
    await api(`POST /api/session/${id}/prompt`, { text, files });
    await api(`POST /api/experimental/session/${id}/wait`);
    const { data: totals } = await api<{ data: Totals }>(`GET /api/session/${id}`);
    return read(await latestMessages(conversation), totals, session.env);
  },

  async pendingRetry(conversation) {
    const retry = (await latestMessages(conversation)).findLast(({ type }) => type === "assistant")?.retry;
    return retry && { message: retry.error.message, codes: codesOf(retry.error), at: retry.at };
  },

  async end({ api, id }) {
    await api(`POST /api/session/${id}/interrupt`);
    await api(`DELETE /api/session/${id}`);
  },

  release: (api) => api("DELETE /api/debug/location"),
};
