import type { Usage } from "../engine/call.ts";
import type { Job } from "../engine/jobs.ts";
import { owedJobs, plannedJobs, type RunView } from "../engine/procedure.ts";
import { isOwed } from "../engine/state.ts";
import { costOf, usageRange } from "../engine/tokens.ts";
import { count, dollars } from "../text/words.ts";
import { cacheKeyFor, callFor } from "./calls.ts";
import type { ModelClient } from "./client.ts";
import type { Result } from "./context.ts";
import { type BackendPool, openPool } from "./pool.ts";
import { earlierAnswers } from "./reuse.ts";
import type { PoolRequest } from "./run-options.ts";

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

const SAMPLE_JOBS = 10;
/** What one agent's notes can add to a later round's brief. */
const NOTES_TOKENS = 1500;

/** One client's owed calls: a sample of the open ones, how many there are in all, and how many are in later stages. */
type OwedCalls = { sample: Job[]; calls: number; later: number };

function forecastClient(runView: RunView, { backend, price }: ModelClient, owed: OwedCalls): Forecast {
  const { sample, calls, later } = owed;
  const notes = (later / calls) * runView.study.cards.length * NOTES_TOKENS;
  const ranges = sample.map((job): [Usage, Usage] => {
    const [low, high] = usageRange(callFor(runView, job, 0), backend.model);
    const isCached = (low.cacheRead ?? 0) >= (backend.cacheMinTokens ?? Infinity);
    return [isCached ? low : { ...low, cacheRead: 0 }, { ...high, input: high.input + notes }];
  });
  // Each call is priced by itself, since a long one may fall in a dearer tier than the mean.
  const total = (measure: (usage: Usage) => number): Bounds => {
    const mean = (end: 0 | 1): number => ranges.reduce((sum, range) => sum + measure(range[end]), 0) / sample.length;
    return [mean(0) * calls, mean(1) * calls];
  };
  const tokens = (key: "input" | "output"): Bounds => total((usage) => usage[key]).map(Math.round) as Bounds;
  return {
    backend: backend.name,
    model: backend.model,
    billing: backend.billing,
    calls,
    inputTokens: tokens("input"),
    outputTokens: tokens("output"),
    costUsd: price && total((usage) => costOf(usage, price)),
  };
}

/** `covered` are the jobs that another run answers. */
function forecast(runView: RunView, { clients, clientOf }: BackendPool, covered: Set<string>): Forecast[] {
  const { procedure, state } = runView;
  const byClient = new Map(clients.map((client) => [client, { sample: [] as Job[], calls: 0, later: 0 }]));
  for (const job of plannedJobs(procedure)) {
    const owed = byClient.get(clientOf(job));
    if (!owed || job.stage < state.stage || !isOwed(state.jobs.get(job.id)) || covered.has(job.id)) continue;
    owed.calls += 1;
    if (job.stage > state.stage) owed.later += 1;
    else if (owed.sample.length < SAMPLE_JOBS) owed.sample.push(job);
  }
  const [anyOpen] = procedure.jobs(state.stage);
  for (const { sample } of byClient.values()) if (sample.length === 0) sample.push(anyOpen as Job);
  return [...byClient].filter(([, owed]) => owed.calls).map(([client, owed]) => forecastClient(runView, client, owed));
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
  calls: number;
  forecast: Forecast[];
  notes: string[];
  message?: string;
}

export function estimate({ run, options, context }: PoolRequest, pool: BackendPool): ForecastResult {
  const notes = [...pool.notes];
  const covered = new Set<string>();
  if (options.reuse) {
    // A council's later rounds cannot be known beforehand, so only the open jobs are looked up.
    const take = earlierAnswers(context, options.reuse);
    const owed = [...owedJobs(run)];
    for (const job of owed) if (take(cacheKeyFor(run, job, pool.clientOf(job)))) covered.add(job.id);
    const why = covered.size ? "" : " The card, the brief and the model must all be unchanged.";
    notes.push(`${options.reuse} has answers for ${covered.size} of the ${count(owed.length, "open job")}.${why}`);
  }
  const forecasts = forecast(run, pool, covered);
  const calls = forecasts.reduce((sum, { calls }) => sum + calls, 0);
  notes.push(...forecasts.map(describeForecast));
  return { status: "planned", calls, forecast: forecasts, notes };
}

/** What a run would take. It makes no call, needs no key and downloads nothing. */
export async function preview(request: PoolRequest): Promise<ForecastResult> {
  const pool = await openPool(request, true);
  await pool.close();
  return estimate(request, pool);
}

export const viewForecast = ({ message, notes }: ForecastResult): string =>
  [message ?? "Dry run: nothing was asked or written.", ...notes].join("\n");
