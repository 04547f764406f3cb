import { sum } from "../../analysis/describe.ts";
import type { Job } from "../../engine/jobs.ts";
import { refuseProblems } from "../../error.ts";
import { isComplete } from "../../nexus/checks/combined.ts";
import { commandsOf } from "../../nexus/checks/commands.ts";
import { describeFindings } from "../../nexus/checks/finding.ts";
import { askConsent, hasConsent, recordConsent, requireConsent } from "../../nexus/consent.ts";
import { createNexus, vetPlan } from "../../nexus/create.ts";
import type { TaskState } from "../../nexus/state.ts";
import { hasNexus, loadNexus, type OpenNexus, withNexus } from "../../nexus/store.ts";
import type { TaskWorker } from "../../nexus/tasks/attempt.ts";
import { programWorker } from "../../nexus/tasks/execution.ts";
import { nextCommand, phaseInWords } from "../../nexus/tasks/order.ts";
import { needsAttempt, recover, refuseOpenTasks, runTasks } from "../../nexus/tasks/unattended.ts";
import { findRepository, type Repository } from "../../nexus/workspace/repository.ts";
import { findProgram } from "../../process/find.ts";
import { backendEnv, type Context } from "../../runner/context.ts";
import type { DriveFlags } from "../../runner/flags.ts";
import type { RunOptions } from "../../runner/run-options.ts";
import type { DriveRun, RunSession } from "../../runner/session.ts";
import type { Plan } from "../../spec/nexus-plan.ts";
import type { Poll } from "../poll/definition.ts";
import { agentOn } from "./agent.ts";
import { asksForReports, jobsByUnit, planOf, publish, publishAll } from "./tasks.ts";

function refuseMissingPrograms(plan: Plan, { env, dir }: Context): void {
  const names = new Set(commandsOf(plan).map(({ command }) => command));
  const missing = [...names].filter((name) => !/[\\/]/.test(name) && !findProgram(name, env, dir));
  const advice = 'Install it, or if it holds arguments, move those to "args".';
  refuseProblems(missing.map((name) => `The plan's command "${name}" is not on PATH. ${advice}`));
}

const COMBINED_NOTE = "Running the checks on the combined work.";

async function workThrough(
  nexus: OpenNexus,
  session: RunSession,
  repository: Repository,
  options: RunOptions,
  context: Context,
): Promise<void> {
  const { run, clients, onSettled } = session;
  const paused = (): boolean => session.paused.aborted;
  const pause = (message: string): void => session.pause({ code: "checks", message });
  const { env, signal, notify } = backendEnv(context);
  const jobs = jobsByUnit(run);
  const onAttempt = (taskState: TaskState): void => {
    const job = jobs.get(taskState.task.id) as Job;
    publish(run, job, taskState);
    if (taskState.phase !== "rejected" || !needsAttempt(taskState)) onSettled(job);
    else notify(`${job.id} gets another attempt: ${describeFindings(taskState.findings)}`);
  };
  const calls = sum(clients.map(({ maxConcurrency }) => maxConcurrency));
  const concurrency = nexus.plan.fanout && options.concurrency ? calls : Math.min(calls, nexus.plan.maxParallel);
  const { timeoutMs } = options;
  const agent = agentOn(session, { jobs, timeoutMs, reports: !nexus.plan.fanout || asksForReports(run) });
  const program = programWorker({ signal, timeoutMs });
  const ask: TaskWorker = (request) => (request.task.execution ? program(request) : agent(request));
  const onCombinedCheck = (): void => {
    publishAll(run, nexus.state);
    notify(COMBINED_NOTE);
  };
  recover(nexus);
  publishAll(run, nexus.state);
  try {
    await runTasks(nexus, { repository, ask, concurrency, env, signal, paused, pause, onAttempt, onCombinedCheck });
  } finally {
    publishAll(run, nexus.state);
  }
}

/** Drives a plan in which every task has a program of its own, and which so needs no backend. Gives why it paused. */
export async function runPrograms(id: string, flags: DriveFlags, context: Context): Promise<string | undefined> {
  const { dir, env, signal, notify } = backendEnv(context);
  const repository = await findRepository(dir, env);
  return withNexus(context, id, async (nexus) => {
    refuseOpenTasks(nexus);
    refuseMissingPrograms(nexus.plan, context);
    await requireConsent(nexus, context, flags.approved);
    recover(nexus);
    let reason: string | undefined;
    const pauseReason = (): string | undefined => (signal?.aborted ? "Interrupted." : reason);
    await runTasks(nexus, {
      repository,
      ask: programWorker({ signal, timeoutMs: flags.timeoutMs }),
      concurrency: Math.min(flags.concurrency ?? nexus.plan.maxParallel, nexus.plan.maxParallel),
      env,
      signal,
      paused: () => pauseReason() !== undefined,
      pause: (why) => {
        reason = why;
      },
      onAttempt: ({ task, phase }) => notify(`${task.id}: ${phaseInWords(phase)}`),
      onCombinedCheck: () => notify(COMBINED_NOTE),
    });
    return pauseReason();
  });
}

/** Refuses a fan-out that cannot run unattended, before anything starts. Gives what drives it. */
export async function fanoutDriver(study: Poll, options: RunOptions, context: Context): Promise<DriveRun> {
  const { id } = study.manifest;
  const repository = await findRepository(context.dir, context.env);
  const begun = hasNexus(context, id) ? loadNexus(context, id) : undefined;
  const plan = begun?.plan ?? planOf(study);
  if (begun) refuseOpenTasks(begun);
  else vetPlan(context, plan);
  refuseMissingPrograms(plan, context);
  const asked = !(begun && hasConsent(begun));
  if (asked && !options.checksAgreed) await askConsent(plan, context, options.approved);
  return async (session): Promise<string | undefined> => {
    // What a host's sub-agents have already answered is not done again.
    const tasks = plan.tasks.filter((task) => !session.run.state.jobs.get(task.id)?.answer);
    if (!begun && tasks.length === 0) return undefined;
    if (!begun) await createNexus(context, id, { ...plan, tasks });
    return withNexus(context, id, async (nexus) => {
      refuseOpenTasks(nexus);
      if (asked) recordConsent(nexus);
      else await requireConsent(nexus, context, options.approved);
      await workThrough(nexus, session, repository, options, context);
      if (session.paused.aborted) return undefined;
      if (isComplete(nexus.state)) return nexus.state.applied.length > 0 ? `moot nexus commit ${id}` : undefined;
      return nexus.state.combinedFailures.length > 0 ? `moot nexus inspect ${id}` : nextCommand(nexus);
    });
  };
}
