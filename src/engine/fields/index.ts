import * as z from "zod";

export const DEFAULT_STRING_MAX = 4000;
export const DEFAULT_LIST_ITEMS = 50;
export const LIST_ITEM_MAX = 1000;
const STRING_CEILING = 20_000;

const description = z.string().max(500).optional().describe("Tells whoever answers what the field is for.");
const length = z.int().min(0).max(STRING_CEILING).optional();

export const fieldSchema = z
  .discriminatedUnion("type", [
    z.strictObject({ type: z.literal("boolean"), description }),
    z.strictObject({ type: z.literal("integer"), min: z.int().optional(), max: z.int().optional(), description }),
    z.strictObject({ type: z.literal("number"), min: z.number().optional(), max: z.number().optional(), description }),
    z.strictObject({ type: z.literal("string"), min: length, max: length, description }),
    z.strictObject({
      type: z.literal("enum"),
      values: z
        .array(z.string().min(1).max(200))
        .min(1)
        .max(50)
        .refine((values) => new Set(values).size === values.length, "must not list a value twice"),
      description,
    }),
    z.strictObject({ type: z.literal("list"), maxItems: z.int().min(1).max(200).optional(), description }),
  ])
  .superRefine((field, context) => {
    if (!("min" in field) || field.min === undefined) return;
    const max = field.max ?? (field.type === "string" ? DEFAULT_STRING_MAX : Infinity);
    if (field.min > max) context.addIssue({ code: "custom", message: `has min ${field.min} above max ${max}` });
  });

/** An answer field, as a definition declares it. */
export type Field = z.infer<typeof fieldSchema>;
