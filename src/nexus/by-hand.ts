import { MootError } from "../error.ts";
import type { Respondent } from "../plan/state.ts";
import { inScope } from "../spec/nexus-plan.ts";
import { within } from "../spec/scope.ts";
import { count, some } from "../text/words.ts";
import { type Finding, inWords, naming } from "./finding.ts";
import { waysOut } from "./links.ts";
import { hasAttemptLeft, nextCommand, requireOrder } from "./order.ts";
import { alteredScripts, examine, runChecks, type Site } from "./review.ts";
import { holders, type Outcome, type TaskState } from "./state.ts";
import type { OpenNexus } from "./store.ts";
import { observe, seenFiles } from "./watch.ts";

/** A task's answer as it stands, and what is wrong with it. A hand-written plan's tasks owe none. */
export interface Answered {
  reply?: string;
  by?: Respondent;
  findings: Finding[];
}

/** One task of an open run, worked on in the project itself. */
export interface Turn extends Site {
  nexus: OpenNexus;
  one: TaskState;
  answer(): Answered;
}

export async function start({ nexus, one, dir, env }: Turn): Promise<void> {
  requireOrder(nexus, one, "start");
  await observe(nexus, env);
  const findings = waysOut(dir, one.task, seenFiles(nexus));
  if (findings.length > 0) throw new MootError("refused", inWords(findings));
  nexus.append({ type: "started", task: one.task.id });
}

export function record({ nexus, one }: Turn, outcome: Outcome, summary?: string): void {
  requireOrder(nexus, one, "record");
  nexus.append({ type: "recorded", task: one.task.id, outcome, summary });
}

/** Sets aside the changes at these paths, which the user says no task made. */
function keep({ nexus, one }: Turn, typed: readonly string[]): void {
  const known = [...one.strays.keys(), ...one.changed.keys()];
  const paths = known.filter((name) => typed.some((folder) => within(name, folder)));
  if (paths.length > 0) nexus.append({ type: "kept", paths });
}

const inspectWork = ({ nexus, one, dir }: Turn): Finding[] =>
  examine(dir, { task: one.task, changed: [...one.changed.keys()], strays: [...one.strays.keys()] }, nexus.scripts);

async function checkWork(turn: Turn): Promise<Finding[]> {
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

/** No check runs on work that has strayed, since it may have rewritten what the check relies on. */
export async function verify(turn: Turn, kept: readonly string[]): Promise<void> {
  const { nexus, one, env } = turn;
  const task = one.task.id;
  requireOrder(nexus, one, "verify");
  requireWholeJournal(nexus);
  await observe(nexus, env);
  keep(turn, kept);
  const { reply, findings: unanswered } = turn.answer();
  const faults = inspectWork(turn);
  const findings = [...(faults.length > 0 ? faults : await checkWork(turn)), ...unanswered];
  nexus.append(findings.length > 0 ? { type: "rejected", task, findings } : { type: "verified", task, reply });
}

export async function accept(turn: Turn): Promise<void> {
  const { nexus, one, dir, env } = turn;
  if (one.phase === "accepted") return;
  requireOrder(nexus, one, "accept");
  requireWholeJournal(nexus);
  await observe(nexus, env);
  const findings = alteredScripts(dir, nexus.scripts);
  if (turn.answer().reply !== one.reply) findings.push({ message: "Its answer changed after it was verified." });
  if (findings.length > 0) nexus.append({ type: "rejected", task: one.task.id, findings });
  requireOrder(nexus, one, "accept");
  nexus.append({ type: "accepted", task: one.task.id });
}

export function retry({ nexus, one }: Turn, extra: boolean): void {
  requireOrder(nexus, one, "retry");
  if (!extra && !hasAttemptLeft(one)) {
    const used = `it has had its ${count(one.attempts, "attempt")}. Add --extra for one more, or give it up.`;
    throw new MootError(
      "refused",
      `Cannot retry ${one.task.id}: ${used}\nNext: moot nexus cancel ${nexus.id} ${one.task.id}`,
    );
  }
  nexus.append({ type: "retried", task: one.task.id });
}

/** Its files stay as they are. They are looked at first, so that no other task is charged with them. */
export async function cancel({ nexus, one, env }: Turn): Promise<void> {
  requireOrder(nexus, one, "cancel");
  if (holders(nexus.state).length > 0) {
    await observe(nexus, env).catch((error) => {
      if (!(error instanceof MootError && error.code === "damaged")) throw error;
    });
  }
  nexus.append({ type: "cancelled", task: one.task.id });
}
