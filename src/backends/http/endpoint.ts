import { MootError } from "../../error.ts";
import type { Env } from "../../process/find.ts";
import { either } from "../../text/words.ts";
import { type Backend, backendError, type Target } from "../contract.ts";
import { VENDORS, type Vendor, type VendorName } from "./vendors.ts";

/** Where calls go, and as whom. */
export interface Endpoint {
  name: VendorName;
  vendor: Vendor;
  baseUrl: string;
  /** What Azure wants in the query of every request. */
  apiVersion?: string;
  /** True at the vendor's usual address, false at one that the user gave. */
  official: boolean;
  model?: string;
  key?: string;
  /** The variable that the key came from, or should come from. */
  keyEnv?: string;
  headers: Record<string, string>;
}

export class MissingKey extends MootError {
  /** The variable to put it in. */
  readonly variable: string;

  constructor(message: string, variable: string) {
    super("backend", message);
    this.variable = variable;
  }
}

/** Takes an address as people paste it: with a closing slash, or with the route that the SDK adds by itself. */
function parseBaseUrl(text: string, name: VendorName): Pick<Endpoint, "baseUrl" | "apiVersion"> {
  const { baseUrl: example, protocol } = VENDORS[name];
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // The text is never quoted, since it may hold a password.
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw backendError(`The base URL for ${name} must start with http:// or https://, as in ${example}.`);
  }
  const apiVersion = url.searchParams.get("api-version") || undefined;
  url.searchParams.delete("api-version");
  if (url.username || url.password || url.search) {
    const fix = "Give the plain address, and put the key in a variable.";
    throw backendError(`The base URL for ${name} holds a password or a query other than api-version. ${fix}`);
  }
  const route = protocol === "messages" ? /(\/v1(\/messages)?)?\/*$/ : /(\/chat\/completions)?\/*$/;
  const path = url.pathname.replace(route, "");
  const usualPath = protocol === "chat" ? "/v1" : "";
  return { baseUrl: url.origin + (path || usualPath), apiVersion };
}

/** An empty `apiKeyEnv` says that the endpoint takes no key, so that the vendor's own is not sent there. */
function keyOf(target: Target, vendor: Vendor, required: boolean, env: Env): Pick<Endpoint, "key" | "keyEnv"> {
  const names = target.apiKeyEnv === undefined ? vendor.keyEnv : [target.apiKeyEnv].filter(Boolean);
  const keyEnv = names.find((name) => env[name]?.trim()) ?? names[0];
  if (!keyEnv) return {};
  if (!/^[A-Za-z_]\w*$/.test(keyEnv)) {
    throw backendError("apiKeyEnv takes the name of a variable, such as MY_API_KEY, and never the key itself.");
  }
  const key = env[keyEnv]?.trim() || undefined;
  if (!key && (required || target.apiKeyEnv)) {
    throw new MissingKey(`The ${target.backend} backend needs a key. Set ${either(names)}.`, keyEnv);
  }
  if (key && /[^!-~]/.test(key)) {
    throw backendError(`${keyEnv} holds a space or a character that no key has. Copy the key again.`);
  }
  return { key, keyEnv };
}

function modelOf(target: Target, name: VendorName, official: boolean): string | undefined {
  // Any server may sit behind the OpenAI protocol, and many serve one model without being told its name.
  if (name === "openai" && !official) return target.model;
  const vendor = VENDORS[name];
  const model = target.model ?? vendor.defaultModel;
  if (model || !official) return model;
  throw backendError(`The ${name} backend needs a model. Name one with --model; ${vendor.models}.`);
}

/** The key, the headers that go with the vendor's own key, and those of the user's config. */
function headersOf(endpoint: Omit<Endpoint, "headers">, target: Target, env: Env): Endpoint["headers"] {
  const { vendor, key, keyEnv = "", apiVersion } = endpoint;
  const headers: Endpoint["headers"] = key ? { authorization: `Bearer ${key}` } : {};
  // Azure's versioned routes read a key from here. An Entra token, which has dots, is a bearer token only.
  if (key && apiVersion && !key.includes(".")) headers["api-key"] = key;
  const variables = key && vendor.keyEnv.includes(keyEnv) ? vendor.headerEnv : undefined;
  for (const [header, variable] of Object.entries(variables ?? {})) {
    const value = env[variable]?.trim();
    if (!value) continue;
    if (/[^ -~]/.test(value)) throw backendError(`${variable} holds a character that no id has. Copy the id again.`);
    headers[header] = value;
  }
  for (const [header, value] of Object.entries(target.headers ?? {})) headers[header.toLowerCase()] = value;
  return headers;
}

export function resolveEndpoint(target: Target, env: Env): Endpoint {
  const name = target.backend as VendorName;
  const vendor = VENDORS[name];
  const given = target.baseUrl ?? (vendor.baseUrlEnv && env[vendor.baseUrlEnv]?.trim());
  const { baseUrl, apiVersion } = parseBaseUrl(given || vendor.baseUrl, name);
  const official = baseUrl === vendor.baseUrl;
  const { key, keyEnv } = keyOf(target, vendor, official, env);
  const endpoint = { name, vendor, baseUrl, apiVersion, official, model: modelOf(target, name, official), key, keyEnv };
  return { ...endpoint, headers: headersOf(endpoint, target, env) };
}

/** What the engine needs to know of an endpoint to count its cost. */
export function traitsOf({ name, model, vendor, official, baseUrl }: Endpoint): Omit<Backend, "call"> {
  const paidBilling = official ? "tokens" : undefined;
  return {
    name,
    address: official ? undefined : baseUrl,
    model,
    provider: vendor.isFree ? undefined : name,
    billing: vendor.isFree ? "free" : paidBilling,
    pictures: true,
    reportsCost: name === "openrouter",
    // Google does not say that its limit covers thinking.
    bounded: name !== "google",
  };
}
