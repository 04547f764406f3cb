import path from "node:path";
import { MootError } from "../../error.ts";
import { inScope } from "../../spec/nexus-plan.ts";
import { within } from "../../spec/scope.ts";
import { count, some } from "../../text/words.ts";
import { awaitsCombinedCheck, groupFailures, isInFailure, recheckGroups } from "../checks/combined.ts";
import { alteredScripts, answerFindings, type CheckedTask, examine } from "../checks/examine.ts";
import { type CheckFinding, describeFindings, findingAbout, type TaskAnswer } from "../checks/finding.ts";
import { escapingLinks } from "../checks/links.ts";
import { hasConsent } from "../consent.ts";
import type { AttemptOutcome, FileChange } from "../events.ts";
import { openTasks, type Phase, type TaskState, unacceptedWork } from "../state.ts";
import type { OpenNexus } from "../store.ts";
import { fingerprint } from "../workspace/fingerprint.ts";
import { runOwnChecks, undoPatchFor } from "../workspace/leftovers.ts";
import { discardSavedScope, replacedByHand, saveScope } from "../workspace/undo.ts";
import { keepVersions, pruneVersions } from "../workspace/versions.ts";
import { observe, seenFiles } from "../workspace/watch.ts";
import { hasAttemptLeft, nextCommand, refusal, requireOrder } from "./order.ts";

/** One task of an open run, worked on in the project itself. */
export interface ManualTask extends CheckedTask {
  answer(): TaskAnswer;
}

const INTERRUPTED = "The checks were interrupted.";

export async function start(manual: ManualTask): Promise<void> {
  const { nexus, taskState, dir, env } = manual;
  requireOrder(nexus, taskState, "start");
  await observe(nexus, env);
  const files = seenFiles(nexus);
  const findings = escapingLinks(dir, taskState.task, files);
  if (findings.length > 0) throw new MootError("refused", describeFindings(findings));
  const saved = taskState.isOpen ? undefined : await saveScope(manual, files);
  const own = files.filter((name) => inScope(taskState.task, name));
  if (!taskState.isOpen) keepVersions(nexus, taskState, dir, own);
  nexus.append({ type: "started", task: taskState.task.id, saved });
}

/** Observes the files of a task that is given up, so that they count against no other, and gives the patch that undoes them. */
async function leaveWork(manual: ManualTask): Promise<string | undefined> {
  const { nexus, env } = manual;
  if (openTasks(nexus.state).length > 0) {
    await observe(nexus, env).catch((error) => {
      if (!(error instanceof MootError && error.code === "damaged")) throw error;
    });
  }
  return undoPatchFor(manual);
}

export async function record(manual: ManualTask, outcome: AttemptOutcome, summary?: string): Promise<void> {
  const { nexus, taskState } = manual;
  requireOrder(nexus, taskState, "record");
  const undo = outcome === "completed" ? undefined : await leaveWork(manual);
  nexus.append({ type: "recorded", task: taskState.task.id, outcome, summary, undo });
}

async function reject(manual: ManualTask, findings: CheckFinding[]): Promise<void> {
  const undo = await undoPatchFor(manual);
  manual.nexus.append({ type: "rejected", task: manual.taskState.task.id, findings, undo });
}

/** Sets aside the changes at these paths, which the user says no task made. */
function keep({ nexus, taskState }: ManualTask, typed: readonly string[]): void {
  const known = [...taskState.outOfScopeChanges.keys(), ...taskState.changed.keys()];
  const paths = known.filter((name) => typed.some((folder) => within(name, folder)));
  if (paths.length > 0) nexus.append({ type: "kept", paths });
}

const examineWork = (manual: ManualTask): CheckFinding[] =>
  examine(manual, [...manual.taskState.changed.keys()], [...manual.taskState.outOfScopeChanges.keys()]);

/** No check runs on work that fails examination, since it may have rewritten what the check relies on. */
async function checkWork(manual: ManualTask): Promise<CheckFinding[]> {
  const { nexus, taskState, env, signal } = manual;
  const faults = examineWork(manual);
  if (faults.length > 0 || taskState.task.checks.length === 0) return faults;
  const failures = await runOwnChecks(manual);
  const changedMeanwhile = (await observe(nexus, env, true))
    .map(({ path }) => path)
    .filter((name) => inScope(taskState.task, name) && !nexus.state.byproducts.has(name));
  if (signal?.aborted) throw refusal(INTERRUPTED, nextCommand(nexus, taskState));
  const stale = findingAbout(changedMeanwhile, (list) => `Changed while the checks ran, so verify again: ${list}.`);
  return [...failures, ...stale, ...examineWork(manual)];
}

