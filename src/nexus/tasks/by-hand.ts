import type { Respondent } from "../../engine/state.ts";
import { MootError } from "../../error.ts";
import { inScope } from "../../spec/nexus-plan.ts";
import { within } from "../../spec/scope.ts";
import { count, some } from "../../text/words.ts";
import { awaitsCombinedCheck, groupFailures, isInFailure, tasksToRecheck } from "../checks/combined.ts";
import { alteredScripts, type CheckFolder, examine, notDone, runChecks } from "../checks/examine.ts";
import { type Finding, inWords, naming } from "../checks/finding.ts";
import { waysOut } from "../checks/links.ts";
import { isSealed } from "../consent.ts";
import { type AttemptOutcome, holders, type TaskState } from "../state.ts";
import type { OpenNexus } from "../store.ts";
import { discardSavedScope, replacedByHand, saveScope } from "../workspace/undo.ts";
import { observe, seenFiles } from "../workspace/watch.ts";
import { hasAttemptLeft, nextCommand, requireOrder } from "./order.ts";

/** A task's answer as it stands, and what is wrong with it. A hand-written plan's tasks owe none. */
export interface Answered {
  reply?: string;
  by?: Respondent;
  findings: Finding[];
  /** The field that the tally rates, if the answer has false in it. */
  deniedField?: string;
  /** The task cannot go on until a person has looked. */
  blocked?: boolean;
}

/** One task of an open run, worked on in the project itself. */
export interface ManualTask extends CheckFolder {
  nexus: OpenNexus;
  one: TaskState;
  answer(): Answered;
}

export async function start({ nexus, one, dir, env }: ManualTask): Promise<void> {
  requireOrder(nexus, one, "start");
  await observe(nexus, env);
  const files = seenFiles(nexus);
  const findings = waysOut(dir, one.task, files);
  if (findings.length > 0) throw new MootError("refused", inWords(findings));
  const saved = one.holding ? undefined : await saveScope(nexus, one, files, env);
  nexus.append({ type: "started", task: one.task.id, saved });
}

export function record({ nexus, one }: ManualTask, outcome: AttemptOutcome, summary?: string): void {
  requireOrder(nexus, one, "record");
  nexus.append({ type: "recorded", task: one.task.id, outcome, summary });
}

/** Sets aside the changes at these paths, which the user says no task made. */
function keep({ nexus, one }: ManualTask, typed: readonly string[]): void {
  const known = [...one.outOfScopeChanges.keys(), ...one.changed.keys()];
  const paths = known.filter((name) => typed.some((folder) => within(name, folder)));
  if (paths.length > 0) nexus.append({ type: "kept", paths });
}

const inspectWork = ({ nexus, one, dir }: ManualTask): Finding[] =>
  examine(
    dir,
    { task: one.task, changed: [...one.changed.keys()], outOfScopeChanges: [...one.outOfScopeChanges.keys()] },
    nexus.scripts,
  );

async function checkWork(turn: ManualTask): Promise<Finding[]> {
  const { nexus, one, env, signal } = turn;
  if (one.task.checks.length === 0) return [];
  const failures = await runChecks(turn, one.task);
  const moved = (await observe(nexus, env, true))
    .map(({ path }) => path)
    .filter((name) => inScope(one.task, name) && !nexus.state.byproducts.has(name));
  if (signal?.aborted) throw new MootError("refused", `The checks were interrupted.\nNext: ${nextCommand(nexus, one)}`);
  const unsettled = naming(moved, (list) => `Changed while the checks ran, so verify again: ${list}.`);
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
  if (!awaitsCombinedCheck(nexus.state) || !isSealed(nexus)) return;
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
  const { nexus, one, env } = turn;
  const task = one.task.id;
  if (one.phase === "accepted" && awaitsCombinedCheck(nexus.state)) return checkCombined(turn);
  requireOrder(nexus, one, "verify");
  requireWholeJournal(nexus);
  await observe(nexus, env);
  keep(turn, kept);
  const answered = turn.answer();
  const { reply } = answered;
  const unanswered = [...answered.findings, ...notDone(answered, one.changed.size)];
  const faults = inspectWork(turn);
  const findings = [...(faults.length > 0 ? faults : await checkWork(turn)), ...unanswered];
  nexus.append(findings.length > 0 ? { type: "rejected", task, findings } : { type: "verified", task, reply });
}

export async function accept(turn: ManualTask): Promise<void> {
  const { nexus, one, dir, env } = turn;
  if (one.phase === "accepted") return checkCombined(turn);
  requireOrder(nexus, one, "accept");
  requireWholeJournal(nexus);
  await observe(nexus, env);
  const findings = alteredScripts(dir, nexus.scripts);
  if (turn.answer().reply !== one.reply) findings.push({ message: "Its answer changed after it was verified." });
  if (findings.length > 0) nexus.append({ type: "rejected", task: one.task.id, findings });
  requireOrder(nexus, one, "accept");
  const replaced = await replacedByHand(nexus, one, env);
  nexus.append({ type: "accepted", task: one.task.id, changed: one.changed.size > 0, replaced });
  discardSavedScope(nexus, one);
  await checkCombined(turn);
}

export function retry({ nexus, one }: ManualTask, extra: boolean): void {
  const reopens = one.phase === "accepted" && isInFailure(nexus.state, one.task.id);
  if (!reopens) requireOrder(nexus, one, "retry");
  if (!extra && !reopens && !hasAttemptLeft(one)) {
    const used = `it has had its ${count(one.attempts, "attempt")}. Add --extra for one more, or give it up.`;
    throw new MootError(
      "refused",
      `Cannot retry ${one.task.id}: ${used}\nNext: moot nexus cancel ${nexus.id} ${one.task.id}`,
    );
  }
  nexus.append({ type: "retried", task: one.task.id });
}

/** Its files stay as they are. They are looked at first, so that no other task is charged with them. */
export async function cancel(turn: ManualTask): Promise<void> {
  const { nexus, one, env } = turn;
  requireOrder(nexus, one, "cancel");
  if (holders(nexus.state).length > 0) {
    await observe(nexus, env).catch((error) => {
      if (!(error instanceof MootError && error.code === "damaged")) throw error;
    });
  }
  nexus.append({ type: "cancelled", task: one.task.id });
  await checkCombined(turn);
}
