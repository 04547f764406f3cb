import type { Task } from "../../spec/nexus-plan.ts";
import { changedPaths, type TaskState } from "../state.ts";
import { hasAttemptLeft } from "../tasks/order.ts";
import type { CheckFinding } from "./finding.ts";

const TASKS_TO_SUSPECT = 3;
/** A check that passes without the agents' work may be their fault, so it takes more tasks to pause the run. */
const TASKS_TO_PAUSE = 5;
/** Only the last words are compared, since long output is cut at a place that varies. */
const COMPARED_WORDS = 60;

/** A check that has failed in one way, with no pass in between. */
export interface RepeatedFailure {
  finding: CheckFinding;
  tasks: Set<TaskState>;
  /** An agent that was shown the failure did not get past it, or had no second attempt. */
  persists: boolean;
  /** Whether the check fails before any agent has worked. Undefined until that is tried. */
  failsUntouched?: boolean;
}

const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? [];

const ownWords = ({ id, scope, checks }: Task): string[] =>
  wordsOf([id, ...scope, ...checks.flatMap(({ args }) => args)].join(" "));

const hasCheck = ({ checks }: Task, { check }: CheckFinding): boolean => checks.some(({ id }) => id === check);

export const shouldPause = ({ failsUntouched, tasks }: RepeatedFailure): boolean =>
  failsUntouched === true || (failsUntouched === false && tasks.size >= TASKS_TO_PAUSE);

/** Notices a check that fails in the same way for every task, so that the run pauses before it has made all its calls. */
export class RepeatedFailures {
  readonly #tasks: readonly TaskState[];
  readonly #taskWords: ReadonlySet<string>;
  readonly #failures = new Map<string, RepeatedFailure>();

  constructor(tasks: readonly TaskState[]) {
    this.#tasks = tasks;
    this.#taskWords = new Set(tasks.flatMap(({ task }) => ownWords(task)));
  }

  /** The check and its output, without what differs between tasks: paths, numbers, and names of tasks and their files. */
  #keyOf({ check, output = "" }: CheckFinding, { rejectedPaths = [] }: TaskState): string {
    const fileWords = new Set(rejectedPaths.flatMap(wordsOf));
    const withoutPaths = output.split(/\s/).filter((part) => !/[\\/]/.test(part));
    const varies = (word: string): boolean => /\d/.test(word) || this.#taskWords.has(word) || fileWords.has(word);
    const words = wordsOf(withoutPaths.join(" ")).filter((word) => !varies(word));
    return [check, ...words.slice(-COMPARED_WORDS)].join(" ");
  }

  /** Notes how a task's attempt ended. */
  record(taskState: TaskState): void {
    if (taskState.phase === "accepted") this.#forgetChecksOf(taskState.task);
    if (taskState.phase !== "rejected") return;
    for (const finding of taskState.findings.filter(({ check }) => check)) {
      const key = this.#keyOf(finding, taskState);
      const failure = this.#failures.get(key) ?? { finding, tasks: new Set(), persists: false };
      failure.persists ||= failure.tasks.has(taskState) || !hasAttemptLeft(taskState) || !taskState.task.idempotent;
      failure.tasks.add(taskState);
      this.#failures.set(key, failure);
    }
  }

  #forgetChecksOf(task: Task): void {
    for (const [key, failure] of this.#failures) {
      if (hasCheck(task, failure.finding) && !this.#isAgentsFault(failure)) this.#failures.delete(key);
    }
  }

  /** The check passes both on the untouched project and on some task's changes, so it can be passed. */
  #isAgentsFault({ finding, failsUntouched }: RepeatedFailure): boolean {
    if (failsUntouched !== false) return false;
    const passed = this.#tasks.filter(({ phase, task }) => phase === "accepted" && hasCheck(task, finding));
    return passed.some((taskState) => changedPaths(taskState).length > 0);
  }

  /** The failures that enough tasks share, and that may not be the agents' fault. */
  suspects(): RepeatedFailure[] {
    const shared = [...this.#failures.values()].filter(({ tasks }) => tasks.size >= TASKS_TO_SUSPECT);
    return shared.filter((failure) => !this.#isAgentsFault(failure));
  }
}
