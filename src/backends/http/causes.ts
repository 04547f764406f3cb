import { parseJson } from "../json.ts";
import { ABOUT_PICTURES } from "../pictures.ts";
import type { Rejection } from "./transport.ts";

/** Why a server may send no reply, and the kind of fault that each cause is. */
export const FAULT_KINDS = {
  busy: "throttled",
  unreachable: "passing",
  /** The server checked what its model wrote, and dropped it. */
  generation: "passing",
  server: "passing",
  length: "failed",
  filter: "failed",
  /** A bad request whose wording is not known. It may concern this brief alone. */
  unknown: "failed",
  untrusted: "fatal",
  spent: "fatal",
  redirect: "fatal",
  proxy: "fatal",
  workspace: "fatal",
  key: "fatal",
  format: "fatal",
  picture: "fatal",
  /** The model or the address is wrong. */
  request: "fatal",
} as const;

export type Cause = keyof typeof FAULT_KINDS;

/** The fields in which providers explain an error. */
interface Explanation {
  message?: unknown;
  detail?: unknown;
  code?: unknown;
  type?: unknown;
  metadata?: { raw?: unknown };
}

const SPENT =
  /insufficient_quota|credit_balance_exhausted|(spend|usage)_limit_(exceeded|reached)|"quotaId":\s*"[^"]*PerDay|credit balance is too low|specified (API |workspace API )?usage limits/i;
const TOO_LONG =
  /context[_ ](length|size|window|limit)|(prompt|input) is too long|exceeds the maximum number of tokens|request too large|request_too_large|\+ .?max_new_tokens|reduce the length/i;
const RATE_LIMITED = /rate[_ -]?limit|too many requests|in_flight_budget/i;
const OVERLOADED = /overloaded|high demand|(at|over) capacity|capacity[_ ]exceeded|(server|service) is (too )?busy/i;
const BAD_GENERATION = /failed_generation|json_validate_failed|output_parse_failed/;
const BAD_KEY = /api[_ -]?key/i;
const FLAGGED =
  /flagged|moderation|content[_ ](filter|policy|management|exists risk)|invalid_prompt|data_?inspection_?failed/i;
const BAD_MODEL =
  /(unknown|invalid|unsupported|no such|not a valid)[_ ]model(?! (in|out)put)|model[_ ](name|id|parameter|is required)|model.{0,80}(not.?found|not exist|decommissioned)|"model"[,\]]/i;
const UNTRUSTED = /certificate|self.signed|wrong version number/i;
/** From a server that takes a message only as one text. */
export const CONTENT_AS_STRING = /content\b.{0,40}\bstring/i;
export const ABOUT_FORMAT =
  /json[_ ](schema|object|mode)|response[_ ]?(format|schema|mime)|output_config|structured.output|guided|grammar|\bschema\b|handle the requested parameters/i;

/** Fields in which a server repeats the brief or the model's text, whose words say nothing of the cause. */
const ECHOES = ["input", "failed_generation", "flagged_input"];
const LONGEST_EXPLANATION = 8000;

/** The status that an error stands for when it arrives inside HTTP 200 or a batch. */
const STATUS_OF_TYPE: Record<string, number> = {
  invalid_request_error: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  rate_limit_error: 429,
  overloaded_error: 529,
};

export function explanationOf(body: string): Explanation {
  const [parsed] = [parseJson(body)].flat() as ({ error?: Explanation | string } & Explanation)[];
  const error = parsed?.error ?? parsed ?? body;
  return typeof error === "object" ? error : { message: error };
}

/** An error's body on one line, without what it repeats of the request or the reply. */
export function errorText(body: string): string {
  const words = JSON.stringify(parseJson(body) ?? body, (key, value) => (ECHOES.includes(key) ? undefined : value));
  return words.slice(0, LONGEST_EXPLANATION);
}

export function statusOf({ status = 0, body }: Rejection): number {
  if (status !== 200) return status;
  const { code, type } = explanationOf(body);
  return Number(code) >= 400 && Number(code) < 600 ? Number(code) : (STATUS_OF_TYPE[String(type)] ?? 500);
}

/** The statuses with which a server objects to what a request holds. */
export const isAboutBody = (rejection: Rejection): boolean => [400, 422, 451].includes(statusOf(rejection));

export function causeOf(rejection: Rejection): Cause {
  const { body, headers } = rejection;
  if (rejection.status === undefined) return UNTRUSTED.test(body) ? "untrusted" : "unreachable";
  const status = statusOf(rejection);
  const words = errorText(body);
  if (status < 400) return "redirect";
  if (status === 407) return "proxy";
  if (SPENT.test(words)) return "spent";
  if (status === 402) return headers?.["retry-after"] || RATE_LIMITED.test(words) ? "busy" : "spent";
  if (status === 413 || TOO_LONG.test(words)) return "length";
  if ([429, 503, 529].includes(status)) return "busy";
  if (status !== 401 && (RATE_LIMITED.test(words) || OVERLOADED.test(words))) return "busy";
  if (BAD_GENERATION.test(body)) return "generation";
  if (ABOUT_PICTURES.test(words) && !FLAGGED.test(words)) return "picture";
  if (status === 408 || status === 409 || status >= 500) return "server";
  if (FLAGGED.test(words)) return "filter";
  if (words.includes("anthropic-workspace-id")) return "workspace";
  if (status === 401 || status === 403 || BAD_KEY.test(words)) return "key";
  if (ABOUT_FORMAT.test(words)) return "format";
  return isAboutBody(rejection) && !BAD_MODEL.test(words) ? "unknown" : "request";
}
