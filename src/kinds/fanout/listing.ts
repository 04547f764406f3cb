import { isSettled, type JobState, reasonOf, type State } from "../../engine/state.ts";
import { describeCombinedFailure } from "../../nexus/checks/combined.ts";
import type { CheckFinding } from "../../nexus/checks/finding.ts";
import type { Phase, TaskState } from "../../nexus/state.ts";
import { isDriven, type Nexus } from "../../nexus/store.ts";
import { viewOf } from "../../nexus/view.ts";
import { type ListPage, listing, type Wanted } from "../listing.ts";
import type { Poll } from "../poll/definition.ts";
import { CHANGED_FILES } from "./tasks.ts";

/** In the order of the list. */
const LABELS = {
  failed: "Failed",
  working: "At work",
  checking: "To be checked",
  waiting: "Waiting",
  done: "Done",
  cancelled: "Cancelled",
};

type Standing = keyof typeof LABELS;

const STANDINGS = Object.keys(LABELS) as Standing[];

/** An accepted task is done only once the run counts it, which waits for the checks on the combined work. */
const BY_PHASE: Record<Phase, Standing> = {
  ready: "waiting",
  started: "working",
  recorded: "checking",
  verified: "checking",
  accepted: "checking",
  rejected: "failed",
  cancelled: "cancelled",
};

interface Task {
  id: string;
  scope: string[];
  standing: Standing;
  attempts?: number;
  /** The agent's own account. */
  summary?: string;
  /** Absent where it was not recorded. */
  changed?: string[];
  problems: Pick<CheckFinding, "message" | "output">[];
}

export type TaskRow = Task & { label: string };

type Progress = Omit<Task, "id" | "scope">;

/** All that is known of a task that Nexus does not run. */
function progressInRun(state: State, job?: JobState): Progress {
  const summary = job?.answer?.summary;
  if (job?.answer)
    return { standing: "done", summary: typeof summary === "string" ? summary : undefined, problems: [] };
  if (!job?.rejected && !isSettled(job)) return { standing: "waiting", problems: [] };
  return { standing: "failed", problems: [{ message: reasonOf(job, state) }] };
}

function progressInNexus(nexus: Nexus, task: TaskState, isRunning: boolean): Progress {
  const { id, status, attempts, outcome = "completed", summary, changed, findings } = viewOf(nexus, task, 0);
  const combined = nexus.state.combinedFailures.filter(({ tasks }) => tasks.includes(id));
  const problems = [
    ...findings,
    ...combined.map((failure) => ({ ...failure, message: describeCombinedFailure(failure) })),
  ];
  const progress = {
    attempts,
    summary,
    changed: task.rejectedPaths && status === "rejected" ? task.rejectedPaths : changed,
    problems,
  };
  if (combined.length > 0 || (status === "recorded" && outcome !== "completed"))
    return { ...progress, standing: "failed" };
  const wasCutOff = status === "started" && task.unattended && !isRunning;
  return { ...progress, standing: wasCutOff ? "waiting" : BY_PHASE[status] };
}

/** The tasks, failed ones first. Nexus knows of work under way, and the run of the work that counts. */
export function listTasks({ cards }: Poll, state: State, nexus: Nexus | undefined, wanted: Wanted): ListPage<TaskRow> {
  const isRunning = nexus !== undefined && isDriven(nexus);
  const tasks = cards.map(({ id, scope }): Task => {
    const task = nexus?.state.tasks.get(id);
    const counted = progressInRun(state, state.jobs.get(id));
    const known = { id, scope: scope as string[] };
    if (!nexus || !task) return { ...known, ...counted };
    if (counted.standing !== "done") return { ...known, ...progressInNexus(nexus, task, isRunning) };
    const changed = state.records.get(CHANGED_FILES + id) as string[] | undefined;
    return { ...known, ...counted, attempts: task.attempts, changed: changed ?? viewOf(nexus, task, 0).changed };
  });
  tasks.sort((a, b) => STANDINGS.indexOf(a.standing) - STANDINGS.indexOf(b.standing));
  const filters = STANDINGS.map((key) => ({
    key,
    label: LABELS[key],
    keeps: ({ standing }: Task) => standing === key,
  }));
  return listing(tasks, filters, wanted, (task) => ({ ...task, label: LABELS[task.standing] }));
}
