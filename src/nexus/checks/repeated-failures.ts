import type { Task } from "../../spec/nexus-plan.ts";
import type { TaskState } from "../state.ts";
import { hasAttemptLeft } from "../tasks/order.ts";
import type { Finding } from "./finding.ts";

const TASKS_TO_SUSPECT = 3;
/** Long output has lost its beginning, at a place that varies. */
const COMPARED_WORDS = 60;

/** A check that has failed in one way, with no pass in between. */
export interface RepeatedFailure {
  finding: Finding;
  tasks: Set<TaskState>;
  /** An agent that was shown the failure did not get past it, or had no second attempt. */
  persists: boolean;
}

const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? [];

const ownWords = ({ id, scope, checks }: Task): string[] =>
  wordsOf([id, ...scope, ...checks.flatMap(({ args }) => args)].join(" "));

/** Notices a check that fails alike whatever the task, before every call is spent on it. */
export class RepeatedFailures {
  readonly #taskWords: ReadonlySet<string>;
  readonly #failures = new Map<string, RepeatedFailure>();
  readonly #dismissed = new Set<string>();

  constructor(tasks: readonly Task[]) {
    this.#taskWords = new Set(tasks.flatMap(ownWords));
  }

  /** The output without what differs from task to task: paths, numbers and the tasks' own names. */
  #keyOf({ output = "" }: Finding): string {
    const withoutPaths = output.split(/\s/).filter((part) => !/[\\/]/.test(part));
    const words = wordsOf(withoutPaths.join(" ")).filter((word) => !/\d/.test(word) && !this.#taskWords.has(word));
    return words.slice(-COMPARED_WORDS).join(" ");
  }

  /** Takes in how a task's attempt ended. */
  record(one: TaskState): void {
    if (one.phase === "accepted") this.#forgetChecksOf(one.task);
    if (one.phase !== "rejected") return;
    for (const finding of one.findings.filter(({ check }) => check)) {
      const key = this.#keyOf(finding);
      if (this.#dismissed.has(key)) continue;
      const failure = this.#failures.get(key) ?? { finding, tasks: new Set(), persists: false };
      failure.persists ||= failure.tasks.has(one) || !hasAttemptLeft(one) || !one.task.idempotent;
      failure.tasks.add(one);
      this.#failures.set(key, failure);
    }
  }

  #forgetChecksOf({ checks }: Task): void {
    for (const [key, { finding }] of this.#failures) {
      if (checks.some(({ id }) => id === finding.check)) this.#failures.delete(key);
    }
  }

  /** The failures that enough tasks share. */
  suspects(): RepeatedFailure[] {
    return [...this.#failures.values()].filter(({ tasks }) => tasks.size >= TASKS_TO_SUSPECT);
  }

  /** For a failure that proves to be the agents' doing. */
  dismiss({ finding }: RepeatedFailure): void {
    const key = this.#keyOf(finding);
    this.#dismissed.add(key);
    this.#failures.delete(key);
  }
}
