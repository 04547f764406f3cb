import type { Call } from "../../engine/call.ts";
import type { Picture } from "../../spec/picture.ts";
import { dataUrl, userContent } from "../pictures.ts";
import type { Endpoint } from "./endpoint.ts";
import { firstMatch } from "./protocol.ts";
import { cutSchema, type Dialect, PLAINEST } from "./schema.ts";
import { FULL_SUPPORT, outputLimit, type ServerSupport } from "./server-support.ts";

/** How one server departs from plain Chat Completions. */
interface ServerOptions {
  dialect: Dialect;
  /** True where the output limit is called `max_completion_tokens`. */
  newLimitName?: boolean;
  effort?: string;
  seed?: number;
  /** Further fields of the request. */
  fields?: Record<string, unknown>;
  /** Fields that control the cache. */
  cacheFields?: Record<string, unknown>;
  /** What marks the end of the shared part for the cache. */
  marker?: Record<string, unknown>;
  /** Without it, OpenAI's newer models bill a large picture at its full size, or refuse it. */
  detail?: "high";
}

const HOSTED: Dialect = { bounds: true, longestString: 0, anyOf: false };
const SELF_HOSTED: Dialect = { ...HOSTED, longestString: 1000 };
const GEMINI: Dialect = { ...HOSTED, anyOf: true };

const OPENAI_MODEL = /^(ft:)?(gpt-\d|o\d)/;
/** Left alone, these models bill every unique tail as a cache write. Earlier ones refuse the fields. */
const EXPLICIT_CACHE = /^gpt-(5\.[6-9]|[6-9])/;
const OPENAI_EFFORT: [RegExp, string | undefined][] = [
  [/-(pro|chat|search|deep-research)\b|^o1-(mini|preview)/, undefined],
  [/^gpt-(6-luna|6-sol|6\.1-terra)/, "none"],
  [/^(gpt-[5-9]|o\d)/, "low"],
];

function openaiOptions(model: string): ServerOptions {
  const explicit = EXPLICIT_CACHE.test(model) ? { mode: "explicit" } : undefined;
  return {
    dialect: HOSTED,
    newLimitName: true,
    detail: "high",
    effort: firstMatch(OPENAI_EFFORT, model),
    cacheFields: { prompt_cache_options: explicit },
    marker: explicit && { prompt_cache_breakpoint: explicit },
  };
}

const openrouterOptions = ({ run }: Call, model: string): ServerOptions => ({
  // Any upstream may answer, so the schema is cut for the strictest.
  dialect: PLAINEST,
  fields: { provider: { require_parameters: true } },
  // One session keeps a run on one upstream, where its cache is.
  cacheFields: { session_id: run.slice(0, 256) },
  marker: model.includes("anthropic/") ? { cache_control: { type: "ephemeral" } } : undefined,
  detail: model.includes("openai/") ? "high" : undefined,
});

function optionsFor(call: Call, { name, official, model = "" }: Endpoint): ServerOptions {
  if (name === "openrouter") return openrouterOptions(call, model);
  if (name === "ollama") return { dialect: SELF_HOSTED, seed: call.seed, effort: "none" };
  if (name === "google") return { dialect: GEMINI, effort: /gemini-(2\.5|[3-9])/.test(model) ? "low" : undefined };
  return official || OPENAI_MODEL.test(model) ? openaiOptions(model) : { dialect: SELF_HOSTED };
}

function messagesOf({ brief }: Call, options: ServerOptions, { refused }: ServerSupport): object[] {
  const { shared, own } = brief;
  const { detail } = options;
  const marker = refused.includes("cache") ? undefined : options.marker;
  const imagePart = (picture: Picture) => ({ type: "image_url", image_url: { url: dataUrl(picture), detail } });
  const user = (text: string) => ({ role: "user", content: userContent({ ...brief, own: text }, imagePart, marker) });
  if (!shared.trim()) return [user(own)];
  if (refused.includes("system")) return [user(`${shared}\n\n${own}`)];
  return [{ role: "system", content: marker ? [{ type: "text", text: shared, ...marker }] : shared }, user(own)];
}

/** The brief describes the answer too, and every reply is checked, so a server may do without any format. */
function formatOf(call: Call, dialect: Dialect, { refused }: ServerSupport): object | undefined {
  if (refused.includes("schema")) return refused.includes("jsonMode") ? undefined : { type: "json_object" };
  const schema = cutSchema(call.schema, refused.includes("bounds") ? PLAINEST : dialect);
  return { type: "json_schema", json_schema: { name: "answer", strict: true, schema } };
}

export function chatRequest(call: Call, endpoint: Endpoint, support = FULL_SUPPORT): object {
  const options = optionsFor(call, endpoint);
  const { dialect, newLimitName = false, effort, seed, fields, cacheFields } = options;
  const { refused } = support;
  const useNewName = refused.includes("limitName") ? !newLimitName : newLimitName;
  return {
    // Left out for a server that has one model.
    model: endpoint.model,
    messages: messagesOf(call, options, support),
    response_format: formatOf(call, dialect, support),
    [useNewName ? "max_completion_tokens" : "max_tokens"]: outputLimit(call, support),
    reasoning_effort: refused.includes("thinking") ? undefined : effort,
    seed: refused.includes("seed") ? undefined : seed,
    ...(refused.includes("cache") ? {} : cacheFields),
    ...fields,
  };
}
