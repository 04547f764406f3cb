import type { Dispatch } from "../dispatch/dispatch.ts";
import { refuseProblems } from "../error.ts";
import { agentOn } from "../nexus/agent.ts";
import { commandsOf } from "../nexus/commands.ts";
import { askConsent, isSealed, requireConsent } from "../nexus/consent.ts";
import { jobsByUnit, planOf, publish, publishAll } from "../nexus/fanout.ts";
import { inWords } from "../nexus/finding.ts";
import { nextCommand } from "../nexus/order.ts";
import { findRepository, type Repository } from "../nexus/repository.ts";
import type { TaskState } from "../nexus/state.ts";
import { hasNexus, loadNexus, type OpenNexus, withNexus } from "../nexus/store.ts";
import { isOwed, recover, refuseOpenTasks, runTasks } from "../nexus/unattended.ts";
import type { Job } from "../plan/jobs.ts";
import type { Poll } from "../plan/study.ts";
import { findProgram } from "../process/find.ts";
import type { Plan } from "../spec/nexus-plan.ts";
import type { Context } from "./context.ts";
import type { Work } from "./driving.ts";
import { AGREED, consentOf, createNexus, vetPlan } from "./nexus-create.ts";
import type { Route } from "./route.ts";

function refuseMissingPrograms(plan: Plan, { env, dir }: Context): void {
  const names = new Set(commandsOf(plan).map(({ command }) => command));
  const missing = [...names].filter((name) => !/[\\/]/.test(name) && !findProgram(name, env, dir));
  const advice = 'Install it, or if it holds arguments, move those to "args".';
  refuseProblems(missing.map((name) => `The plan's command "${name}" is not on PATH. ${advice}`));
}

async function workThrough(
  nexus: OpenNexus,
  dispatch: Dispatch,
  repository: Repository,
  route: Route,
  context: Context,
): Promise<void> {
  const { run, lanes, paused, onSettled } = dispatch;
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
  const ask = agentOn(dispatch, { jobs, timeoutMs: route.timeoutMs, reports: !nexus.plan.fanout });
  recover(nexus);
  publishAll(run, nexus.state.tasks.values());
  await runTasks(nexus, { repository, ask, width, env, signal, paused: () => paused.aborted, onAttempt });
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
      const done = [...nexus.state.tasks.values()].every(({ phase }) => phase === "accepted");
      return done || dispatch.paused.aborted ? undefined : nextCommand(nexus);
    });
  };
}
