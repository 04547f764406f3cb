import { some } from "../../text/words.ts";

/** Why work is not accepted. `output` is the end of what a failed check printed. */
export interface Finding {
  message: string;
  paths?: string[];
  output?: string;
  /** The paths lie outside the scope. */
  stray?: boolean;
  /** The id of the check that failed. */
  check?: string;
}

const SHOWN_PATHS = 20;

/** No finding if there is no path. */
export const naming = (paths: string[], words: (list: string) => string): Finding[] =>
  paths.length > 0 ? [{ message: words(some(paths, SHOWN_PATHS)), paths }] : [];

export const inWords = (findings: readonly Finding[]): string => findings.map(({ message }) => message).join(" ");
