import { recordsOf, type State } from "../state.ts";

/**
 * The number for a new record of those whose keys start with `prefix`. The ids of their jobs count too, where `inJobId`
 * finds the number: if a record's line is lost, its answers must not pass for those of the next.
 */
export function nextNumber(state: State, prefix: string, inJobId: RegExp): number {
  let last = Math.max(0, ...recordsOf<{ number: number }>(state, prefix).map(({ number }) => number));
  for (const id of state.jobs.keys()) last = Math.max(last, Number(inJobId.exec(id)?.[1] ?? 0));
  return last + 1;
}
