import { type Adapter, type Backend, type BackendEnv, notReady, type Readiness, type Target } from "../contract.ts";
import { parseJson } from "../json.ts";
import { openCaller } from "./caller.ts";
import { type Endpoint, MissingKey, resolveEndpoint, traitsOf } from "./endpoint.ts";
import { faultOf, rejectionOf } from "./faults.ts";
import { guardOllama } from "./ollama.ts";
import { firstMatch } from "./protocol.ts";
import { openTransport } from "./transport.ts";

const PROBE_MS = 3000;

/** The shortest prefix that each family caches. */
const CACHE_MIN_TOKENS: [RegExp, number][] = [
  [/claude-(haiku-4|opus-4[.-][56])/, 4096],
  [/claude-opus-4[.-]7/, 2048],
  [/claude-(sonnet-4|opus-4|sonnet-5(?![.-]\d\b))/, 1024],
  [/claude-/, 512],
  [/gemini-2/, 2048],
  [/gemini-/, 4096],
  [/(^|\/)(gpt-\d|o\d)/, 1024],
];

async function open(target: Target, { env }: BackendEnv): Promise<Backend> {
  const endpoint = resolveEndpoint(target, env);
  const transport = await openTransport(endpoint);
  const { openProtocol } = await (endpoint.vendor.protocol === "chat" ? import("./chat.ts") : import("./messages.ts"));
  const backend: Backend = {
    ...traitsOf(endpoint),
    cacheMinTokens: firstMatch(CACHE_MIN_TOKENS, endpoint.model),
    call: openCaller(openProtocol(endpoint, transport), endpoint),
    close: async () => transport.close(),
  };
  return endpoint.name === "ollama" ? guardOllama(backend, endpoint, transport) : backend;
}

/** Asks a server of the user's own for its models, which costs nothing. */
async function probeServer(endpoint: Endpoint): Promise<Readiness> {
  const transport = await openTransport(endpoint);
  const url = `${endpoint.baseUrl}${endpoint.vendor.protocol === "messages" ? "/v1" : ""}/models`;
  try {
    const text = await transport.request(url, AbortSignal.timeout(PROBE_MS));
    const listed = (parseJson(text) as { data?: unknown[] } | undefined)?.data;
    if (endpoint.name !== "ollama" || listed?.length) return { ready: true, detail: `${endpoint.baseUrl} answers.` };
    return { ready: false, detail: `${endpoint.baseUrl} has no model.`, fix: "ollama pull MODEL" };
  } catch (error) {
    const rejection = rejectionOf(error);
    // A gateway need not list its models.
    if (rejection.status === 404) return { ready: true, detail: `${endpoint.baseUrl} answers, but lists no models.` };
    const fix = endpoint.name === "ollama" ? "ollama serve" : undefined;
    return { ready: false, detail: faultOf(rejection, endpoint).message, fix };
  } finally {
    transport.close();
  }
}

async function probe(target: Target, { env }: BackendEnv): Promise<Readiness> {
  try {
    const endpoint = resolveEndpoint({ ...target, model: target.model ?? "any" }, env);
    if (!endpoint.official || endpoint.name === "ollama") return await probeServer(endpoint);
    return { ready: true, detail: `${endpoint.keyEnv} is set; the key was not tried.` };
  } catch (error) {
    return notReady(error, error instanceof MissingKey ? `export ${error.variable}=YOUR_KEY` : undefined);
  }
}

/** The model APIs of `vendors.ts`, and any server that speaks one of their protocols. */
export const http: Adapter = { open, probe };
