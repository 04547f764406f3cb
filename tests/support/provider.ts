import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished, vi } from "vitest";

// The bodies here are written from the SDKs' types. None was captured from a hosted provider.

/** A value that fits a schema: the first choice, the lowest number, `true`, and lists of one. Of options' shares, the first has all. */
export function example(schema) {
  if (!schema) return {};
  if (schema.anyOf) return example(schema.anyOf[0]);
  if (schema.enum) return schema.enum[0];
  const type = [schema.type].flat()[0];
  if (type === "object") {
    const fields = Object.entries(schema.properties ?? {});
    if (fields.length > 1 && fields.every(([, { minimum, maximum }]) => minimum === 0 && maximum === 100))
      return Object.fromEntries(fields.map(([option], i) => [option, i ? 0 : 100]));
    return Object.fromEntries(fields.map(([key, field]) => [key, example(field)]));
  }
  if (type === "array") return schema.maxItems === 0 ? [] : [example(schema.items)];
  if (type === "string")
    return "Because of what it costs, and what it saves.".padEnd(schema.minLength ?? 0, ".").slice(0, schema.maxLength);
  return type === "boolean" ? true : (schema.minimum ?? Math.min(1, schema.maximum ?? 1));
}

const textOf = (content = "") => (typeof content === "string" ? content : content.map((part) => part.text).join(""));

/** What a request body of either protocol asks. */
export function recorded(body, headers = {}) {
  const said = (role) => textOf(body.messages.find((message) => message.role === role)?.content);
  const schema = body.response_format?.json_schema?.schema ?? body.output_config?.format?.schema;
  return {
    system: textOf(body.system) || said("system"),
    user: said("user"),
    schema,
    model: body.model,
    headers,
    body,
  };
}

function completion(model, text, finish, { input, output, cacheRead = 0, cacheWrite = 0 }) {
  return {
    object: "chat.completion",
    model,
    choices: [{ index: 0, message: { role: "assistant", content: text }, finish_reason: finish }],
    usage: input !== undefined && {
      prompt_tokens: input,
      completion_tokens: output,
      prompt_tokens_details: { cached_tokens: cacheRead, cache_write_tokens: cacheWrite },
    },
  };
}

function message(model, text, finish, { input, output, cacheRead = 0, cacheWrite = 0 }) {
  return {
    type: "message",
    role: "assistant",
    model,
    content: [{ type: "text", text }],
    stop_reason: { stop: "end_turn", length: "max_tokens", content_filter: "refusal" }[finish] ?? finish,
    usage: input !== undefined && {
      input_tokens: input - cacheRead - cacheWrite,
      output_tokens: output,
      cache_read_input_tokens: cacheRead,
      cache_creation_input_tokens: cacheWrite,
    },
  };
}

/** The HTTP response that a test's reply stands for. */
export function responseOf(protocol, request, reply = {}) {
  if (reply.status) return { body: { error: { message: `Mock error ${reply.status}` } }, ...reply };
  const { answer = example(request.schema), finish = "stop", usage = { input: 100, output: 20 } } = reply;
  const build = protocol === "anthropic" ? message : completion;
  const body = build(request.model ?? "mock", reply.text ?? JSON.stringify(answer), finish, usage ?? {});
  return { status: 200, body: { ...body, usage: body.usage || undefined } };
}

/** A loopback server for one test. `handle(request, bytes)` gives `{ status?, body, headers? }`. */
export async function startServer(handle) {
  const server = createServer(async (request, response) => {
    const bytes = await buffer(request).catch(() => undefined);
    if (!bytes) return;
    const { status = 200, body, headers } = await handle(request, bytes);
    response.writeHead(status, { "content-type": "application/json", ...headers });
    response.end(typeof body === "string" ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return { server, url: `http://127.0.0.1:${server.address().port}/v1` };
}

/**
 * A model provider that speaks Chat Completions and Anthropic Messages; give `url` as `--base-url`.
 *
 * `respond(request, { index, inFlight })` may be async; `inFlight` counts this request too. It returns
 * - nothing, for an answer made from the request's schema;
 * - `{ answer }` or `{ text }`, with `finish` ("stop", "length" or "content_filter") and
 *   `usage` (`{ input, output, cacheRead?, cacheWrite? }`, or null for none; 100 in and 20 out by default);
 * - `{ status, body?, headers? }`, sent as it is.
 */
export async function startProvider(respond = () => undefined) {
  const requests = [];
  let inFlight = 0;
  const { url, server } = await startServer(async ({ url: path, headers }, bytes) => {
    if (path === "/v1/models") return { body: { data: [{ id: "mock" }] } };
    const protocol = { "/v1/messages": "anthropic", "/v1/chat/completions": "openai" }[path];
    if (!protocol) return { status: 404, body: { error: { message: "Not found" } } };
    const request = recorded(JSON.parse(bytes), headers);
    const index = requests.push(request) - 1;
    try {
      return responseOf(protocol, request, await respond(request, { index, inFlight: ++inFlight }));
    } finally {
      inFlight--;
    }
  });
  return { url, requests, server };
}

/** A reply that never comes. */
export const never = () => new Promise(() => {});

export const waitForRequests = ({ requests }, count) =>
  vi.waitFor(() => expect(requests).toHaveLength(count), { timeout: 60_000 });
