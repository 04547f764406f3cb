import { type ErrorCode, MootError, messageOf, systemCode } from "../error.ts";

const SYSTEM_ADVICE: Record<string, string> = {
  ENOSPC: "The disk is full. Free some space and run the command again; finished answers are kept.",
  EDQUOT: "The disk quota is used up. Free some space and run the command again; finished answers are kept.",
  EROFS: "The folder is read-only. Work in a folder that you can write to.",
  EACCES: "Permission was denied. Check who may read and write that path.",
  EPERM: "Permission was denied. Check who may read and write that path.",
};

export interface Failure {
  status: "error" | "needs-approval";
  run?: string;
  error: { code: ErrorCode | "internal"; message: string };
}

/** Any thrown value as the data that every face reports. */
export function describeFailure(error: unknown): Failure {
  if (error instanceof MootError) {
    const { code, message, run } = error;
    return { status: code === "needs-approval" ? code : "error", run, error: { code, message } };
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
