import * as z from "zod";
import type { Sitting } from "../brief/render.ts";
import { procedureOf } from "../plan/kinds.ts";
import { emptyState } from "../plan/state.ts";
import type { UserConfig } from "../spec/config.ts";
import { parseInput } from "../spec/problems.ts";
import { withRun } from "../store/run.ts";
import { type Context, surroundings } from "./context.ts";
import { type Crew, hireCrew } from "./crew.ts";
import { propose } from "./draft.ts";
import { driveInput, pick } from "./drive-input.ts";
import { clear, type DriveResult, driveRun, type ForecastResult } from "./driving.ts";
import { describeForecast, forecast } from "./forecast.ts";
import { create, seekApproval } from "./init.ts";
import { foreseeReuse, reusedRun } from "./reuse.ts";
import { newRoute, type Route } from "./route.ts";
import { studyInput } from "./study-input.ts";

export const runInput = z.strictObject({ ...studyInput.shape, ...driveInput.shape });

export type RunResult = DriveResult | ForecastResult;

function foresee(sitting: Sitting, crew: Crew, route: Route, context: Context): ForecastResult {
  const reuse = route.reuse ? foreseeReuse(context, route.reuse, sitting, crew) : undefined;
  const lanes = forecast(sitting, crew, reuse?.covered);
  const calls = lanes.reduce((sum, lane) => sum + lane.calls, 0);
  const notes = [...crew.notes, ...(reuse ? [reuse.note] : []), ...lanes.map(describeForecast)];
  return { status: "planned", calls, forecast: lanes, notes };
}

/** What a run would take. It makes no call, needs no key and downloads nothing. */
export async function preview(
  sitting: Sitting,
  route: Route,
  user: UserConfig,
  context: Context,
): Promise<ForecastResult> {
  const crew = await hireCrew(sitting, route, user, context, true);
  await crew.close();
  return foresee(sitting, crew, route, context);
}

/** Opens the backends, says what is about to happen, and closes them whatever comes of `use`. */
export async function withCrew<T>(
  sitting: Sitting,
  route: Route,
  user: UserConfig,
  context: Context,
  use: (crew: Crew) => Promise<T>,
): Promise<T> {
  const crew = await hireCrew(sitting, route, user, context);
  try {
    for (const note of foresee(sitting, crew, route, context).notes) surroundings(context).notify(note);
    return await use(crew);
  } finally {
    await crew.close();
  }
}

/** Makes a run and drives it on a backend. */
export async function run(input: z.input<typeof runInput>, context: Context): Promise<RunResult> {
  const options = parseInput(runInput, input);
  if (options.reuse) {
    const { id, seed } = reusedRun(context, options.reuse);
    // Another seed would deal other cards, and nothing could be taken over.
    Object.assign(options, { reuse: id, seed: options.seed ?? seed ?? undefined });
  }
  const proposal = await propose(context, pick(options, studyInput.shape));
  const { study, config } = proposal;
  const sitting = { study, procedure: procedureOf(study), state: emptyState() };
  const route = newRoute(pick(options, driveInput.shape), config, context);
  const pending = (): boolean => study.manifest.approval === "pending";
  if (route.dryRun || pending()) {
    const plan = await preview(sitting, route, config.user, context);
    plan.notes.unshift(...proposal.notes);
    if (route.dryRun)
      return { ...plan, next: `the same command without --dry-run${pending() ? ", and with --approved" : ""}` };
    await seekApproval(context, proposal, plan.notes);
    if (pending()) return { ...create(context, proposal), ...plan, status: "needs-approval" };
  } else {
    for (const note of proposal.notes) surroundings(context).notify(note);
  }
  return withCrew(sitting, route, config.user, context, async (crew) => {
    const work = await clear(sitting, crew, route, context);
    return withRun(context, create(context, proposal).run, (open) => driveRun(open, crew, work, route, context));
  });
}
