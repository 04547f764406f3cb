import { once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { WIRES } from "./agent-wire.ts";

const SCHEMA_TOOL = "StructuredOutput";

/** Some value that fits a schema. */
export function sampleOf(schema) {
  if (schema.enum) return schema.enum[0];
  const fields = Object.entries(schema.properties ?? {}).map(([name, field]) => [name, sampleOf(field)]);
  const string = "Fine".padEnd(schema.minLength ?? 0, ".");
  const samples = { object: Object.fromEntries(fields), array: [], string, boolean: true, null: null };
  const type = [schema.type].flat().at(-1);
  return type in samples ? samples[type] : (schema.minimum ?? 1);
}

const stringsOf = (value) =>
  typeof value === "object" ? Object.values(value ?? {}).flatMap(stringsOf) : [String(value)];

function describeRequest(cli, headers, raw) {
  const body = JSON.parse(raw);
  const tools = [body, ...(body.input ?? [])]
    .flatMap((part) => part.tools ?? [])
    .flatMap((tool) => tool.tools ?? tool.function ?? tool);
  const schemaTool = tools.find((tool) => tool.name === SCHEMA_TOOL);
  return {
    cli,
    headers,
    body,
    bytes: Buffer.byteLength(raw),
    /** Every string in the request, unescaped. */
    text: stringsOf(body).join("\n"),
    tools: tools.map((tool) => tool.name ?? tool.type),
    schema: schemaTool?.input_schema ?? schemaTool?.parameters ?? body.text?.format?.schema,
    /** How many tool calls this conversation has had results for. */
    step: raw.match(/"type":"(tool_result|\w+_call_output)"|"role":"tool"/g)?.length ?? 0,
  };
}

function turnOf(request, play, unprompted) {
  const input = play.answer ?? (request.schema ? sampleOf(request.schema) : unprompted);
  if (play.tool || play.text !== undefined || !input) return { text: "Done.", ...play };
  return request.tools.includes(SCHEMA_TOOL)
    ? { ...play, tool: SCHEMA_TOOL, input }
    : { ...play, text: JSON.stringify(input) };
}

/**
 * A model server for real agent CLIs, on a Unix socket. `mock.play(request)` chooses each turn, and may be async:
 * `{ answer }` (structured; by default any that fits), `{ text }`, `{ tool, input }` or `{ status, error }`,
 * each with optional `headers` and `delayMs`. `mock.routes[path]` answers other requests with JSON.
 * `mock.answer` is the default answer to a request that has no schema.
 */
export async function startAgentMock(socket) {
  const mock = { requests: [], routes: {}, play: () => ({}) };
  const server = createServer(async (incoming, response) => {
    const json = (status, body, headers) =>
      response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
    const raw = await readText(incoming).catch(() => "");
    const [route] = incoming.url.split("?");
    const wire = raw && WIRES[route.split("/").at(-1)];
    if (!wire) return json(route in mock.routes ? 200 : 404, mock.routes[route] ?? {});
    const request = describeRequest(wire.cli, incoming.headers, raw);
    const id = mock.requests.push(request);
    const play = (await mock.play(request)) ?? {};
    await sleep(play.delayMs ?? 0, undefined, { ref: false });
    if (play.status) return json(play.status, { type: "error", error: play.error ?? { message: "No." } }, play.headers);
    response.writeHead(200, { "content-type": "text/event-stream", ...play.headers });
    response.end(wire.stream({ id, model: request.body.model, ...turnOf(request, play, mock.answer) }));
  });
  await once(server.listen(socket), "listening");
  return Object.assign(mock, { close: () => void server.close().closeAllConnections() });
}
