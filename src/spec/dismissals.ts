import * as z from "zod";
import { sentence } from "./card.ts";
import { parseSource } from "./document.ts";
import type { Source } from "./source.ts";

export const DISMISSED_FILE = ".moot/dismissed.yml";

const dismissal = z.strictObject({
  id: sentence(40),
  file: z.string(),
  /** The function that holds the line. Without it, the same line anywhere in the file is meant. */
  within: z.string().optional(),
  /** The line that it is about. Once that line changes, the dismissal lapses. */
  code: z.string(),
  title: z.string(),
  reason: sentence(2000),
});

/** A finding that a person has called a false alarm. */
export type Dismissal = z.infer<typeof dismissal>;

export const parseDismissals = (source: Source): Dismissal[] =>
  parseSource(source, z.array(dismissal).nullable()) ?? [];
