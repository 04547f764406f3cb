import { type ErrorCode, MootError, messageOf, type PlacedProblem, systemCode } from "./error.ts";

const AGAIN = "and run the command again; finished answers are kept.";
const DENIED = "Permission was denied. Check who may read and write that path.";
const NO_FOLDER = "A part of that path is a file, not a folder. Name another path.";

const SYSTEM_ADVICE: Record<string, string> = {
  ENOSPC: `The disk is full. Free some space ${AGAIN}`,
  EDQUOT: `The disk quota is used up. Free some space ${AGAIN}`,
  EFBIG: `A file has reached the size limit. Raise it (ulimit -f) ${AGAIN}`,
  EMFILE: `Too many files are open. Lower --concurrency, or raise the limit (ulimit -n), ${AGAIN}`,
  EROFS: "The folder is read-only. Work in a folder that you can write to.",
  EACCES: DENIED,
  EPERM: DENIED,
  ENOTDIR: NO_FOLDER,
  EEXIST: NO_FOLDER,
};

export interface Failure {
  status: "error" | "needs-approval";
  run?: string;
  error: { code: ErrorCode | "internal"; message: string; problems?: PlacedProblem[] };
}

/** Any thrown value as the data that every face reports. */
export function describeFailure(error: unknown): Failure {
  if (error instanceof MootError) {
    const { code, message, run, problems } = error;
    return { status: code === "needs-approval" ? code : "error", run, error: { code, message, problems } };
  }
  if (error instanceof Error && "syscall" in error) {
    const advice = SYSTEM_ADVICE[systemCode(error) ?? ""] ?? "Check that path.";
    return { status: "error", error: { code: "system", message: `${error.message}. ${advice}` } };
  }
  return {
    status: "error",
    error: { code: "internal", message: `Internal error, please report it: ${messageOf(error)}` },
  };
}
