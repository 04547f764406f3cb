import { sum } from "../analysis/describe.ts";
import { foreseenJobs } from "../engine/added/piles.ts";
import type { Usage } from "../engine/call.ts";
import type { Job } from "../engine/jobs.ts";
import { addedJobs, owedJobs, plannedJobs, type RunView } from "../engine/procedure.ts";
import { isOwed } from "../engine/state.ts";
import { costOf, usageRange } from "../engine/tokens.ts";
import { count, dollars } from "../text/words.ts";
import { cacheKeyFor, callFor } from "./calls.ts";
import type { ModelClient } from "./client.ts";
import type { Result } from "./context.ts";
import { type BackendPool, openPool } from "./pool.ts";
import { earlierAnswers } from "./reuse.ts";
import { heldJobs, type PoolRequest, sortsByItself } from "./run-options.ts";

type Bounds = [low: number, high: number];

/** What the calls still owed to one backend and model would take, repairs aside. */
export interface Forecast {
  backend: string;
  model?: string;
  billing?: "tokens" | "plan" | "free";
  calls: number;
  inputTokens: Bounds;
  outputTokens: Bounds;
  /** Absent where the price is unknown. */
  costUsd?: Bounds;
}

const isSorting = ({ added }: Job): boolean => added?.isOptional === true;

const SAMPLE_JOBS = 10;
/** What one agent's notes can add to a later round's brief. */
const NOTES_TOKENS = 1500;

/** Owed calls that are much alike: a sample of them, how many there are in all, and how many are in later stages. */
type OwedCalls = { sample: Job[]; calls: number; later: number };

/** The mean of a measure over the sample, times the calls: at the least, and at the most. */
function totalOf(
  runView: RunView,
  { backend }: ModelClient,
  owed: OwedCalls,
): (measure: (usage: Usage) => number) => Bounds {
  const { sample, calls, later } = owed;
  const notes = (later / calls) * runView.study.cards.length * NOTES_TOKENS;
  const ranges = sample.map((job): [Usage, Usage] => {
    const [low, high] = usageRange(callFor(runView, job, 0), backend.model);
    const isCached = (low.cacheRead ?? 0) >= (backend.cacheMinTokens ?? Infinity);
    return [isCached ? low : { ...low, cacheRead: 0 }, { ...high, input: high.input + notes }];
  });
  // Each call is priced by itself, since a long one may fall in a dearer tier than the mean.
  return (measure) => {
    const mean = (end: 0 | 1): number => sum(ranges.map((range) => measure(range[end]))) / sample.length;
    return [mean(0) * calls, mean(1) * calls];
  };
}

function forecastClient(runView: RunView, client: ModelClient, groups: OwedCalls[]): Forecast {
  const { backend, price } = client;
  const totals = groups.map((owed) => totalOf(runView, client, owed));
  const total = (measure: (usage: Usage) => number): Bounds =>
    [0, 1].map((end) => sum(totals.map((totalFor) => totalFor(measure)[end] as number))) as Bounds;
  const tokens = (key: "input" | "output"): Bounds => total((usage) => usage[key]).map(Math.round) as Bounds;
  return {
    backend: backend.name,
    model: backend.model,
    billing: backend.billing,
    calls: sum(groups.map(({ calls }) => calls)),
    inputTokens: tokens("input"),
    outputTokens: tokens("output"),
    costUsd: price && total((usage) => costOf(usage, price)),
  };
}

/** `covered` are the jobs that another run answers, or that are not to be asked. */
function forecast(runView: RunView, pool: BackendPool, added: Job[], covered: Set<string>): Forecast[] {
  const { procedure, state } = runView;
  const [anyOpen] = procedure.jobs(state.stage);
  function owedTo(client: ModelClient, jobs: Iterable<Job & { stage?: number }>): OwedCalls {
    const owed: OwedCalls = { sample: [], calls: 0, later: 0 };
    for (const job of jobs) {
      const { id, stage = state.stage } = job;
      if (pool.clientOf(job) !== client || stage < state.stage || !isOwed(state.jobs.get(id)) || covered.has(id))
        continue;
      owed.calls += 1;
      if (stage > state.stage) owed.later += 1;
      else if (owed.sample.length < SAMPLE_JOBS) owed.sample.push(job);
    }
    return owed.sample.length ? owed : { ...owed, sample: [anyOpen as Job] };
  }
  return pool.clients.flatMap((client) => {
    const alike = [plannedJobs(procedure, state), added.filter(isSorting), added.filter((job) => !isSorting(job))];
    const groups = alike.map((jobs) => owedTo(client, jobs)).filter(({ calls }) => calls > 0);
    return groups.length ? [forecastClient(runView, client, groups)] : [];
  });
}

const rounded = (tokens: number): string => Number(tokens.toPrecision(2)).toLocaleString("en-US");

function describeForecast({ backend, model, billing, calls, inputTokens, outputTokens, costUsd }: Forecast): string {
  const who = `${count(calls, "call")} to ${backend} (${model ?? "its default model"})`;
  if (billing === "free") return `${who}, at no charge.`;
  const tokens = `${inputTokens.map(rounded).join(" to ")} tokens in, ${outputTokens.map(rounded).join(" to ")} out`;
  const cost = costUsd ? costUsd.map(dollars).join(" to ") : "price unknown";
  return `${who}: ${tokens}; ${billing === "plan" ? "drawn from your subscription" : cost}.`;
}

/** A run that did not start: a dry run, or one over the budget. */
export interface ForecastResult extends Result {
  status: "planned" | "needs-approval";
  kind?: string;
  calls: number;
  /** How many of the calls sort open answers. Few different answers need fewer. */
  themeCalls?: number;
  forecast: Forecast[];
  notes: string[];
  message?: string;
}

export function estimate(request: PoolRequest, pool: BackendPool): ForecastResult {
  const { run, options, context } = request;
  const notes = [...pool.notes];
  const covered = heldJobs(request);
  if (options.reuse) {
    // A council's later rounds cannot be known beforehand, so only the open jobs are looked up.
    const take = earlierAnswers(context, options.reuse);
    const owed = [...owedJobs(run)];
    for (const job of owed) if (take(cacheKeyFor(run, job, pool.clientOf(job)))) covered.add(job.id);
    const why = covered.size ? "" : " The card, the brief and the model must all be unchanged.";
    notes.push(`${options.reuse} has answers for ${covered.size} of the ${count(owed.length, "open job")}.${why}`);
  }
  const owedAdded = [...addedJobs(run)].filter(({ id }) => isOwed(run.state.jobs.get(id)));
  const added = [
    ...owedAdded,
    ...(run.procedure.foreseen?.(run.state) ?? []),
    ...foreseenJobs(run, sortsByItself(run, options)),
  ];
  const forecasts = forecast(run, pool, added, covered);
  const calls = sum(forecasts.map((own) => own.calls));
  const themeCalls = added.filter(isSorting).length;
  notes.push(...forecasts.map(describeForecast));
  if (themeCalls && themeCalls < calls)
    notes.push(`That allows ${count(themeCalls, "call")} to sort the open answers. --no-themes leaves that out.`);
  return { status: "planned", kind: run.study.manifest.kind, calls, themeCalls, forecast: forecasts, notes };
}

/** What a run would take. It makes no call, needs no key and downloads nothing. */
export async function preview(request: PoolRequest): Promise<ForecastResult> {
  const pool = await openPool(request, true);
  await pool.close();
  return estimate(request, pool);
}

export const viewForecast = ({ message, notes }: ForecastResult): string =>
  [message ?? "Dry run: nothing was asked or written.", ...notes].join("\n");
