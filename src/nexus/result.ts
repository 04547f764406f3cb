import { type Doc, notice } from "../render/doc.ts";
import type { Result } from "../runner/context.ts";
import { some } from "../text/words.ts";
import { awaitsCombinedCheck } from "./checks/combined.ts";
import type { CombinedFailure } from "./events.ts";
import type { Nexus } from "./store.ts";
import { nextCommand } from "./tasks/order.ts";
import { layoutRun, type TaskView, viewOf } from "./view.ts";

export interface NexusResult extends Result {
  run: string;
  accepted: number;
  tasks: TaskView[];
  /** The checks that fail on the combined work of the accepted tasks. */
  combinedFailures: CombinedFailure[];
  warnings: string[];
}

export function warningsOf({ journal }: Nexus): string[] {
  if (journal.damaged.length === 0) return [];
  return [`Damaged lines of the Nexus journal are left out: ${some(journal.damaged.map(String))}.`];
}

export function describeNexus(nexus: Nexus): Omit<NexusResult, "status"> {
  const tasks = [...nexus.state.tasks.values()].map((taskState) => viewOf(nexus, taskState, Date.now()));
  const accepted = tasks.filter(({ status }) => status === "accepted").length;
  const { combinedFailures } = nexus.state;
  const warnings = warningsOf(nexus);
  const isUnchecked = awaitsCombinedCheck(nexus.state) && combinedFailures.length === 0;
  if (isUnchecked) warnings.push("The checks have not yet run on the combined work.");
  return { run: nexus.id, accepted, tasks, combinedFailures, warnings, next: nextCommand(nexus) };
}

export const viewNexus = ({ run, tasks, combinedFailures, warnings }: NexusResult): Doc => [
  ...layoutRun(run, tasks, combinedFailures),
  ...warnings.map(notice),
];
