import type OpenAI from "openai";
import type { Call } from "../../plan/call.ts";
import type { Endpoint } from "./endpoint.ts";
import { byModel } from "./protocol.ts";
import { cutSchema, type Dialect } from "./schema.ts";

/** How one server departs from plain Chat Completions. */
interface Habits {
  dialect: Dialect;
  /** Further fields of the request. */
  fields: Record<string, unknown>;
  /** What marks the end of the shared part for the cache. */
  marker?: Record<string, unknown>;
}

const HOSTED: Dialect = { bounds: true, longestString: 0, anyOf: false };
const SELF_HOSTED: Dialect = { ...HOSTED, longestString: 1000 };

const OPENAI_MODEL = /^(ft:)?(gpt-\d|o\d)/;
/** Left alone, these models bill every unique tail as a cache write. Earlier ones refuse the fields. */
const EXPLICIT_CACHE = /^gpt-(5\.[6-9]|[6-9])/;
const OPENAI_EFFORT: [RegExp, string | undefined][] = [
  [/-(pro|chat|search|deep-research)\b|^o1-(mini|preview)/, undefined],
  [/^gpt-(6-luna|6-sol|6\.1-terra)/, "none"],
  [/^(gpt-[5-9]|o\d)/, "low"],
];

function openaiHabits({ maxOutputTokens }: Call, model: string): Habits {
  const explicit = EXPLICIT_CACHE.test(model) ? { mode: "explicit" } : undefined;
  return {
    dialect: HOSTED,
    fields: {
      max_tokens: undefined,
      max_completion_tokens: maxOutputTokens,
      reasoning_effort: byModel(OPENAI_EFFORT, model),
      prompt_cache_options: explicit,
    },
    marker: explicit && { prompt_cache_breakpoint: explicit },
  };
}

function habitsOf(call: Call, { name, official, model = "" }: Endpoint): Habits {
  switch (name) {
    case "openrouter":
      return {
        // Any upstream may answer, so the schema is cut for the strictest.
        dialect: { bounds: false, longestString: 0, anyOf: true },
        // One session keeps a run on one upstream, where its cache is.
        fields: { session_id: call.run.slice(0, 256), provider: { require_parameters: true } },
        marker: model.includes("anthropic/") ? { cache_control: { type: "ephemeral" } } : undefined,
      };
    case "google":
      return {
        dialect: { ...HOSTED, anyOf: true },
        fields: { reasoning_effort: /gemini-(2\.5|[3-9])/.test(model) ? "low" : undefined },
      };
    case "ollama":
      return { dialect: SELF_HOSTED, fields: { seed: call.seed, reasoning_effort: "none" } };
    default:
      return official || OPENAI_MODEL.test(model) ? openaiHabits(call, model) : { dialect: SELF_HOSTED, fields: {} };
  }
}

export function chatRequest(call: Call, endpoint: Endpoint): OpenAI.ChatCompletionCreateParamsNonStreaming {
  const { shared, own } = call.brief;
  const { dialect, fields, marker } = habitsOf(call, endpoint);
  const content = marker ? [{ type: "text" as const, text: shared, ...marker }] : shared;
  return {
    // Left out for a server that has one model.
    model: endpoint.model as string,
    messages: [...(shared.trim() ? [{ role: "system" as const, content }] : []), { role: "user", content: own }],
    response_format: {
      type: "json_schema",
      json_schema: { name: "answer", strict: true, schema: cutSchema(call.schema, dialect) },
    },
    max_tokens: call.maxOutputTokens,
    ...fields,
  };
}
