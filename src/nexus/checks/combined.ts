import { groupBy } from "../../analysis/describe.ts";
import type { Task } from "../../spec/nexus-plan.ts";
import { some } from "../../text/words.ts";
import type { CombinedFailure } from "../events.ts";
import { allFinished, type NexusState, type TaskState } from "../state.ts";
import type { Nexus } from "../store.ts";
import type { CheckFinding } from "./finding.ts";

// A task's checks see only the work that was accepted before them, so they run again on the combined work.

/** The other tasks whose work was accepted after this one's checks saw the project. */
const acceptedSince = ({ applied }: NexusState, { task, appliedSeen }: TaskState): string[] =>
  applied.slice(appliedSeen).filter((id) => id !== task.id);

/** The accepted tasks whose checks must run again. After a failure that is all of them, since a fix can break any. */
export function tasksToRecheck(state: NexusState): TaskState[] {
  const checked = [...state.tasks.values()].filter(({ phase, task }) => phase === "accepted" && task.checks.length > 0);
  if (state.combinedFailures.length > 0) return checked;
  return checked.filter((taskState) => taskState.recheck || acceptedSince(state, taskState).length > 0);
}

/** The tasks to recheck, in groups that one run of the checks settles. A check may read MOOT_TASK, so the plan must allow that. */
export function recheckGroups({ plan, state }: Pick<Nexus, "plan" | "state">): [TaskState, ...TaskState[]][] {
  const keyOf = ({ task }: TaskState): string =>
    plan.sharedChecks ? JSON.stringify([task.checks, task.setup]) : task.id;
  return [...groupBy(tasksToRecheck(state), keyOf).values()] as [TaskState, ...TaskState[]][];
}

export const needsCombinedCheck = (state: NexusState): boolean =>
  state.combinedFailures.length > 0 || tasksToRecheck(state).length > 0;

/** Whether the combined check is all that is left to do. */
export const awaitsCombinedCheck = (state: NexusState): boolean => allFinished(state) && needsCombinedCheck(state);

export const isComplete = (state: NexusState): boolean =>
  [...state.tasks.values()].every(({ phase }) => phase === "accepted") && !needsCombinedCheck(state);

export const isInFailure = ({ combinedFailures }: NexusState, id: string): boolean =>
  combinedFailures.some(({ tasks, acceptedSince }) => tasks.includes(id) || acceptedSince.includes(id));

/** Two tasks share a check if its id and its command are the same. A finding without a check is about its paths. */
function failureKey({ checks }: Task, finding: CheckFinding): string {
  const check = checks.find(({ id }) => id === finding.check);
  return JSON.stringify(check ? [check.id, check.command, check.args, check.cwd ?? "."] : finding.paths);
}

/** One failure for each check that failed, however many tasks have it. */
export function groupFailures(state: NexusState, results: ReadonlyMap<TaskState, CheckFinding[]>): CombinedFailure[] {
  const groups = new Map<string, CombinedFailure>();
  for (const taskState of state.tasks.values()) {
    for (const finding of results.get(taskState) ?? []) {
      const key = failureKey(taskState.task, finding);
      const group = groups.get(key) ?? { ...finding, tasks: [], acceptedSince: [] };
      group.tasks.push(taskState.task.id);
      const suspects = new Set([...group.acceptedSince, ...acceptedSince(state, taskState)]);
      for (const id of group.tasks) suspects.delete(id);
      group.acceptedSince = [...suspects];
      groups.set(key, group);
    }
  }
  return [...groups.values()];
}

export function describeCombinedFailure({ tasks, acceptedSince, message }: CombinedFailure): string {
  const since = acceptedSince.length > 0 ? ` Accepted since it passed: ${some(acceptedSince)}.` : "";
  return `The combined work fails a check of ${some(tasks)}. ${message}${since}`;
}
