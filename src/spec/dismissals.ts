import * as z from "zod";
import { sentence } from "./card.ts";
import { parseSource } from "./document.ts";
import type { Source } from "./source.ts";

export const DISMISSED_FILE = ".moot/dismissed.yml";

const dismissal = z.strictObject({
  id: sentence(40).describe("The finding's id."),
  file: z.string().describe("Its file, from the repository's root."),
  within: z
    .string()
    .optional()
    .describe("The function that holds the line. Without it, the same line anywhere in the file is meant."),
  code: z.string().describe("The line that it is about. Once that line changes, the dismissal lapses."),
  title: z.string().describe("What the finding claims."),
  reason: sentence(2000).describe("Why it is no defect."),
});

export const dismissalsSchema = z.array(dismissal);

/** A finding that a person has called a false alarm. */
export type Dismissal = z.infer<typeof dismissal>;

export const parseDismissals = (source: Source): Dismissal[] => parseSource(source, dismissalsSchema.nullable()) ?? [];
