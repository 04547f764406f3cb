import * as z from "zod";
import { refuseProblems } from "../error.ts";
import { fanoutOf, publishAll } from "../kinds/fanout/tasks.ts";
import { readRun, withRun } from "../kinds/index.ts";
import { consentOf, createNexus } from "../nexus/create.ts";
import type { NexusResult } from "../nexus/result.ts";
import { describeNexus } from "../nexus/result.ts";
import type { Context } from "../runner/context.ts";
import { type Plan, parsePlan } from "../spec/nexus-plan.ts";
import { parseInput } from "../spec/problems.ts";
import { loadInput } from "../store/project.ts";
import { newRunId } from "../store/runs.ts";
import { encodingInput } from "../store/text.ts";

export const approved = z.boolean().optional().describe("The user has agreed to the plan's commands.");

export const nexusCreateInput = z.strictObject({
  plan: z.string().min(1).describe("A plan file: written by hand, or exported by `plan`."),
  encoding: encodingInput,
  approved,
});

function fanoutId(context: Context, typed: string, { tasks }: Plan): string {
  const { manifest, cards } = fanoutOf(readRun(context, typed, { peek: true }));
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
