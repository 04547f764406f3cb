import { sum } from "../analysis/describe.ts";
import { foreseenJobs } from "../engine/added/piles.ts";
import type { Usage } from "../engine/call.ts";
import type { Job } from "../engine/jobs.ts";
import { addedJobs, owedJobs, plannedJobs, type RunView } from "../engine/procedure.ts";
import { isOwed } from "../engine/state.ts";
import { costOf, usageRange } from "../engine/tokens.ts";
import { invalidInput } from "../spec/source.ts";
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
  /** Its cost is known neither before a call nor after, so a cost cap is refused. */
  refusesCap?: true;
}

const isSorting = ({ added }: Job): boolean => added?.isOptional === true;

const isUnpriced = ({ backend, price }: ModelClient): boolean => !price && !backend.reportsCost;

const SAMPLE_JOBS = 10;
/** What one agent's notes can add to a later round's brief. */
const NOTES_TOKENS = 1500;

/** Owed calls that are much alike: a sample of them, how many there are in all, and how many are in later stages. */
type OwedCalls = { sample: Job[]; calls: number; later: number };

/** The least and the most that one call uses, and how many calls it stands for. */
type SampledCall = { low: Usage; high: Usage; weight: number };

function sampledCalls(run: RunView, { backend }: ModelClient, { sample, calls, later }: OwedCalls): SampledCall[] {
  const notes = (later / calls) * run.study.cards.length * NOTES_TOKENS;
  return sample.map((job) => {
    const [low, high] = usageRange(callFor(run, job, 0), backend.model);
    const isCached = (low.cacheRead ?? 0) >= (backend.cacheMinTokens ?? Infinity);
    return {
      low: isCached ? low : { ...low, cacheRead: 0 },
      high: { ...high, input: high.input + notes },
      weight: calls / sample.length,
    };
  });
}

function forecastClient(run: RunView, client: ModelClient, groups: OwedCalls[]): Forecast {
  const { backend, price } = client;
  const sampled = groups.flatMap((owed) => sampledCalls(run, client, owed));
  const total = (measure: (usage: Usage) => number): Bounds => [
    sum(sampled.map(({ low, weight }) => measure(low) * weight)),
    sum(sampled.map(({ high, weight }) => measure(high) * weight)),
  ];
  const tokens = (key: "input" | "output"): Bounds => total((usage) => usage[key]).map(Math.round) as Bounds;
  return {
    backend: backend.name,
    model: backend.model,
    billing: backend.billing,
    calls: sum(groups.map(({ calls }) => calls)),
    inputTokens: tokens("input"),
    outputTokens: tokens("output"),
    // Each call is priced by itself, since a long one may fall in a dearer tier than the mean.
    costUsd: price && total((usage) => costOf(usage, price)),
    refusesCap: isUnpriced(client) || undefined,
  };
}

/** `covered` are the jobs that another run answers, or that are not to be asked. */
function forecast(run: RunView, pool: BackendPool, added: Job[], covered: Set<string>): Forecast[] {
  const { procedure, state } = run;
  const [anyOpen] = procedure.jobs(state.stage);
  function owedTo(client: ModelClient, jobs: Iterable<Job & { stage?: number }>): OwedCalls {
    const owed: OwedCalls = { sample: [], calls: 0, later: 0 };
    for (const job of jobs) {
      const { id, stage = state.stage } = job;
      const needsCall = stage >= state.stage && isOwed(state.jobs.get(id)) && !covered.has(id);
      if (!needsCall || pool.clientOf(job) !== client) continue;
      owed.calls += 1;
      if (stage > state.stage) owed.later += 1;
      else if (owed.sample.length < SAMPLE_JOBS) owed.sample.push(job);
    }
    return owed.sample.length ? owed : { ...owed, sample: [anyOpen as Job] };
  }
  return pool.clients.flatMap((client) => {
    const alike = [plannedJobs(procedure, state), added.filter(isSorting), added.filter((job) => !isSorting(job))];
    const groups = alike.map((jobs) => owedTo(client, jobs)).filter(({ calls }) => calls > 0);
    return groups.length ? [forecastClient(run, client, groups)] : [];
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

export function refuseUnpricedCap({ options }: PoolRequest, { clients }: BackendPool): void {
  const backend = clients.find(isUnpriced)?.backend;
  if (options.maxCost === undefined || !backend) return;
  const model = backend.model ?? `the default model of ${backend.name}`;
  const advice = "Give it in dollars per million tokens: --price INPUT,OUTPUT.";
  throw invalidInput(`--max-cost needs a price, and none is known for ${model}. ${advice}`);
}

/** What a run would take. It makes no call, needs no key and downloads nothing. */
export async function preview(request: PoolRequest): Promise<ForecastResult> {
  const pool = await openPool(request, true);
  await pool.close();
  refuseUnpricedCap(request, pool);
  return estimate(request, pool);
}

export const viewForecast = ({ message, notes }: ForecastResult): string =>
  [message ?? "Dry run: nothing was asked or written.", ...notes].join("\n");
