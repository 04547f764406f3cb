import type { Respondent } from "../../engine/events.ts";
import { some } from "../../text/words.ts";

/** Why work is not accepted. `output` is the end of what a failed check printed. */
export interface CheckFinding {
  message: string;
  paths?: string[];
  output?: string;
  /** The paths lie outside the scope. */
  stray?: boolean;
  /** The id of the check that failed. */
  check?: string;
  /** Its program is missing, or cannot be run. */
  notStarted?: true;
}

/** A task's answer so far, and what is wrong with it. A hand-written plan's tasks need none. */
export interface TaskAnswer {
  reply?: string;
  by?: Respondent;
  findings: CheckFinding[];
  /** The field that the tally rates, if the answer has false in it. */
  deniedField?: string;
  /** The task cannot go on until a person has looked. */
  blocked?: boolean;
}

const SHOWN_PATHS = 20;

/** One finding that lists these paths, or none if there are no paths. */
export const findingAbout = (paths: string[], describe: (list: string) => string): CheckFinding[] =>
  paths.length > 0 ? [{ message: describe(some(paths, SHOWN_PATHS)), paths }] : [];

export const describeFindings = (findings: readonly CheckFinding[]): string =>
  findings.map(({ message }) => message).join(" ");
