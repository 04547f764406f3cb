// A model provider for Chat Completions and Anthropic Messages, run as a process of its own.
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { type Bill, bill, type Prompt, textsOf } from "./billing.ts";
import { aboutCode } from "./review-replies.ts";
import { variedText } from "./varied-text.ts";

export interface Rules {
  delayMs: number;
  /** A call beyond this many at once is refused with 429. */
  limit?: number;
  retryAfterSeconds?: number;
  port?: number;
  /** It reports the defects that a brief's code has, and gives a council notes of a usual length. */
  reviewsCode?: boolean;
  /** Every list and text is as long as its schema allows. */
  isWordy?: boolean;
}

/** What the provider saw. It prints this when it is stopped. */
export type Traffic = Record<"answered" | "refused" | "mostAtOnce" | "tokens" | "read" | "written", number>;

interface Schema {
  type?: string | string[];
  enum?: unknown[];
  items?: Schema;
  maximum?: number;
  maxItems?: number;
  maxLength?: number;
  properties?: Record<string, Schema>;
}

interface Request extends Prompt {
  model: string;
  response_format?: { json_schema: { schema: Schema } };
  output_config?: { format: { schema: Schema } };
}

/** The nth answer. Answers differ, so that a tally has real work to do. */
function sample(schema: Schema, n: number): unknown {
  if (schema.enum) return schema.enum[n % schema.enum.length];
  if (schema.items) return [sample(schema.items, n)];
  if (schema.properties)
    return Object.fromEntries(Object.entries(schema.properties).map(([key, field]) => [key, sample(field, n)]));
  if (schema.type === "integer") return Math.min(20 + (n % 30), (schema.maximum ?? Infinity) - (n % 2));
  if ([schema.type].flat().includes("boolean")) return n % 5 < 2;
  return `It would save me about ${n} minutes a year, though I would want to try it before paying.`;
}

/** The longest answer that fits. */
function wordySample(schema: Schema, n: number): unknown {
  const { items, properties, maxItems = 20, maxLength = 1000 } = schema;
  if (schema.enum) return sample(schema, n);
  if (items) return Array.from({ length: maxItems }, () => wordySample(items, n));
  if (!properties) return variedText(maxLength);
  return Object.fromEntries(Object.entries(properties).map(([key, field]) => [key, wordySample(field, n)]));
}

function replyTo(request: Request, n: number, { reviewsCode, isWordy }: Rules): string {
  const schema = request.response_format?.json_schema.schema ?? request.output_config?.format.schema ?? {};
  if (isWordy) return JSON.stringify(wordySample(schema, n));
  if (!reviewsCode) return JSON.stringify(sample(schema, n));
  const brief = textsOf(request).join("");
  return JSON.stringify({ ...(sample(schema, n) as object), ...aboutCode(schema.properties ?? {}, brief, n) });
}

function completion({ model }: Request, content: string, { tokens, read, written }: Bill): object {
  const prompt_tokens_details = { cached_tokens: read, cache_write_tokens: written };
  return {
    id: "chat",
    object: "chat.completion",
    model,
    choices: [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }],
    usage: { prompt_tokens: tokens, completion_tokens: 40, total_tokens: tokens + 40, prompt_tokens_details },
  };
}

function message({ model }: Request, text: string, { tokens, read, written }: Bill): object {
  const content = [{ type: "text", text }];
  const cached = { cache_read_input_tokens: read, cache_creation_input_tokens: written };
  const usage = { input_tokens: tokens - read - written, output_tokens: 40, ...cached };
  return { type: "message", role: "assistant", model, content, stop_reason: "end_turn", usage };
}

function provider(rules: Rules, traffic: Traffic) {
  const { delayMs, limit = Infinity, retryAfterSeconds } = rules;
  const cache = new Set<string>();
  let atOnce = 0;
  return async (incoming: IncomingMessage): Promise<{ status: number; body: object; headers?: object }> => {
    if (incoming.method !== "POST") return { status: 404, body: {} };
    const request = (await json(incoming)) as Request;
    if (atOnce >= limit) {
      traffic.refused++;
      const body = { error: { type: "rate_limit_error", message: "Too many requests." } };
      return { status: 429, body, headers: retryAfterSeconds ? { "retry-after": retryAfterSeconds } : {} };
    }
    const protocol = incoming.url?.endsWith("/messages") ? "anthropic" : "openai";
    const billed = bill(cache, protocol, request);
    traffic.mostAtOnce = Math.max(traffic.mostAtOnce, ++atOnce);
    if (delayMs) await sleep(delayMs);
    atOnce--;
    billed.publish();
    for (const key of ["tokens", "read", "written"] as const) traffic[key] += billed[key];
    const reply = replyTo(request, ++traffic.answered, rules);
    return {
      status: 200,
      body: (protocol === "anthropic" ? message : completion)(request, reply, billed),
    };
  };
}

function listen(rules: Rules): void {
  const traffic = { answered: 0, refused: 0, mostAtOnce: 0, tokens: 0, read: 0, written: 0 };
  const respond = provider(rules, traffic);
  const server = createServer(async (incoming, response) => {
    const { status, body, headers } = await respond(incoming);
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
  });
  server.listen(rules.port ?? 0, "127.0.0.1", () =>
    console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}`),
  );
  process.on("SIGTERM", () => process.stdout.write(JSON.stringify(traffic), () => process.exit()));
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? "").href) listen(JSON.parse(process.argv[2] ?? ""));
