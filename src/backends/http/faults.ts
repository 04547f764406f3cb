import { messageOf } from "../../error.ts";
import type { Fault } from "../../plan/call.ts";
import { clip } from "../../text/words.ts";
import type { Endpoint } from "./endpoint.ts";
import { Rejected, type Rejection } from "./transport.ts";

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
  /context[_ ](length|size|window)|(prompt|input) is too long|exceeds the maximum number of tokens|request too large|request_too_large/i;
const BAD_KEY = /api[_ -]?key/i;
const BAD_SCHEMA = /json_schema|response_format|output_config|structured.output|grammar|\bschema\b/i;
const FLAGGED = /flagged|moderation|content[_ ](filter|policy|management)|invalid_prompt/i;
const UNTRUSTED = /certificate|self.signed|wrong version number/i;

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

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function explanationOf(body: string): Explanation {
  const [parsed] = [parseJson(body)].flat() as ({ error?: Explanation | string } & Explanation)[];
  const error = parsed?.error ?? parsed ?? body;
  return typeof error === "object" ? error : { message: error };
}

/** The server's own words, on one line and without the key, which servers echo whole or half masked. */
function quote(body: string, key: string | undefined): string {
  const { message, detail, metadata } = explanationOf(body);
  const words = [message, detail, metadata?.raw].filter((part) => typeof part === "string").join(" ") || body;
  const hidden = key ? words.replaceAll(key, "[key]") : words;
  return clip(
    clip(hidden, 2000)
      .replace(/[\w-]+\*{3,}[\w-]*/g, "[key]")
      .replace(/\s+/g, " ")
      .trim(),
    300,
  ).replace(/\.$/, "");
}

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** A duration such as "6m0s" or "1.5s". */
function durationMs(text: unknown): number {
  const parts = [...String(text).matchAll(/([\d.]+)(ms|s|m|h)/g)];
  return parts.length ? parts.reduce((sum, [, n, unit = ""]) => sum + Number(n) * (UNIT_MS[unit] ?? 0), 0) : Number.NaN;
}

function retryAfterMs({ headers = {}, body }: Rejection): number | undefined {
  const after = headers["retry-after"] || undefined;
  const spent = ["requests", "tokens"].find((what) => headers[`x-ratelimit-remaining-${what}`] === "0");
  const wait = [
    Number(headers["retry-after-ms"] || undefined),
    Number(after) * 1000,
    // A date is read against the server's own clock.
    Date.parse(after ?? "") - (Date.parse(headers.date ?? "") || Date.now()),
    durationMs(/"retryDelay":\s*"([^"]*)"/.exec(body)?.[1]),
    durationMs(headers[`x-ratelimit-reset-${spent}`]),
  ].find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, Math.ceil(wait));
}

/** What a status and its body mean for the run, and what the user can do. */
function diagnose(status: number, { body, headers }: Rejection, endpoint: Endpoint): [Fault["kind"], string?] {
  const { keyEnv = "the variable that apiKeyEnv names", key, model, official, vendor } = endpoint;
  if (status === 402 || SPENT.test(body))
    return ["fatal", "The quota or credit is spent. Add some or wait, then resume."];
  if (status === 413 || TOO_LONG.test(body)) {
    return ["failed", "The brief is too long for this model. Shorten the context, or use a model with more room."];
  }
  if (status === 429 || status === 529 || (status === 503 && headers?.["retry-after"])) return ["throttled"];
  if (status === 408 || status === 409 || (status >= 500 && !BAD_SCHEMA.test(body))) return ["passing"];
  if (status < 400) return ["fatal", "Moot follows no redirect. If you trust the new address, give it as --base-url."];
  if (status === 407) return ["fatal", "The proxy wants a login. Give it in HTTPS_PROXY."];
  if (FLAGGED.test(body)) return ["failed", "The provider's filter refused this brief."];
  if (status === 401 || status === 403 || BAD_KEY.test(body)) {
    return ["fatal", key ? `Check the key in ${keyEnv}, and that it may use this model.` : `Put a key in ${keyEnv}.`];
  }
  if (BAD_SCHEMA.test(body)) {
    return [
      status < 500 ? "fatal" : "passing",
      "It rejects the answer's JSON schema. Use a model and a server version with structured output (json_schema).",
    ];
  }
  const check = model ? `Check the model name "${model}"` : "Name a model with --model";
  return ["fatal", official ? `${check}; ${vendor.models}.` : `${check}, and check the base URL.`];
}

export function faultOf(rejection: Rejection, endpoint: Endpoint): Fault {
  const { status, body, headers } = rejection;
  const who = endpoint.official && endpoint.key ? endpoint.vendor.title : endpoint.baseUrl;
  const words = quote(headers?.location ? `moved to ${headers.location}` : body, endpoint.key);
  if (status === undefined) {
    const untrusted = UNTRUSTED.test(body);
    const fix = untrusted
      ? "Check http:// against https://, or name your CA's file in NODE_EXTRA_CA_CERTS."
      : "Check the address, and that the server is running.";
    return { kind: untrusted ? "fatal" : "passing", message: `No reply from ${endpoint.baseUrl}: ${words}. ${fix}` };
  }
  const [kind, fix] = diagnose(status === 200 ? innerStatus(body) : status, rejection, endpoint);
  const what = status === 200 ? "sent an error in place of a reply" : `answered ${status}`;
  const message = `${who} ${what}${words && `: ${words}`}.${fix ? ` ${fix}` : ""}`;
  const wait = kind === "throttled" || kind === "passing" ? retryAfterMs(rejection) : undefined;
  return wait === undefined ? { kind, message } : { kind, message, retryAfterMs: wait };
}

function innerStatus(body: string): number {
  const { code, type } = explanationOf(body);
  return Number(code) >= 400 && Number(code) < 600 ? Number(code) : (STATUS_OF_TYPE[String(type)] ?? 500);
}

/** An error that came with HTTP 200. */
export const innerFault = (error: unknown, endpoint: Endpoint): Fault =>
  faultOf({ status: 200, body: JSON.stringify({ error }) }, endpoint);

/** HTTP 200 with something that is neither a reply nor an error, such as a login page. */
export const strayFault = (body: unknown, endpoint: Endpoint): Fault => ({
  kind: "passing",
  message: `${endpoint.baseUrl} sent no model reply, but: ${quote(typeof body === "string" ? body : JSON.stringify(body), endpoint.key) || "nothing"}. Check the base URL.`,
});

/** The rejection behind whatever an SDK threw. */
export function rejectionOf(error: unknown): Rejection {
  const rejected = [error, (error as Error).cause].find((link) => link instanceof Rejected);
  return rejected?.rejection ?? { body: messageOf(error) };
}
