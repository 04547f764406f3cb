import { MootError } from "../error.ts";
import type { Readiness } from "./contract.ts";

export const backendError = (message: string, options?: ErrorOptions): MootError =>
  new MootError("backend", message, options);

/** A probe reports an error that Moot raised on purpose, and throws any other. */
export function notReady(error: unknown, fix?: string): Readiness {
  if (!(error instanceof MootError)) throw error;
  return { ready: false, detail: error.message, fix };
}
