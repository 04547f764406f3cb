import type { Respondent } from "../../engine/state.ts";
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

/** A task's answer as it stands, and what is wrong with it. A hand-written plan's tasks owe none. */
export interface TaskAnswer {
  reply?: string;
  by?: Respondent;
  findings: Finding[];
  /** The field that the tally rates, if the answer has false in it. */
  deniedField?: string;
  /** The task cannot go on until a person has looked. */
  blocked?: boolean;
}

const SHOWN_PATHS = 20;

/** No finding if there is no path. */
export const findingAbout = (paths: string[], words: (list: string) => string): Finding[] =>
  paths.length > 0 ? [{ message: words(some(paths, SHOWN_PATHS)), paths }] : [];

export const describeFindings = (findings: readonly Finding[]): string =>
  findings.map(({ message }) => message).join(" ");
