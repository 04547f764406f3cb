import * as z from "zod";
import { type DeclaredType, description } from "./field-type.ts";
import { textValidator } from "./string.ts";

export const DEFAULT_MAX_ITEMS = 50;
export const ITEM_MAX = 1000;

const itemCount = z.int().min(1).max(200);
const declaration = z.strictObject({ type: z.literal("list"), maxItems: itemCount.optional(), description });

export const listType: DeclaredType<z.infer<typeof declaration>> = {
  declaration,
  jsonSchema: ({ maxItems = DEFAULT_MAX_ITEMS }) => {
    return { type: "array", items: { type: "string", minLength: 1, maxLength: ITEM_MAX }, maxItems };
  },
  validator: ({ maxItems = DEFAULT_MAX_ITEMS }) => z.array(textValidator(1, ITEM_MAX)).max(maxItems),
  describe: ({ maxItems = DEFAULT_MAX_ITEMS }) => `a list of up to ${maxItems} short texts`,
};
