import * as z from "zod";
import { refuseProblems } from "../error.ts";
import { fanoutOf, publishAll } from "../kinds/fanout/tasks.ts";
import { readRun, withRun } from "../kinds/index.ts";
import { askConsent } from "../nexus/consent.ts";
import { createNexus } from "../nexus/create.ts";
import { describeNexus, type NexusResult, viewNexus } from "../nexus/result.ts";
import { notice } from "../render/doc.ts";
import type { Context } from "../runner/context.ts";
import { type Plan, type PlanInput, parsePlan } from "../spec/nexus-plan.ts";
import { fileFlag, toggle } from "../spec/option.ts";
import { loadInput } from "../store/project.ts";
import { newRunId } from "../store/runs.ts";
import { encodingInput } from "../store/text.ts";
import { operation } from "./operation.ts";

function fanoutId(context: Context, typed: string, { tasks }: Plan): string {
  const { manifest, cards } = fanoutOf(readRun(context, typed, { peek: true }));
  const units = new Set(cards.map(({ id }) => id));
  const unknown = tasks.filter(({ id }) => !units.has(id));
  refuseProblems(unknown.map(({ id }) => `Task ${id} is no unit of ${manifest.id}. Remove it from the plan.`));
  return manifest.id;
}

export const nexusCreate = operation({
  summary: "make a Nexus run from a plan",
  example: "nexus create --plan plan.json",
  section: "edit",
  tool: "moot_nexus",
  input: z.strictObject({
    plan: fileFlag<PlanInput>("a plan: written by hand, or exported by moot plan"),
    encoding: encodingInput,
    approved: toggle("the user has agreed to the plan's commands", { personOnly: true }),
  }),
  async run(options, context): Promise<NexusResult> {
    const plan = parsePlan(loadInput({ ...context, encoding: options.encoding }, options.plan));
    const now = new Date().toISOString();
    const id = plan.fanout ? fanoutId(context, plan.fanout, plan) : newRunId(context, plan.id, now);
    const nexus = await createNexus(context, id, plan, () => askConsent(plan, context, options.approved));
    if (plan.fanout) await withRun(context, id, (run) => publishAll(run, nexus.state));
    return { status: "created", ...describeNexus(nexus) };
  },
  view: (result) => [...viewNexus(result), notice(`To have agents do every task: moot nexus run ${result.run}`)],
});
