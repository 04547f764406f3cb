import type { Dispatch } from "../dispatch/dispatch.ts";
import { refuseProblems } from "../error.ts";
import { agentOn } from "../nexus/agent.ts";
import type { Ask } from "../nexus/attempt.ts";
import { isComplete } from "../nexus/combined.ts";
import { commandsOf } from "../nexus/commands.ts";
import { askConsent, isSealed, requireConsent } from "../nexus/consent.ts";
import { executionOn } from "../nexus/execution.ts";
import { jobsByUnit, planOf, publish, publishAll } from "../nexus/fanout.ts";
import { inWords } from "../nexus/finding.ts";
import { nextCommand, PHASE_WORDS } from "../nexus/order.ts";
import { findRepository, type Repository } from "../nexus/repository.ts";
import type { TaskState } from "../nexus/state.ts";
import { hasNexus, loadNexus, type OpenNexus, withNexus } from "../nexus/store.ts";
import { isOwed, recover, refuseOpenTasks, runTasks } from "../nexus/unattended.ts";
import type { Job } from "../plan/jobs.ts";
import type { Poll } from "../plan/study.ts";
import { findProgram } from "../process/find.ts";
import type { Plan } from "../spec/nexus-plan.ts";
import type { Context } from "./context.ts";
import type { DriveInput } from "./drive-input.ts";
import type { Work } from "./driving.ts";
import { AGREED, consentOf, createNexus, vetPlan } from "./nexus-create.ts";
import type { Route } from "./route.ts";

function refuseMissingPrograms(plan: Plan, { env, dir }: Context): void {
  const names = new Set(commandsOf(plan).map(({ command }) => command));
  const missing = [...names].filter((name) => !/[\\/]/.test(name) && !findProgram(name, env, dir));
  const advice = 'Install it, or if it holds arguments, move those to "args".';
  refuseProblems(missing.map((name) => `The plan's command "${name}" is not on PATH. ${advice}`));
}

const COMBINED_NOTE = "Running the checks on the combined work.";

async function workThrough(
  nexus: OpenNexus,
  dispatch: Dispatch,
  repository: Repository,
  route: Route,
  context: Context,
): Promise<void> {
  const { run, lanes, paused, pause, onSettled } = dispatch;
  const { env, signal, onProgress } = context;
  const jobs = jobsByUnit(run);
  const onAttempt = (one: TaskState): void => {
    const job = jobs.get(one.task.id) as Job;
    publish(run, job, one);
    if (one.phase !== "rejected" || !isOwed(one)) onSettled(job);
    else onProgress?.({ type: "note", text: `${job.id} gets another attempt: ${inWords(one.findings)}` });
  };
  const calls = lanes.reduce((sum, { width }) => sum + width, 0);
  const width = nexus.plan.fanout && route.concurrency ? calls : Math.min(calls, nexus.plan.maxParallel);
  const { timeoutMs } = route;
  const agent = agentOn(dispatch, { jobs, timeoutMs, reports: !nexus.plan.fanout });
  const program = executionOn({ env, signal, timeoutMs });
  const ask: Ask = (assignment) => (assignment.task.execution ? program(assignment) : agent(assignment));
  const onCombinedCheck = (): void => {
    publishAll(run, nexus.state);
    onProgress?.({ type: "note", text: COMBINED_NOTE });
  };
  recover(nexus);
  publishAll(run, nexus.state);
  try {
    const isPaused = (): boolean => paused.aborted;
    await runTasks(nexus, { repository, ask, width, env, signal, paused: isPaused, pause, onAttempt, onCombinedCheck });
  } finally {
    publishAll(run, nexus.state);
  }
}

/** Drives a plan in which every task has a program of its own, and which so needs no backend. Gives why it paused. */
export async function runPrograms(id: string, flags: DriveInput, context: Context): Promise<string | undefined> {
  const { dir, env, signal, onProgress } = context;
  const repository = await findRepository(dir, env);
  const notify = (text: string): void => onProgress?.({ type: "note", text });
  return withNexus(context, id, async (nexus) => {
    refuseOpenTasks(nexus);
    refuseMissingPrograms(nexus.plan, context);
    await requireConsent(nexus, consentOf(context, flags.approved));
    recover(nexus);
    let reason: string | undefined;
    const pauseReason = (): string | undefined => (signal?.aborted ? "Interrupted." : reason);
    await runTasks(nexus, {
      repository,
      ask: executionOn({ env, signal, timeoutMs: flags.timeoutMs }),
      width: Math.min(flags.concurrency ?? nexus.plan.maxParallel, nexus.plan.maxParallel),
      env,
      signal,
      paused: () => pauseReason() !== undefined,
      pause: (why) => {
        reason = why;
      },
      onAttempt: ({ task, phase }) => notify(`${task.id}: ${PHASE_WORDS[phase]}`),
      onCombinedCheck: () => notify(COMBINED_NOTE),
    });
    return pauseReason();
  });
}

/** Refuses a fan-out that cannot run unattended, before anything starts. Gives the work that drives it. */
export async function prepareFanout(study: Poll, route: Route, context: Context): Promise<Work> {
  const { id } = study.manifest;
  const repository = await findRepository(context.dir, context.env);
  const begun = hasNexus(context, id) ? loadNexus(context, id) : undefined;
  const plan = begun?.plan ?? planOf(study);
  if (begun) refuseOpenTasks(begun);
  else vetPlan(context, plan);
  refuseMissingPrograms(plan, context);
  const asked = !(begun && isSealed(begun));
  if (asked) await askConsent(plan, consentOf(context, route.approved));
  return async (dispatch): Promise<string | undefined> => {
    // What a host's sub-agents have already answered is not done again.
    const tasks = plan.tasks.filter((task) => !dispatch.run.state.jobs.get(task.id)?.answer);
    if (!begun && tasks.length === 0) return undefined;
    if (!begun) await createNexus(context, id, { ...plan, tasks }, AGREED);
    return withNexus(context, id, async (nexus) => {
      refuseOpenTasks(nexus);
      await requireConsent(nexus, asked ? AGREED : consentOf(context, route.approved));
      await workThrough(nexus, dispatch, repository, route, context);
      if (isComplete(nexus.state) || dispatch.paused.aborted) return undefined;
      return nexus.state.combinedFailures.length > 0 ? `moot nexus inspect ${id}` : nextCommand(nexus);
    });
  };
}