/** A lost line may have held a change outside the scope. */
function requireWholeJournal({ id, journal }: OpenNexus): void {
  if (journal.damaged.length === 0) return;
  const problem = `Lines of .moot/nexus/${id}/journal.jsonl are damaged (${some(journal.damaged.map(String))})`;
  const advice = "Restore the file, or look over the changes yourself and delete those lines.";
  throw new MootError("damaged", `${problem}, so what the task changed is not fully known. ${advice}`);
}

/** Once no task is left, the checks run on the combined work. In a copied project, `verify` must get consent first. */
async function checkCombined(manual: ManualTask): Promise<void> {
  const { nexus, dir, signal } = manual;
  if (!awaitsCombinedCheck(nexus.state) || !hasConsent(nexus)) return;
  const results = new Map<TaskState, CheckFinding[]>();
  for (const group of recheckGroups(nexus)) {
    const altered = alteredScripts(dir, nexus.scripts);
    const findings = altered.length > 0 ? altered : await runOwnChecks({ ...manual, taskState: group[0] });
    for (const taskState of group) results.set(taskState, findings);
    if (signal?.aborted) throw refusal(INTERRUPTED, nextCommand(nexus));
  }
  nexus.append({ type: "combined", failures: groupFailures(nexus.state, results) });
}

export async function verify(manual: ManualTask, kept: readonly string[]): Promise<void> {
  const { nexus, taskState, env } = manual;
  const task = taskState.task.id;
  if (taskState.phase === "accepted" && awaitsCombinedCheck(nexus.state)) return checkCombined(manual);
  requireOrder(nexus, taskState, "verify");
  requireWholeJournal(nexus);
  await observe(nexus, env);
  keep(manual, kept);
  const answer = manual.answer();
  const answerFaults = answerFindings(answer, taskState.changed.size);
  const findings = [...(await checkWork(manual)), ...answerFaults];
  if (findings.length > 0) await reject(manual, findings);
  else nexus.append({ type: "verified", task, reply: answer.reply });
}

function ownChanges({ nexus, taskState, dir }: ManualTask): FileChange[] {
  const own = unacceptedWork(nexus.state, taskState);
  return own.map(([name, before]) => ({ path: name, before, after: fingerprint(path.join(dir, name)) }));
}

export async function accept(manual: ManualTask): Promise<void> {
  const { nexus, taskState, dir, env } = manual;
  const task = taskState.task.id;
  if (taskState.phase === "accepted") return checkCombined(manual);
  requireOrder(nexus, taskState, "accept");
  requireWholeJournal(nexus);
  await observe(nexus, env);
  const findings = alteredScripts(dir, nexus.scripts);
  const answerChanged = manual.answer().reply !== taskState.reply;
  if (answerChanged) findings.push({ message: "Its answer changed after it was verified." });
  if (findings.length > 0) await reject(manual, findings);
  requireOrder(nexus, taskState, "accept");
  const replaced = await replacedByHand(manual);
  const changes = ownChanges(manual);
  keepVersions(nexus, taskState, dir, [...taskState.unaccepted.keys()]);
  nexus.append({ type: "accepted", task, changed: taskState.changed.size > 0, replaced, changes });
  pruneVersions(nexus, taskState);
  discardSavedScope(nexus, taskState);
  await checkCombined(manual);
}

/** Takes whichever of record, verify and accept are left, and stops if verification fails. */
export async function finish(manual: ManualTask, kept: readonly string[], summary?: string): Promise<void> {
  const isAt = (phase: Phase): boolean => manual.taskState.phase === phase;
  if (isAt("ready") || isAt("started")) await record(manual, "completed", summary);
  if (!isAt("accepted")) await verify(manual, kept);
  if (!isAt("rejected")) await accept(manual);
}

export function retry({ nexus, taskState }: ManualTask, extra: boolean): void {
  const task = taskState.task.id;
  const reopens = taskState.phase === "accepted" && isInFailure(nexus.state, task);
  if (!reopens) requireOrder(nexus, taskState, "retry");
  if (!extra && !reopens && !hasAttemptLeft(taskState)) {
    const used = `it has had its ${count(taskState.attempts, "attempt")}. Add --extra for one more, or give it up.`;
    throw refusal(`Cannot retry ${task}: ${used}`, `moot nexus cancel ${nexus.id} ${task}`);
  }
  nexus.append({ type: "retried", task });
}

/** Its files stay as they are. */
export async function cancel(manual: ManualTask): Promise<void> {
  const { nexus, taskState } = manual;
  requireOrder(nexus, taskState, "cancel");
  nexus.append({ type: "cancelled", task: taskState.task.id, undo: await leaveWork(manual) });
  await checkCombined(manual);
}
