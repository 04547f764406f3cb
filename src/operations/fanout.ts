import type { Dispatch } from "../dispatch/dispatch.ts";
import { MootError } from "../error.ts";
import type { Poll } from "../plan/study.ts";
import type { Context } from "./context.ts";
import type { Route } from "./route.ts";

/** Refuses a fan-out that cannot run unattended, before anything starts. Gives the work that drives it. */
export async function prepareFanout(
  _study: Poll,
  _route: Route,
  _context: Context,
): Promise<(dispatch: Dispatch) => Promise<void>> {
  throw new MootError("refused", 'A fan-out runs with a host: use "moot init", then "moot briefs".');
}
