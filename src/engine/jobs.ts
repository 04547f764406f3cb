import type { Card } from "../spec/card.ts";
import type { AnswerSchema } from "./answer-schema.ts";
import type { Brief } from "./call.ts";
import type { Setup } from "./study.ts";

/** What a job is asked that a run gained after it was frozen: a follow-up, or the sorting of open answers. */
export interface AddedTask extends Pick<Setup, "optionOrder"> {
  schema: AnswerSchema;
  brief(answerPath?: string): Brief;
  /** The run has its result without it. */
  isOptional: boolean;
}

/** One card, variant, round and repeat. `variant` and `repeat` count from 0, and `round` from 1. */
export interface Job {
  /** Names the job's files. It holds no variant's name. */
  id: string;
  card: Card;
  /** The card's place in the deal. */
  index: number;
  variant: number;
  round: number;
  repeat: number;
  /** Given where each card is asked about many items. `index` is the item's place among them. */
  item?: { id: string; index: number };
  added?: AddedTask;
}

/**
 * The order in which card `index` is shown a field's options, in every variant and repeat alike.
 * Rotation puts each option in each place equally often.
 */
export function optionOrder(setup: Pick<Setup, "optionOrder">, field: string, index: number): string[] | undefined {
  const order = setup.optionOrder[field];
  return order && [...order.slice(index % order.length), ...order.slice(0, index % order.length)];
}
