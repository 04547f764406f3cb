import type { Courier } from "../backends/courier.ts";
import type { Job } from "../plan/jobs.ts";
import type { Dispatch } from "./dispatch.ts";
import type { Lane } from "./lane.ts";
import type { Out } from "./parcels.ts";

/** One stage's traffic with a courier. */
export interface Shipping {
  dispatch: Dispatch;
  lane: Lane;
  courier: Courier;
  signal: AbortSignal;
  consent(question: string): Promise<void>;
  notify(text: string): void;
  /** Stay until the batches have ended. */
  wait?: boolean;
  out: Set<Out>;
  /** The stage's owed jobs that were not out when it began. */
  fresh: Iterator<Job>;
  /** Jobs that go before the fresh ones: repairs and retries, each with its tries so far. */
  again: { job: Job; tries: number }[];
}

/** The record that holds how many calls a provider lets wait at once, after it has refused more. */
export const ROOM = "parcel-room";

export const underWay = ({ out }: Shipping): number => [...out].reduce((sum, { waiting }) => sum + waiting.size, 0);
