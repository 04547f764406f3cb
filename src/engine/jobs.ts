import type { Card } from "../spec/card.ts";
import type { Manifest } from "./study.ts";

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
}

/**
 * The order in which card `index` is shown a field's options, in every variant and repeat alike.
 * Rotation puts each option in each place equally often.
 */
export function optionOrder({ optionOrder: orders }: Manifest, field: string, index: number): string[] | undefined {
  const order = orders[field];
  return order && [...order.slice(index % order.length), ...order.slice(0, index % order.length)];
}
