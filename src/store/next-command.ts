import { isUnfinished } from "../engine/procedure.ts";
import { isSelfDriven } from "../engine/state.ts";
import { isUnderNexus, type Run } from "./open-run.ts";

/** The command that carries an unfinished run on, in the way that it was begun. Nothing if it is finished. */
export function nextToFinish(run: Run): string | undefined {
  const { state, study } = run;
  if (!isUnfinished(run)) return undefined;
  if (isUnderNexus(run)) return `moot nexus inspect ${study.manifest.id}`;
  return `moot ${isSelfDriven(state) ? "resume" : "briefs"} ${study.manifest.id}`;
}

/** What a host does next. */
export function nextForHost(run: Run): string {
  const { procedure, state, study } = run;
  if (isUnderNexus(run) && !procedure.complete(state)) return `moot nexus inspect ${study.manifest.id}`;
  return `moot ${isUnfinished(run) ? "briefs" : "tally"} ${study.manifest.id}`;
}
