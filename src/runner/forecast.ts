import type { RunView } from "../engine/briefs.ts";
import type { Usage } from "../engine/call.ts";
import type { Job } from "../engine/jobs.ts";
import { isOwed } from "../engine/state.ts";
import { costOf, usageRange } from "../engine/tokens.ts";
import { count, dollars } from "../text/words.ts";
import { callFor } from "./calls.ts";
import type { ModelClient } from "./client.ts";
import type { BackendPool } from "./pool.ts";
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

function forecastClient(
  runView: RunView,
  { backend, price }: ModelClient,
  sample: Job[],
  calls: number,
  later: number,
): Forecast {
  const notes = (later / calls) * runView.study.cards.length * NOTES_TOKENS;
  const ranges = sample.map((job): [Usage, Usage] => {
    const [low, high] = usageRange(callFor(runView, job, 0));
    const isCached = (low.cacheRead ?? 0) >= (backend.cacheMinTokens ?? Infinity);
    return [isCached ? low : { ...low, cacheRead: 0 }, { ...high, input: high.input + notes }];
  });
  // Each call is priced by itself, since a long one may fall in a dearer tier than the mean.
  const total = (measure: (usage: Usage) => number): Range => {
    const sum = (end: 0 | 1): number => ranges.reduce((sum, range) => sum + measure(range[end]), 0);
    return [(sum(0) / sample.length) * calls, (sum(1) / sample.length) * calls];
  };
  const tokens = (key: "input" | "output"): Range => total((usage) => usage[key]).map(Math.round) as Range;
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
export function forecast(runView: RunView, { clients, clientOf }: BackendPool, covered?: Set<string>): Forecast[] {
  const { procedure, state } = runView;
  const owed = new Map(clients.map((client) => [client, { sample: [] as Job[], calls: 0, later: 0 }]));
  const [anyOpen] = procedure.jobs(state.stage);
  for (const job of plannedJobs(procedure)) {
    const share = owed.get(clientOf(job));
    if (!share || job.stage < state.stage || !isOwed(state.jobs.get(job.id)) || covered?.has(job.id)) continue;
    share.calls += 1;
    if (job.stage > state.stage) share.later += 1;
    else if (share.sample.length < SAMPLE_JOBS) share.sample.push(job);
  }
  return [...owed].flatMap(([client, { sample, calls, later }]) =>
    calls ? [forecastClient(runView, client, sample.length ? sample : [anyOpen as Job], calls, later)] : [],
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
