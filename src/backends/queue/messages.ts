import * as z from "zod";
import type { Call, JsonSchema } from "../../engine/call.ts";

// Whoever can reach the server can write to the queue, so both ends check what they take from it.

const schema: z.ZodType<JsonSchema> = z.lazy(() =>
  z.object({
    type: z.union([z.string(), z.array(z.string())]),
    properties: z.record(z.string(), schema).optional(),
    required: z.array(z.string()).optional(),
    additionalProperties: z.literal(false).optional(),
    items: schema.optional(),
    enum: z.array(z.string().nullable()).optional(),
    minimum: z.number().optional(),
    maximum: z.number().optional(),
    minLength: z.number().optional(),
    maxLength: z.number().optional(),
    maxItems: z.number().optional(),
  }),
);

/** Text and a schema. A job with any other field, such as a workspace, is refused. */
export const queuedCall: z.ZodType<Call> = z.strictObject({
  run: z.string().regex(/^[^./\\][^/\\]{0,255}$/),
  card: z.string().max(1000).optional(),
  brief: z.strictObject({ shared: z.string(), own: z.string() }),
  schema,
  maxOutputTokens: z.int().positive(),
  timeoutMs: z.int32().positive(),
  seed: z.number(),
});
