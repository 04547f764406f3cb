import { frequencies } from "../../analysis/describe.ts";
import { randomStream, shuffled } from "../../analysis/random.ts";
import type { JobState, State } from "../../engine/state.ts";
import type { Item, ItemStudy, ItemsDefinition, ItemVote } from "./definition.ts";

const majorityOf = (jurors: number): number => Math.floor(jurors / 2) + 1;

/** How many jurors an item goes to whatever they say. */
export function alwaysAsked({ asksAll }: ItemsDefinition, { gold }: Item, jurors: number): number {
  return asksAll || gold !== undefined ? jurors : majorityOf(jurors);
}

/** An item's own id may be any text, so its place names the job's files, unless all ids are numbers. */
export function jobId({ items, namesJobsById }: ItemsDefinition, itemIndex: number, juror: string): string {
  return `${namesJobsById ? items[itemIndex]?.id : itemIndex + 1}.${juror}`;
}

export const voteIn = ({ primary }: ItemsDefinition, job: JobState | undefined): ItemVote | undefined =>
  job?.answer?.[primary] as ItemVote | undefined;

/** By juror: the votes that an item has so far. */
export function votesOn({ definition, cards }: ItemStudy, state: State, itemIndex: number): Record<string, ItemVote> {
  const votes: Record<string, ItemVote> = {};
  for (const juror of cards) {
    const vote = voteIn(definition, state.jobs.get(jobId(definition, itemIndex, juror.id)));
    if (vote !== undefined) votes[juror.id] = vote;
  }
  return votes;
}

/**
 * By item: the places of the jurors, in the order in which they are asked. With k jurors, every k items rotate one
 * order, so each juror has each turn equally often. The next k get a new order, so no two jurors meet more than others.
 */
export function jurorOrders({ cards, manifest }: ItemStudy): (itemIndex: number) => number[] {
  const stream = randomStream(`${manifest.seed}:jurors`);
  const places = [...cards.keys()];
  const orders: number[] = [];
  return (itemIndex) => {
    const turn = itemIndex % places.length;
    const start = itemIndex - turn;
    while (orders.length <= start) for (const place of shuffled(places, stream)) orders.push(place);
    return places.map((i) => orders[start + ((i + turn) % places.length)] as number);
  };
}

export interface Standing {
  /** What more than half of all the jurors say, asked or not. */
  verdict: ItemVote | null;
  isSplit: boolean;
  /** No further vote could give the item a verdict, or change the one it has. */
  isSettled: boolean;
}

/** How an item stands after these votes. */
export function standingOf(votes: readonly ItemVote[], jurors: number): Standing {
  const times = frequencies(votes);
  const [leader = null, lead = 0] = [...times].sort((a, b) => b[1] - a[1])[0] ?? [];
  const verdict = lead >= majorityOf(jurors) ? leader : null;
  const isOutOfReach = lead + jurors - votes.length < majorityOf(jurors);
  return { verdict, isSplit: times.size > 1, isSettled: verdict !== null || isOutOfReach };
}
