import path from "node:path";
import type { Usage } from "../engine/call.ts";
import {
  type CallResult,
  HOST,
  type ReplyResult,
  type Respondent,
  type RunEvent,
  type Verdict,
} from "../engine/events.ts";
import type { Answer } from "../engine/fields/field-type.ts";
import { entriesWith, type JournalRead, type JournalWriter, openJournal, readJournal } from "./journal.ts";

// The lines of a run's journal, in every format. No other module knows them.

/** The line that every event about a job is stored as, with its keys in this order. `moot show` prints it. */
export interface Attempt extends Respondent {
  type: "attempt";
  job: string;
  unit: string;
  variant: number;
  round: number;
  repeat: number;
  added?: true;
  at: string;
  verdict?: true;
  reply?: string;
  file?: string;
  answer?: Answer;
  idle?: true;
  problems?: string[];
  fault?: string;
  usage?: Usage;
  costUsd?: number;
  subscription?: true;
  durationMs?: number;
  /** The batch. */
  parcel?: string;
  /** The cache key. */
  question?: string;
  /** Kept for its cost only. */
  retried?: true;
  addendum?: string;
  reusedFrom?: string;
}

type Line = Attempt | Extract<RunEvent, { type: "close" | "record" }>;

// The formats store these two codes as fixed sentences, whatever Moot's messages say.
const TRUNCATED = "truncated: the reply was cut off at the output limit.";
const OPEN_TASK = "not accepted yet";

function encodeResult(result: CallResult, file?: string): Partial<Attempt> {
  if (result.status === "failed") return { fault: result.fault };
  const { reply } = result;
  if (result.status === "unverified") return { reply };
  if (result.status === "valid") return { reply, file, answer: result.answer };
  return { reply, file, problems: result.truncated ? [TRUNCATED] : result.problems };
}

function encodeVerdict(verdict: Verdict): Partial<Attempt> {
  if (verdict.status === "accepted") return { reply: verdict.reply, answer: verdict.answer, idle: verdict.idle };
  return { fault: verdict.status === "open" ? OPEN_TASK : verdict.reason };
}

function encode(event: RunEvent): Line {
  if (!("job" in event)) return event;
  const { id: job, unit, variant, round, repeat, isAdded: added } = event.job;
  const { backend, model } = "by" in event ? event.by : HOST;
  const head: Attempt = { type: "attempt", job, unit, variant, round, repeat, added, at: event.at, backend, model };
  switch (event.type) {
    case "call": {
      const { usage, costUsd, subscription, durationMs, batch: parcel, cacheKey: question, addendum } = event;
      const retried = event.costOnly || undefined;
      const tail = { usage, costUsd, subscription, durationMs, parcel, question, retried, addendum };
      return Object.assign(head, encodeResult(event.result), tail);
    }
    case "file":
      return { ...head, ...encodeResult(event.result, event.digest) };
    case "skipped":
      return { ...head, fault: event.reason };
    case "reused":
      return { ...head, reply: event.reply, answer: event.answer, question: event.cacheKey, reusedFrom: event.from };
    case "verdict":
      return { ...head, verdict: true, ...encodeVerdict(event.verdict) };
  }
}

function decodeResult({ reply = "", answer, problems, fault }: Attempt): CallResult {
  if (answer) return { status: "valid", reply, answer };
  if (problems) return { status: "invalid", reply, problems, truncated: problems[0] === TRUNCATED };
  return fault === undefined ? { status: "unverified", reply } : { status: "failed", fault };
}

function decodeVerdict({ reply = "", answer, idle, fault = "" }: Attempt): Verdict {
  if (answer) return { status: "accepted", reply, answer, idle };
  return fault === OPEN_TASK ? { status: "open" } : { status: "rejected", reason: fault };
}

function decode(line: Line): RunEvent {
  if (line.type !== "attempt") return line;
  const { at, reply = "", answer, usage, costUsd, subscription, durationMs, addendum, question: cacheKey } = line;
  const { unit, variant, round, repeat } = line;
  const job = { id: line.job, unit, variant, round, repeat, isAdded: line.added };
  const by = { backend: line.backend, model: line.model };
  if (line.verdict) return { type: "verdict", job, at, by, verdict: decodeVerdict(line) };
  if (line.reusedFrom && answer && cacheKey)
    return { type: "reused", job, at, by, from: line.reusedFrom, reply, answer, cacheKey };
  const result = decodeResult(line);
  if (line.file) return { type: "file", job, at, digest: line.file, result: result as ReplyResult };
  if (by.backend === HOST.backend && line.fault) return { type: "skipped", job, at, reason: line.fault };
  const metered = { usage, costUsd, subscription, durationMs };
  const { retried: costOnly, parcel: batch } = line;
  return { type: "call", job, at, by, result, costOnly, ...metered, batch, cacheKey, addendum };
}

export const journalPath = (folder: string): string => path.join(folder, "journal.jsonl");

export const readEvents = (folder: string, visit: (event: RunEvent) => void, from?: number): JournalRead =>
  readJournal<Line>(journalPath(folder), (line) => visit(decode(line)), from);

export function openEvents(folder: string, read: JournalRead): JournalWriter<RunEvent> {
  const { append, close } = openJournal<Line>(journalPath(folder), read);
  return { append: (event) => append(encode(event)), close };
}

/** The attempts at these jobs, each with its event. What Nexus said of a call's work is given as the result of that call. */
export function readAttempts(folder: string, jobs: readonly string[]): { attempt: Attempt; event: RunEvent }[] {
  const attempts: Attempt[] = [];
  for (const line of entriesWith<Line>(journalPath(folder), jobs)) {
    if (line.type !== "attempt" || !jobs.includes(line.job)) continue;
    const judged = line.verdict && attempts.at(-1)?.addendum ? attempts.pop() : undefined;
    attempts.push(judged ? { ...judged, answer: line.answer, fault: line.fault } : line);
  }
  return attempts.map((attempt) => ({ attempt, event: decode(attempt) }));
}
