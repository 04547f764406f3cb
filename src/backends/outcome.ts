import * as z from "zod";
import type { Fault, Outcome } from "../engine/call.ts";
import { check, placeOf } from "../spec/problems.ts";
import type { Backend } from "./contract.ts";

const amount = z.number().nonnegative();
const metered = z.object({
  model: z.string().optional(),
  usage: z
    .object({ input: amount, output: amount, cacheRead: amount.optional(), cacheWrite: amount.optional() })
    .optional(),
  costUsd: amount.optional(),
  overage: z.boolean().optional(),
});
const reply = metered.extend({
  text: z.string(),
  stop: z.enum(["truncated", "refused"]).optional(),
  category: z.string().optional(),
});
const KINDS = ["throttled", "passing", "timeout", "failed", "fatal"] as const satisfies Fault["kind"][];
const failure = metered.extend({
  fault: z.object({ kind: z.enum(KINDS), message: z.string(), retryAfterMs: amount.optional() }),
});

/** Checks an outcome that Moot's own code did not make. */
export const checkOutcome = (data: unknown) => check<Outcome>(Object(data).fault ? failure : reply, data);

/** Wraps a library user's backend. A result of the wrong shape pauses the run, before it can spoil the count or the cost. */
export function checked(backend: Backend): Backend {
  const call: Backend["call"] = async (request, signal) => {
    const { value, problems } = checkOutcome(await backend.call(request, signal));
    if (value) return value;
    const found = problems.map(({ path, message }) => `${placeOf(path) || "it"} ${message}`).join(" ");
    const shape = "Return { text, usage?: { input, output } } or { fault: { kind, message } }.";
    return { fault: { kind: "fatal", message: `${backend.name} gave a result of the wrong shape: ${found} ${shape}` } };
  };
  return { ...backend, call, expect: backend.expect?.bind(backend), briefOf: backend.briefOf?.bind(backend) };
}
