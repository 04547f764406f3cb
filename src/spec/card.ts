import * as z from "zod";
import { quoted } from "../text/words.ts";

export type CardValue = string | number | boolean | string[];

/** Who answers. Users see its id as the unit id. */
export interface Card {
  id: string;
  [field: string]: CardValue;
}

/** A card field as a brief or a table shows it. */
export const cardText = (value: CardValue | undefined): string =>
  Array.isArray(value) ? value.join(", ") : String(value ?? "");

/** Text that must match a pattern, with the pattern in words for the error. */
export const matching = (pattern: RegExp, expected: string): z.ZodString =>
  z.string().regex(pattern, { error: ({ input }) => `must be ${expected}, not ${quoted(input)}` });

/** The name of an agent, a preset, a plan, a check or an intake. */
export const plainName = matching(/^[a-z0-9][a-z0-9_-]{0,63}$/, "1 to 64 lowercase letters, digits, _ or -");

/** The id of a fan-out's unit, and of the Nexus task that it becomes. */
export const taskId = matching(/^[a-z0-9_-]{1,64}$/, "1 to 64 lowercase letters, digits, _ or -");

export const sentence = (max: number): z.ZodString => z.string().max(max).regex(/\S/, "must not be empty");

/** The name of a card field, an answer field or a context. */
export const fieldName = matching(
  /^[\p{L}][\p{L}\p{M}\p{N}_-]{0,63}$/u,
  "a name: a letter, then up to 63 letters, digits, _ or -",
).refine((name) => !(name in Object.prototype), "is a reserved word: choose another name");

export const scalar = z
  .union([z.string(), z.number(), z.boolean()], {
    error: ({ input }) => `must be text, a number, or true or false, not ${quoted(input)}`,
  })
  .refine(
    (value) => typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER,
    "is too long for a number. Put quotes around it",
  );

/** The prefix, then the position from 1, padded to the width of n and to three digits at least. */
export const unitId = (prefix: string, index: number, n: number): string =>
  prefix + String(index + 1).padStart(Math.max(3, String(n).length), "0");
