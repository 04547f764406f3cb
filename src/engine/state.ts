import { clip } from "../text/words.ts";
import type { Answer } from "./answer-schema.ts";
import type { Usage } from "./call.ts";

/** Who replied: a backend and its model, or `host` for an answer file. */
export interface Respondent {
  backend: string;
  model?: string;
}

/** One call, or one answer file taken in. It has exactly one of `answer`, `problems` and `fault`. */
export interface Attempt extends Respondent {
  type: "attempt";
  job: string;
  unit: string;
  variant: number;
  round: number;
  repeat: number;
  at: string;
  reply?: string;
  answer?: Answer;
  problems?: string[];
  fault?: string;
  /** With `fault`: the job was not given up, and the call is recorded only because it may have been billed. */
  retried?: boolean;
  /** What Nexus added to the brief's own part. Such a call is `retried` too: only a verdict settles its job. */
  addendum?: string;
  /** No call, but Nexus's word on the unit's work: its answer if accepted, else a fault. It replaces what stood. */
  verdict?: boolean;
  /** With an accepted `verdict`: the unit changed no file. */
  idle?: true;
  usage?: Usage;
  costUsd?: number;
  /** The call drew on a subscription, so its cost is a list price and not money spent. */
  subscription?: true;
  durationMs?: number;
  /** A digest of the job's first brief and of the model asked for, by which `--reuse` knows it again. */
  question?: string;
  /** A digest of the answer file. */
  file?: string;
  /** The batch or queue parcel that carried the call. */
  parcel?: string;
  /** The run that this answer was taken over from. */
  reusedFrom?: string;
}

export type RunEvent =
  | Attempt
  /** Ends the open stage. Its jobs take no more answers. */
  | { type: "close"; stage: number }
  /** Sets one named fact about the run, such as its backends or a batch's ticket. Null removes it. */
  | { type: "record"; key: string; value: unknown };

export interface JobState {
  answer?: Answer;
  by?: Respondent;
  idle?: true;
  invalid: number;
  /** The last invalid reply, shortened, for the repair to quote. */
  rejected?: { reply: string; problems: string[] };
  /** Why the job was last given up, if nothing has come since. */
  fault?: string;
  file?: string;
}

/** What the run's own calls used. A total covers the calls that reported it; the others are counted as unknown. */
export interface Spend extends Required<Usage> {
  calls: number;
  costUsd: number;
  unknownUsage: number;
  unknownCost: number;
  subscriptionCalls: number;
  reused: number;
}

/** The journal, folded. */
export interface State {
  jobs: Map<string, JobState>;
  /** The open stage, which is also the number of closed ones. */
  stage: number;
  spend: Spend;
  /** By backend and model: how many answers it gave. */
  respondents: Map<string, Respondent & { answers: number }>;
  records: Map<string, unknown>;
  /** What was found wrong on disk, and left out. */
  warnings: string[];
}

const QUOTED_REPLY_MAX = 2000;
const CHANCES = 2;

export const emptyState = (): State => ({
  jobs: new Map(),
  stage: 0,
  spend: {
    calls: 0,
    input: 0,
    output: 0,
    cacheRead: 0,
    cacheWrite: 0,
    costUsd: 0,
    unknownUsage: 0,
    unknownCost: 0,
    subscriptionCalls: 0,
    reused: 0,
  },
  respondents: new Map(),
  records: new Map(),
  warnings: [],
});

function addSpend(spend: Spend, { usage, costUsd, backend, reusedFrom, subscription, verdict }: Attempt): void {
  if (reusedFrom) spend.reused += 1;
  if (reusedFrom || verdict || backend === "host") return;
  spend.calls += 1;
  if (subscription) spend.subscriptionCalls += 1;
  spend.costUsd += costUsd ?? 0;
  if (costUsd === undefined) spend.unknownCost += 1;
  if (!usage) spend.unknownUsage += 1;
  for (const key of ["input", "output", "cacheRead", "cacheWrite"] as const) spend[key] += usage?.[key] ?? 0;
}

function countAnswer({ respondents }: State, { backend, model }: Respondent): Respondent {
  const key = `${backend} ${model}`;
  const respondent = respondents.get(key) ?? { backend, model, answers: 0 };
  respondents.set(key, respondent);
  respondent.answers += 1;
  return respondent;
}

function withdraw({ jobs, respondents }: State, job: string): void {
  const by = jobs.get(job)?.by;
  const key = `${by?.backend} ${by?.model}`;
  const respondent = respondents.get(key);
  if (respondent && --respondent.answers === 0) respondents.delete(key);
  jobs.delete(job);
}

function applyAttempt(state: State, attempt: Attempt): void {
  addSpend(state.spend, attempt);
  if (attempt.verdict) withdraw(state, attempt.job);
  const { answer, problems, reply = "" } = attempt;
  const before = state.jobs.get(attempt.job) ?? { invalid: 0 };
  if (before.answer || attempt.retried) return;
  const { invalid } = before;
  const file = attempt.file ?? before.file;
  if (answer)
    state.jobs.set(attempt.job, { answer, by: countAnswer(state, attempt), invalid, file, idle: attempt.idle });
  else if (problems)
    state.jobs.set(attempt.job, {
      invalid: invalid + 1,
      rejected: { reply: clip(reply, QUOTED_REPLY_MAX), problems },
      file,
    });
  else state.jobs.set(attempt.job, { ...before, fault: attempt.fault });
}

/** Updates the state in place, so that a long journal folds in linear time. A job's first answer stands. */
export function apply(state: State, entry: RunEvent): void {
  if (entry.type === "attempt") applyAttempt(state, entry);
  else if (entry.type === "close") state.stage = Math.max(state.stage, entry.stage + 1);
  else if (entry.value === null) state.records.delete(entry.key);
  else state.records.set(entry.key, entry.value);
}

export type JobStatus = "valid" | "invalid" | "failed" | "missing";

/** Nexus's word on a task that is under way. It is journaled as a fault, since it replaces whatever stood. */
export const UNDER_WAY = "not accepted yet";

export function statusOf(job: JobState | undefined): JobStatus {
  if (job?.answer) return "valid";
  if (job?.fault) return job.fault === UNDER_WAY ? "missing" : "failed";
  return job?.rejected ? "invalid" : "missing";
}

/** Whether a backend has driven the run. */
export const isSelfDriven = ({ records }: State): boolean => records.has("route");

/** Why a job has no answer. */
export const reasonOf = (job: JobState | undefined, state?: State): string =>
  job?.fault ?? job?.rejected?.problems.join(" ") ?? (state && isSelfDriven(state) ? "no reply yet" : "no answer file");

/** Still worth asking: no answer, and not invalid twice. */
export const isOwed = (job: JobState | undefined): boolean => !job?.answer && (job?.invalid ?? 0) < CHANCES;

/** Nothing more is on its way: answered, invalid twice, or given up after faults. */
export const isSettled = (job: JobState | undefined): boolean => !isOwed(job) || job?.fault !== undefined;
