import { onTestFinished } from "vitest";
import { http } from "../../../src/backends/http/adapter.ts";

export const schema = {
  type: "object",
  properties: {
    buy: { type: "boolean" },
    score: { type: "integer", minimum: 1, maximum: 5 },
    price: { type: "number", minimum: 0, maximum: 99 },
    reason: { type: "string", minLength: 1, maxLength: 200 },
    plan: { type: ["string", "null"], enum: ["free", "pro", null] },
    tags: { type: "array", items: { type: "string", maxLength: 5000 }, maxItems: 3 },
  },
  required: ["buy", "score", "price", "reason", "plan", "tags"],
  additionalProperties: false,
};

export const call = {
  run: "run-1",
  brief: { shared: "The pitch: café 太贵了", own: "You are u1." },
  schema,
  maxOutputTokens: 4000,
  timeoutMs: 60_000,
  seed: 7,
};

export const around = (env = {}) => ({ env, home: "", dir: "", consent: async () => {}, notify() {} });

export async function open(target, env) {
  const backend = await http.open(target, around(env));
  onTestFinished(() => backend.close());
  return backend;
}

export const ask = async (target, env, changes = {}) =>
  (await open(target, env)).call({ ...call, ...changes }, new AbortController().signal);
