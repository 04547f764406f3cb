import { EventEmitter, once } from "node:events";

/** Ends a reservation with what the call cost. An unknown cost is taken to be all that was reserved. */
export type Pay = (costUsd: number | undefined) => void;

/** Holds a run under its cost cap: the most that a call can cost is set aside before it is made. */
export class CostCap {
  readonly capUsd: number;
  spentUsd: number;
  #reservedUsd = 0;
  #reservations = 0;
  #highestCostUsd = 0;
  #hasPaid = false;
  readonly #events = new EventEmitter().setMaxListeners(0);

  constructor(capUsd: number, spentUsd: number) {
    this.capUsd = capUsd;
    this.spentUsd = spentUsd;
  }

  get leftUsd(): number {
    return this.capUsd - this.spentUsd - this.#reservedUsd;
  }

  /** What a call must set aside. One that cost more than its estimate shows that the estimates run low. */
  needed(mostUsd: number): number {
    return Math.max(mostUsd, this.#highestCostUsd);
  }

  /** Sets money aside for a call that is already under way. */
  hold(amountUsd: number): Pay {
    this.#reservedUsd += amountUsd;
    this.#reservations += 1;
    return (costUsd = amountUsd) => {
      this.#reservations -= 1;
      this.#reservedUsd = this.#reservations ? this.#reservedUsd - amountUsd : 0;
      this.spentUsd += costUsd;
      this.#hasPaid = true;
      this.#highestCostUsd = Math.max(this.#highestCostUsd, costUsd);
      this.#events.emit("paid");
    };
  }

  /** Gives nothing if the call does not fit now. */
  tryReserve(mostUsd: number): Pay | undefined {
    const amountUsd = this.needed(mostUsd);
    return amountUsd > this.leftUsd ? undefined : this.hold(amountUsd);
  }

  /** Waits while calls in flight may still leave room. Gives nothing once the call cannot be afforded. */
  async reserve(mostUsd: number): Promise<Pay | undefined> {
    for (;;) {
      // With no price, only a finished call can tell what the next may cost.
      const awaitsFirstCost = !this.#hasPaid && mostUsd === 0 && this.#reservations > 0;
      const pay = awaitsFirstCost ? undefined : this.tryReserve(mostUsd);
      if (pay || this.#reservations === 0) return pay;
      await once(this.#events, "paid");
    }
  }
}

/** For a run without a cap. */
export const PAY_FREELY: Pay = () => {};
