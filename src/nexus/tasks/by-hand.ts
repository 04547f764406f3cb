import { MootError } from "../../error.ts";
import { inScope } from "../../spec/nexus-plan.ts";
import { within } from "../../spec/scope.ts";
import { count, some } from "../../text/words.ts";
import { awaitsCombinedCheck, groupFailures, isInFailure, tasksToRecheck } from "../checks/combined.ts";
import { alteredScripts, type CheckFolder, examine, notDone, runChecks } from "../checks/examine.ts";
import { describeFindings, type Finding, findingAbout, type TaskAnswer } from "../checks/finding.ts";
import { escapingLinks } from "../checks/links.ts";
import { hasConsent } from "../consent.ts";
import { type AttemptOutcome, openTasks, type TaskState } from "../state.ts";
import type { OpenNexus } from "../store.ts";
import { discardSavedScope, replacedByHand, saveScope } from "../workspace/undo.ts";
import { observe, seenFiles } from "../workspace/watch.ts";
import { hasAttemptLeft, nextCommand, requireOrder } from "./order.ts";

/** One task of an open run, worked on in the project itself. */
export interface ManualTask extends CheckFolder {
  nexus: OpenNexus;
  taskState: TaskState;
  answer(): TaskAnswer;
}

export async function start({ nexus, taskState, dir, env }: ManualTask): Promise<void> {
  requireOrder(nexus, taskState, "start");
  await observe(nexus, env);
  const files = seenFiles(nexus);
  const findings = escapingLinks(dir, taskState.task, files);
  if (findings.length > 0) throw new MootError("refused", describeFindings(findings));
  const saved = taskState.holding ? undefined : await saveScope(nexus, taskState, files, env);
  nexus.append({ type: "started", task: taskState.task.id, saved });
}

export function record({ nexus, taskState }: ManualTask, outcome: AttemptOutcome, summary?: string): void {
  requireOrder(nexus, taskState, "record");
  nexus.append({ type: "recorded", task: taskState.task.id, outcome, summary });
}

/** Sets aside the changes at these paths, which the user says no task made. */
function keep({ nexus, taskState }: ManualTask, typed: readonly string[]): void {
  const known = [...taskState.outOfScopeChanges.keys(), ...taskState.changed.keys()];
  const paths = known.filter((name) => typed.some((folder) => within(name, folder)));
  if (paths.length > 0) nexus.append({ type: "kept", paths });
}

const inspectWork = ({ nexus, taskState, dir }: ManualTask): Finding[] =>
  examine(
    dir,
    {
      task: taskState.task,
      changed: [...taskState.changed.keys()],
      outOfScopeChanges: [...taskState.outOfScopeChanges.keys()],
    },
    nexus.scripts,
  );

async function checkWork(turn: ManualTask): Promise<Finding[]> {
  const { nexus, taskState, env, signal } = turn;
  if (taskState.task.checks.length === 0) return [];
  const failures = await runChecks(turn, taskState.task);
  const moved = (await observe(nexus, env, true))
    .map(({ path }) => path)
    .filter((name) => inScope(taskState.task, name) && !nexus.state.byproducts.has(name));
  if (signal?.aborted)
    throw new MootError("refused", `The checks were interrupted.\nNext: ${nextCommand(nexus, taskState)}`);
  const unsettled = findingAbout(moved, (list) => `Changed while the checks ran, so verify again: ${list}.`);
  return [...failures, ...unsettled, ...inspectWork(turn)];
}

/** A lost line may have held a change outside the scope. */
function requireWholeJournal({ id, journal }: OpenNexus): void {
  if (journal.damaged.length === 0) return;
  throw new MootError(
    "damaged",
    `Lines of .moot/nexus/${id}/journal.jsonl are damaged (${some(journal.damaged.map(String))}), so what the task changed is not fully known. Restore the file, or look over the changes yourself and delete those lines.`,
  );
}

/** Once no task is left, the checks run on the combined work. In a copied project that waits for `verify`, which asks. */
async function checkCombined(turn: ManualTask): Promise<void> {
  const { nexus, dir, signal } = turn;
  if (!awaitsCombinedCheck(nexus.state) || !hasConsent(nexus)) return;
  const results = new Map<TaskState, Finding[]>();
  for (const one of tasksToRecheck(nexus.state)) {
    const altered = alteredScripts(dir, nexus.scripts);
    results.set(one, altered.length > 0 ? altered : await runChecks(turn, one.task));
    if (signal?.aborted) throw new MootError("refused", `The checks were interrupted.\nNext: ${nextCommand(nexus)}`);
  }
  nexus.append({ type: "combined", failures: groupFailures(nexus.state, results) });
}

/** No check runs on work that has strayed, since it may have rewritten what the check relies on. */
export async function verify(turn: ManualTask, kept: readonly string[]): Promise<void> {
  const { nexus, taskState, env } = turn;
  const task = taskState.task.id;
  if (taskState.phase === "accepted" && awaitsCombinedCheck(nexus.state)) return checkCombined(turn);
  requireOrder(nexus, taskState, "verify");
  requireWholeJournal(nexus);
  await observe(nexus, env);
  keep(turn, kept);
  const answered = turn.answer();
  const { reply } = answered;
  const unanswered = [...answered.findings, ...notDone(answered, taskState.changed.size)];
  const faults = inspectWork(turn);
  const findings = [...(faults.length > 0 ? faults : await checkWork(turn)), ...unanswered];
  nexus.append(findings.length > 0 ? { type: "rejected", task, findings } : { type: "verified", task, reply });
}

export async function accept(turn: ManualTask): Promise<void> {
  const { nexus, taskState, dir, env } = turn;
  if (taskState.phase === "accepted") return checkCombined(turn);
  requireOrder(nexus, taskState, "accept");
  requireWholeJournal(nexus);
  await observe(nexus, env);
  const findings = alteredScripts(dir, nexus.scripts);
  if (turn.answer().reply !== taskState.reply) findings.push({ message: "Its answer changed after it was verified." });
  if (findings.length > 0) nexus.append({ type: "rejected", task: taskState.task.id, findings });
  requireOrder(nexus, taskState, "accept");
  const replaced = await replacedByHand(nexus, taskState, env);
  nexus.append({ type: "accepted", task: taskState.task.id, changed: taskState.changed.size > 0, replaced });
  discardSavedScope(nexus, taskState);
  await checkCombined(turn);
}

export function retry({ nexus, taskState }: ManualTask, extra: boolean): void {
  const reopens = taskState.phase === "accepted" && isInFailure(nexus.state, taskState.task.id);
  if (!reopens) requireOrder(nexus, taskState, "retry");
  if (!extra && !reopens && !hasAttemptLeft(taskState)) {
    const used = `it has had its ${count(taskState.attempts, "attempt")}. Add --extra for one more, or give it up.`;
    throw new MootError(
      "refused",
      `Cannot retry ${taskState.task.id}: ${used}\nNext: moot nexus cancel ${nexus.id} ${taskState.task.id}`,
    );
  }
  nexus.append({ type: "retried", task: taskState.task.id });
}

/** Its files stay as they are. They are looked at first, so that no other task is charged with them. */
export async function cancel(turn: ManualTask): Promise<void> {
  const { nexus, taskState, env } = turn;
  requireOrder(nexus, taskState, "cancel");
  if (openTasks(nexus.state).length > 0) {
    await observe(nexus, env).catch((error) => {
      if (!(error instanceof MootError && error.code === "damaged")) throw error;
    });
  }
  nexus.append({ type: "cancelled", task: taskState.task.id });
  await checkCombined(turn);
}
