export type ErrorCode =
  /** A file, flag or argument is wrong. */
  | "invalid-input"
  | "not-found"
  /** The request is well formed, but not allowed in the present state. */
  | "refused"
  /** A person must say yes first. */
  | "needs-approval"
  | "locked"
  /** Stored state fails its integrity check. */
  | "damaged"
  /** A backend cannot be used: not installed, not logged in, no key. */
  | "backend"
  /** The operating system refused a read or a write. */
  | "system";

/** What is wrong at one place in a file. The message follows the name of that place. */
export interface PlacedProblem {
  path: (string | number)[];
  message: string;
}

/** Every error that Moot raises on purpose. Its message names the cause and the fix. */
export class MootError extends Error {
  override readonly name = "MootError";
  readonly code: ErrorCode;
  /** The run that it concerns, where there is one. */
  readonly run?: string;
  /** Given where one file is refused for what it says. */
  readonly problems?: PlacedProblem[];

  constructor(code: ErrorCode, message: string, options?: ErrorOptions & { run?: string; problems?: PlacedProblem[] }) {
    super(message, options);
    this.code = code;
    this.run = options?.run;
    this.problems = options?.problems;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The `ENOENT`-style code of a failed system call. */
export const systemCode = (error: unknown): string | undefined => (error as { code?: string } | undefined)?.code;

export const SHOWN_PROBLEMS = 50;

export function refuseProblems(problems: readonly string[], placed?: PlacedProblem[]): void {
  if (problems.length === 0) return;
  const more = problems.length > SHOWN_PROBLEMS ? ["… and more."] : [];
  throw new MootError("invalid-input", [...problems.slice(0, SHOWN_PROBLEMS), ...more].join("\n"), {
    problems: placed,
  });
}

/** For a parser that makes an Error of each odd row or token: their stack traces would be most of its time and memory. */
export function withoutStacks<T>(parse: () => T): T {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 0;
  try {
    return parse();
  } finally {
    Error.stackTraceLimit = limit;
  }
}

/** Nothing where Moot refuses the step. Any other error is thrown on. */
export function unlessRefused<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    if (error instanceof MootError) return undefined;
    throw error;
  }
}

/** Runs independent checks and reports all their problems together. */
export function together<T extends unknown[]>(...steps: { [K in keyof T]: () => T[K] }): T {
  const problems = new Set<string>();
  const results = steps.map((step) => {
    try {
      return step();
    } catch (error) {
      if (!(error instanceof MootError)) throw error;
      problems.add(error.message);
      return undefined;
    }
  });
  refuseProblems([...problems]);
  return results as T;
}

/** `together`, for checks that may have to wait. They run one after the other. */
export async function togetherAsync<T extends unknown[]>(
  ...steps: { [K in keyof T]: () => T[K] | Promise<T[K]> }
): Promise<T> {
  const replays: (() => unknown)[] = [];
  for (const step of steps) {
    try {
      const result = await step();
      replays.push(() => result);
    } catch (error) {
      replays.push(() => {
        throw error;
      });
    }
  }
  return together(...replays) as T;
}
