import { clip } from "../text/words.ts";
import type { Usage } from "./call.ts";
import {
  type CallEvent,
  type CallResult,
  HOST,
  type JobEvent,
  type RecordEvent,
  type Respondent,
  type RunEvent,
  type Verdict,
} from "./events.ts";
import type { Answer } from "./fields/field-type.ts";

export interface JobState {
  answer?: Answer;
  by?: Respondent;
  /** Nexus accepted the unit's work, which changed no file. */
  idle?: true;
  /** How many replies were invalid. */
  invalid: number;
  /** The last invalid reply, shortened, for the repair to quote. */
  rejected?: { reply: string; problems: string[]; truncated?: boolean };
  /** Why the job was last given up, if nothing has come since. */
  fault?: string;
  /** The host gave up on it. A late answer still counts. */
  isSkipped?: true;
  /** Nexus has a task under way for it. */
  hasOpenTask?: true;
  /** The digest of the answer file that was last read. */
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

/** What a run's events add up to. */
export interface State {
  jobs: Map<string, JobState>;
  /** The open stage, which is also the number of closed ones. */
  stage: number;
  spend: Spend;
  /** By backend and model: how many answers it gave, added jobs aside. */
  respondents: Map<string, Respondent & { answers: number }>;
  records: Map<string, unknown>;
  /** What was found wrong on disk, and left out. */
  warnings: string[];
}

const QUOTED_REPLY_MAX = 2000;
const MAX_INVALID_REPLIES = 2;

const NO_TOKENS = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

export const emptyState = (): State => ({
  jobs: new Map(),
  stage: 0,
  spend: { calls: 0, ...NO_TOKENS, costUsd: 0, unknownUsage: 0, unknownCost: 0, subscriptionCalls: 0, reused: 0 },
  respondents: new Map(),
  records: new Map(),
  warnings: [],
});

function addSpend(spend: Spend, { usage, costUsd, subscription }: CallEvent): void {
  spend.calls += 1;
  if (subscription) spend.subscriptionCalls += 1;
  spend.costUsd += costUsd ?? 0;
  if (costUsd === undefined) spend.unknownCost += 1;
  if (!usage) spend.unknownUsage += 1;
  for (const key of ["input", "output", "cacheRead", "cacheWrite"] as const) spend[key] += usage?.[key] ?? 0;
}

function countAnswers({ respondents }: State, { backend, model }: Respondent, change: number): Respondent {
  const key = `${backend} ${model}`;
  const respondent = respondents.get(key) ?? { backend, model, answers: 0 };
  respondent.answers += change;
  if (respondent.answers > 0) respondents.set(key, respondent);
  else respondents.delete(key);
  return respondent;
}

/** A job's first valid answer stands. */
function applyResult(
  state: State,
  event: RunEvent & JobEvent,
  by: Respondent,
  result: CallResult,
  digest?: string,
): void {
  const { id: job, isAdded } = event.job;
  const before = state.jobs.get(job) ?? { invalid: 0 };
  if (before.answer) return;
  const { invalid } = before;
  const file = digest ?? before.file;
  if (result.status === "valid") {
    state.jobs.set(job, { answer: result.answer, by: isAdded ? by : countAnswers(state, by, 1), invalid, file });
  } else if (result.status === "invalid") {
    const rejected = { ...result, reply: clip(result.reply, QUOTED_REPLY_MAX) };
    state.jobs.set(job, { invalid: invalid + 1, rejected, file, isSkipped: before.isSkipped });
  } else if (result.status === "failed") {
    const isSkipped = event.type === "skipped" || undefined;
    state.jobs.set(job, { ...before, fault: result.fault, isSkipped, hasOpenTask: undefined });
  }
}

function applyVerdict(state: State, job: string, by: Respondent, verdict: Verdict): void {
  const earlier = state.jobs.get(job)?.by;
  if (earlier) countAnswers(state, earlier, -1);
  if (verdict.status === "accepted") {
    state.jobs.set(job, { answer: verdict.answer, by: countAnswers(state, by, 1), invalid: 0, idle: verdict.idle });
  } else if (verdict.status === "rejected") state.jobs.set(job, { invalid: 0, fault: verdict.reason });
  else state.jobs.set(job, { invalid: 0, fault: "not accepted yet", hasOpenTask: true });
}

/** The key of a record that lists jobs whose invalid replies no longer count against them. */
const ASK_AGAIN = "ask-again";

function forgetInvalid({ jobs }: State, ids: string[]): void {
  for (const id of ids) {
    const job = jobs.get(id);
    if (job && !job.answer) jobs.set(id, { invalid: 0, file: job.file });
  }
}

/** The record that makes the jobs which were invalid twice, or skipped, owed again. Nothing if there is none. */
export function askingAgain({ jobs }: State, among = [...jobs.keys()]): RecordEvent | undefined {
  const value = among.filter((id) => !jobs.get(id)?.answer && !isOwed(jobs.get(id)));
  return value.length ? { type: "record", key: ASK_AGAIN, value } : undefined;
}

/** Updates the state in place, so that a long journal is read in linear time. */
export function apply(state: State, event: RunEvent): void {
  switch (event.type) {
    case "call":
      addSpend(state.spend, event);
      if (!event.costOnly) applyResult(state, event, event.by, event.result);
      break;
    case "file":
      applyResult(state, event, HOST, event.result, event.digest);
      break;
    case "skipped":
      applyResult(state, event, HOST, { status: "failed", fault: event.reason });
      break;
    case "reused":
      state.spend.reused += 1;
      applyResult(state, event, event.by, { status: "valid", reply: event.reply, answer: event.answer });
      break;
    case "verdict":
      applyVerdict(state, event.job.id, event.by, event.verdict);
      break;
    case "close":
      state.stage = Math.max(state.stage, event.stage + 1);
      break;
    case "record":
      if (event.key === ASK_AGAIN) forgetInvalid(state, event.value as string[]);
      else if (event.value === null) state.records.delete(event.key);
      else state.records.set(event.key, event.value);
  }
}

export type JobStatus = "valid" | "invalid" | "failed" | "missing";

export function statusOf(job: JobState | undefined): JobStatus {
  if (job?.answer) return "valid";
  if (job?.fault && !job.hasOpenTask) return "failed";
  return job?.rejected ? "invalid" : "missing";
}

/** Whether a backend has driven the run. */
export const isSelfDriven = ({ records }: State): boolean => records.has("route");

/** Why a job has no answer. */
export function reasonOf(job: JobState | undefined, state?: State): string {
  const unasked = state && isSelfDriven(state) ? "no reply yet" : "no answer file";
  return job?.fault ?? job?.rejected?.problems.join(" ") ?? unasked;
}

/** Still worth asking: no answer, not invalid twice, and not skipped by the host. */
export const isOwed = (job: JobState | undefined): boolean =>
  !job?.answer && !job?.isSkipped && (job?.invalid ?? 0) < MAX_INVALID_REPLIES;

/** Nothing more is on its way: answered, invalid twice, or given up after faults. */
export const isSettled = (job: JobState | undefined): boolean => !isOwed(job) || job?.fault !== undefined;

/** The records whose keys start with this, in the order in which they were made. */
export const recordsOf = <T>({ records }: State, prefix: string): T[] =>
  [...records].filter(([key]) => key.startsWith(prefix)).map(([, value]) => value as T);
