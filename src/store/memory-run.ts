import type { RunEvent } from "../engine/events.ts";
import type { Procedure } from "../engine/procedure.ts";
import { apply, emptyState } from "../engine/state.ts";
import type { Study } from "../engine/study.ts";
import { MootError } from "../error.ts";
import type { OpenRun } from "./open-run.ts";

export const needsFolder = (what: string): MootError =>
  new MootError("refused", `${what} needs a run's folder, and a run in memory has none. Leave out "memory: true".`);

/** A run whose events are only applied to its state. `check` may put another event in the place of one. */
export function memoryRun(study: Study, procedure: Procedure, check = (event: RunEvent) => event): OpenRun {
  const state = emptyState();
  const append = (event: RunEvent): void => apply(state, check(event));
  return {
    study,
    procedure,
    state,
    get folder(): never {
      throw needsFolder("This work");
    },
    append,
    addJobs: (records) => records.forEach(append),
    takeAnswerFile() {},
    keepSent() {},
    keepUserNote() {},
  };
}
