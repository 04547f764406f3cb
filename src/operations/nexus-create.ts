import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { MootError, refuseProblems } from "../error.ts";
import { fanoutOf, publishAll } from "../kinds/fanout/tasks.ts";
import { pinScripts } from "../nexus/checks/commands.ts";
import { escapingLinks } from "../nexus/checks/links.ts";
import { askConsent, type Consent, requireConsent } from "../nexus/consent.ts";
import { hasNexus, loadNexus, type Nexus, saveNexus, withNexus } from "../nexus/store.ts";
import type { Context } from "../runner/context.ts";
import { type Plan, parsePlan } from "../spec/nexus-plan.ts";
import { parseInput } from "../spec/problems.ts";
import { loadInput } from "../store/project.ts";
import { readRun, withRun } from "../store/run.ts";
import { newRunId } from "../store/runs.ts";
import { encodingInput } from "../store/text.ts";
import { describeNexus, type NexusResult } from "./nexus-inspect.ts";

export const approved = z.boolean().optional().describe("The user has agreed to the plan's commands.");

export const nexusCreateInput = z.strictObject({
  plan: z.string().min(1).describe("A plan file: written by hand, or exported by `plan`."),
  encoding: encodingInput,
  approved,
});

export const consentOf = ({ confirm, onProgress }: Context, given?: boolean): Consent => ({
  approved: given,
  confirm,
  notify: (text) => onProgress?.({ type: "note", text }),
});

/** For a plan that the person has just agreed to. */
export const AGREED: Consent = { approved: true, notify: () => {} };

/** A fan-out has one Nexus run, under the same id. Its plan can be replaced until a task has started. */
function refuseReplacing({ id, state }: Nexus): void {
  if ([...state.tasks.values()].every(({ startedAt }) => !startedAt)) return;
  const advice = `Go on with that one (moot nexus inspect ${id}), or begin a new fan-out with "moot init".`;
  throw new MootError("refused", `${id} has already begun, with another plan or other check scripts. ${advice}`);
}

/** Checks a plan against the project's files, and gives the content of its check scripts. */
export function vetPlan({ dir }: Context, plan: Plan): Record<string, string> {
  refuseProblems(plan.tasks.flatMap((task) => escapingLinks(dir, task, [])).map(({ message }) => message));
  return pinScripts(dir, plan);
}

/** Freezes a plan with its check scripts, once the user has agreed to its commands. */
export async function createNexus(context: Context, id: string, plan: Plan, consent: Consent): Promise<Nexus> {
  const scripts = vetPlan(context, plan);
  const earlier = hasNexus(context, id) ? loadNexus(context, id) : undefined;
  const repeated = isDeepStrictEqual([earlier?.plan, earlier?.scripts], [plan, scripts]);
  if (!repeated) {
    if (earlier) refuseReplacing(earlier);
    await askConsent(plan, consent);
    saveNexus(context, id, plan, scripts);
  }
  return withNexus(context, id, async (nexus) => {
    await requireConsent(nexus, repeated ? consent : AGREED);
    return nexus;
  });
}

function fanoutId(context: Context, typed: string, { tasks }: Plan): string {
  const { manifest, cards } = fanoutOf(readRun(context, typed, { peek: true }).study);
  const units = new Set(cards.map(({ id }) => id));
  const strangers = tasks.filter(({ id }) => !units.has(id));
  refuseProblems(strangers.map(({ id }) => `Task ${id} is no unit of ${manifest.id}. Remove it from the plan.`));
  return manifest.id;
}

/** Makes a Nexus run from a plan. */
export async function nexusCreate(input: z.input<typeof nexusCreateInput>, context: Context): Promise<NexusResult> {
  const options = parseInput(nexusCreateInput, input);
  const plan = parsePlan(loadInput({ ...context, encoding: options.encoding }, options.plan));
  const id = plan.fanout ? fanoutId(context, plan.fanout, plan) : newRunId(context, plan.id, new Date().toISOString());
  const nexus = await createNexus(context, id, plan, consentOf(context, options.approved));
  if (plan.fanout) await withRun(context, id, (run) => publishAll(run, nexus.state));
  return { status: "created", ...describeNexus(nexus) };
}
