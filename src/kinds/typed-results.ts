import type { JobAnswer } from "../engine/job-answers.ts";
import type { ForecastResult } from "../runner/forecast.ts";
import type { DriveResult } from "./drive.ts";
import type { KINDS, KindName, RunSummary } from "./index.ts";

// Inside Moot, a result may hold any kind's summary. A program gets these unions, which narrow by `status` and `kind`.

type SummaryOf<K extends KindName> = ReturnType<Awaited<ReturnType<(typeof KINDS)[K]["results"]>>["summarize"]>;

/** Keys that only other members of a union have, so that they can be read before it is narrowed. */
type Absent<Keys extends PropertyKey> = { [Key in Keys]?: undefined };

/** One member for each status, so that ruling a status out narrows too. */
type ByStatus<R extends { status: string }, S = R["status"]> = S extends string
  ? Omit<R, "status"> & { status: S }
  : never;

type Summarized<K extends KindName> = K extends KindName
  ? { kind: K; answers: JobAnswer[] } & SummaryOf<K> & Absent<Exclude<keyof RunSummary, keyof SummaryOf<K>>>
  : never;

/** An operation's result `R`, with the summary of one of the kinds `K`. */
export type Counted<R extends { status: string }, K extends KindName = KindName> = ByStatus<
  Omit<R, keyof RunSummary | "kind" | "answers"> & Pick<R, "status">
> &
  Summarized<K>;

/** A dry run, or one that needs approval. Nobody was asked. */
export type PlannedResult<K extends KindName = KindName> = ByStatus<ForecastResult> & { kind: K };

type Place<InMemory extends boolean> = InMemory extends true ? Absent<"path" | "next"> : { path: string; next: string };

/** What `run` and `resume` give. */
export type TypedResult<K extends KindName = KindName, InMemory extends boolean = false> =
  (Counted<DriveResult, K> & Place<InMemory>) | PlannedResult<K>;
