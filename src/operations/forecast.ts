import type { Sitting } from "../brief/render.ts";
import { callFor } from "../dispatch/exchange.ts";
import type { Lane } from "../dispatch/lane.ts";
import type { Usage } from "../plan/call.ts";
import type { Job } from "../plan/jobs.ts";
import { isOwed } from "../plan/state.ts";
import { costOf, usageRange } from "../plan/tokens.ts";
import { count, dollars } from "../text/words.ts";
import type { Crew } from "./crew.ts";
import { plannedJobs } from "./targets.ts";

type Range = [low: number, high: number];

/** What the calls still owed to one backend and model would take, repairs aside. */
export interface Forecast {
  backend: string;
  model?: string;
  billing?: "tokens" | "plan" | "free";
  calls: number;
  inputTokens: Range;
  outputTokens: Range;
  /** Absent where the price is unknown. */
  costUsd?: Range;
}

const SAMPLE_JOBS = 10;
/** What one agent's notes can add to a later round's brief. */
const NOTES_TOKENS = 1500;

function meanUsage(usages: Usage[]): Required<Usage> {
  const mean = (key: keyof Usage): number => usages.reduce((sum, usage) => sum + (usage[key] ?? 0), 0) / usages.length;
  return { input: mean("input"), output: mean("output"), cacheRead: mean("cacheRead"), cacheWrite: mean("cacheWrite") };
}

function forecastLane(
  sitting: Sitting,
  { backend, price }: Lane,
  sample: Job[],
  calls: number,
  later: number,
): Forecast {
  const ranges = sample.map((job) => usageRange(callFor(sitting, job, 0)));
  const low = meanUsage(ranges.map(([least]) => least));
  const high = meanUsage(ranges.map(([, most]) => most));
  high.input += (later / calls) * sitting.study.cards.length * NOTES_TOKENS;
  if (low.cacheRead < (backend.cacheMinTokens ?? Infinity)) low.cacheRead = 0;
  const total = (key: keyof Usage): Range => [Math.round(low[key] * calls), Math.round(high[key] * calls)];
  return {
    backend: backend.name,
    model: backend.model,
    billing: backend.billing,
    calls,
    inputTokens: total("input"),
    outputTokens: total("output"),
    costUsd: price && [costOf(low, price) * calls, costOf(high, price) * calls],
  };
}

/** `covered` are the jobs that another run answers. */
export function forecast(sitting: Sitting, { lanes, laneOf }: Crew, covered?: Set<string>): Forecast[] {
  const { procedure, state } = sitting;
  const owed = new Map(lanes.map((lane) => [lane, { sample: [] as Job[], calls: 0, later: 0 }]));
  const [anyOpen] = procedure.jobs(state.stage);
  for (const job of plannedJobs(procedure)) {
    const share = owed.get(laneOf(job));
    if (!share || job.stage < state.stage || !isOwed(state.jobs.get(job.id)) || covered?.has(job.id)) continue;
    share.calls += 1;
    if (job.stage > state.stage) share.later += 1;
    else if (share.sample.length < SAMPLE_JOBS) share.sample.push(job);
  }
  return [...owed].flatMap(([lane, { sample, calls, later }]) =>
    calls ? [forecastLane(sitting, lane, sample.length ? sample : [anyOpen as Job], calls, later)] : [],
  );
}

const rounded = (tokens: number): string => Number(tokens.toPrecision(2)).toLocaleString("en-US");

export function describeForecast({
  backend,
  model,
  billing,
  calls,
  inputTokens,
  outputTokens,
  costUsd,
}: Forecast): string {
  const who = `${count(calls, "call")} to ${backend} (${model ?? "its default model"})`;
  if (billing === "free") return `${who}, at no charge.`;
  const tokens = `${inputTokens.map(rounded).join(" to ")} tokens in, ${outputTokens.map(rounded).join(" to ")} out`;
  const cost = costUsd ? costUsd.map(dollars).join(" to ") : "price unknown";
  return `${who}: ${tokens}; ${billing === "plan" ? "drawn from your subscription" : cost}.`;
}
