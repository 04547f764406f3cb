import { EventEmitter, once } from "node:events";

/** Ends a reservation with what the call cost. An unknown cost is taken to be all that was reserved. */
export type Pay = (costUsd: number | undefined) => void;

/** Holds a run under its cost cap: the most that a call can cost is set aside before it is made. */
export class CostCap {
  readonly capUsd: number;
  spentUsd: number;
  #reservedUsd = 0;
  #reservations = 0;
  #dearestUsd = 0;
  #paid = false;
  readonly #events = new EventEmitter().setMaxListeners(0);

  constructor(capUsd: number, spentUsd: number) {
    this.capUsd = capUsd;
    this.spentUsd = spentUsd;
  }

  /** A call that cost more than its estimate shows that the estimates run low. */
  needed(mostUsd: number): number {
    return Math.max(mostUsd, this.#dearestUsd);
  }

  /** Waits while calls in flight may still leave room. Gives nothing once the call cannot be afforded. */
  async reserve(mostUsd: number): Promise<Pay | undefined> {
    // With no price, only a finished call can tell what the next may cost.
    const blind = (): boolean => !this.#paid && mostUsd === 0 && this.#reservations > 0;
    while (blind() || this.spentUsd + this.#reservedUsd + this.needed(mostUsd) > this.capUsd) {
      if (this.#reservations === 0) return undefined;
      await once(this.#events, "paid");
    }
    const amount = this.needed(mostUsd);
    this.#reservedUsd += amount;
    this.#reservations += 1;
    return (costUsd = amount) => {
      this.#reservations -= 1;
      this.#reservedUsd = this.#reservations ? this.#reservedUsd - amount : 0;
      this.spentUsd += costUsd;
      this.#paid = true;
      this.#dearestUsd = Math.max(this.#dearestUsd, costUsd);
      this.#events.emit("paid");
    };
  }
}
