import { sum } from "../../analysis/describe.ts";
import type { Fault } from "../../engine/call.ts";
import { messageOf } from "../../error.ts";
import { clip } from "../../text/words.ts";
import { PICTURE_FIX } from "../pictures.ts";
import { type Cause, causeOf, explanationOf, FAULT_KINDS } from "./causes.ts";
import type { Endpoint } from "./endpoint.ts";
import { type Rejection, RejectionError } from "./transport.ts";

const FIXES: Partial<Record<Cause, string>> = {
  unreachable: "Check the address, and that the server is running.",
  untrusted: "Check http:// against https://, or name your CA's file in NODE_EXTRA_CA_CERTS.",
  spent: "The quota or credit is spent. Add some or wait, then resume.",
  length: "The brief is too long for this model. Shorten the context, or use a model with more room.",
  redirect: "Moot follows no redirect. If you trust the new address, give it as --base-url.",
  proxy: "The proxy wants a login. Give it in HTTPS_PROXY.",
  picture: PICTURE_FIX,
  filter: "The provider's filter refused this brief.",
  unknown:
    "The server may object to what this brief holds. If it answers no call at all, check --model and --base-url.",
  format: "It rejects the answer's JSON schema. Use a model and a server version with structured output (json_schema).",
};

/** Shorter values of a header are no secrets, and hiding them would garble a message. */
const SHORTEST_SECRET = 8;

/** The server's own words, on one line and without the key, which servers echo whole or half masked. */
function quote(body: string, { key, headers }: Endpoint): string {
  const { message, detail, metadata } = explanationOf(body);
  const words = [message, detail, metadata?.raw].filter((part) => typeof part === "string").join(" ") || body;
  const values = Object.values(headers).flatMap((value) => value.split(" "));
  const secrets = [...(key ? [key] : []), ...values.filter((value) => value.length >= SHORTEST_SECRET)];
  const hidden = secrets.reduce((text, secret) => text.replaceAll(secret, "[key]"), words);
  const withoutMasked = clip(hidden, 2000).replace(/[\w-]+\*{3,}[\w-]*/g, "[key]");
  const line = withoutMasked.replace(/\s+/g, " ").trim();
  return clip(line, 300).replace(/\.$/, "");
}

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** A duration such as "6m0s" or "1.5s". */
function durationMs(text: unknown): number {
  const parts = [...String(text).matchAll(/([\d.]+)(ms|s|m|h)/g)];
  if (parts.length === 0) return Number.NaN;
  return sum(parts.map(([, amount, unit = ""]) => Number(amount) * (UNIT_MS[unit] ?? 0)));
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

function workspaceFix({ vendor, keyEnv = "" }: Endpoint): string {
  const readsVariable = vendor.headerEnv?.["anthropic-workspace-id"] && vendor.keyEnv.includes(keyEnv);
  const header = '"headers: { anthropic-workspace-id: ID }" for this endpoint in ~/.moot/config.yml';
  const where = readsVariable ? "ANTHROPIC_WORKSPACE_ID" : header;
  return `The key needs the id of its workspace, from the Claude Console. Set ${where}.`;
}

function requestFix(status: number | undefined, { model, official, vendor, baseUrl, apiVersion }: Endpoint): string {
  if (status === 404 && !apiVersion && baseUrl.includes("/openai/deployments/")) {
    return "Give Azure's whole address, with its ?api-version=, or the one that ends in /openai/v1.";
  }
  const check = model ? `Check the model name "${model}"` : "Name a model with --model";
  return official ? `${check}; ${vendor.models}.` : `${check}, and check the base URL.`;
}

function fixFor(cause: Cause, { status }: Rejection, endpoint: Endpoint): string | undefined {
  const { keyEnv = "the variable that apiKeyEnv names", key } = endpoint;
  if (cause === "key" && key) return `Check the key in ${keyEnv}, and that it may use this model.`;
  if (cause === "key") return `Put a key in ${keyEnv}.`;
  if (cause === "workspace") return workspaceFix(endpoint);
  if (cause === "request") return requestFix(status, endpoint);
  return FIXES[cause];
}

export function faultOf(rejection: Rejection, endpoint: Endpoint, cause = causeOf(rejection)): Fault {
  const { status, body, headers } = rejection;
  const kind = FAULT_KINDS[cause];
  const fix = fixFor(cause, rejection, endpoint);
  const words = quote(headers?.location ? `moved to ${headers.location}` : body, endpoint);
  if (status === undefined) return { kind, message: `No reply from ${endpoint.baseUrl}: ${words}. ${fix}` };
  const who = endpoint.official && endpoint.key ? endpoint.vendor.title : endpoint.baseUrl;
  const what = status === 200 ? "sent an error in place of a reply" : `answered ${status}`;
  const message = `${who} ${what}${words && `: ${words}`}.${fix ? ` ${fix}` : ""}`;
  const wait = kind === "throttled" || kind === "passing" ? retryAfterMs(rejection) : undefined;
  return wait === undefined ? { kind, message } : { kind, message, retryAfterMs: wait };
}

/** Each server has its own finish reasons. These words mean that the model did not get to answer. */
const BROKEN_FINISH =
  /error|fail|abort|cancel|interrupt|timeout|timed.out|insufficient|overload|busy|unavailable|rate.?limit|throttl/i;

/** The fault that a finish reason stands for, if any. Relays then put their upstream's error in the text. */
export function finishFault(reason: string, text: string, endpoint: Endpoint): Fault | undefined {
  if (!BROKEN_FINISH.test(reason)) return undefined;
  const words = quote(text, endpoint);
  const message = `${endpoint.baseUrl} broke off its reply (${clip(reason, 60)})${words && `: ${words}`}.`;
  return { kind: "passing", message };
}

/** An error that came with HTTP 200. */
export const embeddedFault = (error: unknown, endpoint: Endpoint): Fault =>
  faultOf({ status: 200, body: JSON.stringify({ error }) }, endpoint);

/** HTTP 200 with something that is neither a reply nor an error, such as a login page. */
export function notAReplyFault(body: unknown, endpoint: Endpoint): Fault {
  const words = quote(typeof body === "string" ? body : JSON.stringify(body), endpoint) || "nothing";
  return { kind: "passing", message: `${endpoint.baseUrl} sent no model reply, but: ${words}. Check the base URL.` };
}

/** The rejection behind whatever an SDK threw. */
export function rejectionOf(error: unknown): Rejection {
  const rejected = [error, (error as Error).cause].find((link) => link instanceof RejectionError);
  return rejected?.rejection ?? { body: messageOf(error) };
}
