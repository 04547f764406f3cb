import type { Fault } from "../engine/call.ts";

/** Says that a call has ended. `waitMs` goes with a refusal: how long the provider wants no calls. */
type Leave = (fault?: Fault["kind"], waitMs?: number) => void;

/** Successes between two probes of a known limit, at the least: so at most one call in nine is refused. */
const PROBE_EVERY = 8;

/**
 * Finds how many calls a provider takes at once. It doubles them until a call is refused. The calls still in flight
 * at that moment were accepted, so their number is the limit; from there it probes upwards by one now and then.
 * A refusal that fewer calls did not prevent means a limit on rate, and then nothing is sent for as long as asked.
 */
export class AdaptiveLimiter {
  #limit: number;
  readonly #max: number;
  #inFlight = 0;
  #doubling = true;
  #successes = 0;
  /** True from a refusal until the limit next grows. */
  #lowered = false;
  #pausedUntil = 0;
  #open = false;
  #timer?: NodeJS.Timeout;
  readonly #waiting: (() => void)[] = [];

  constructor(start: number, max: number) {
    this.#limit = Math.min(start, max);
    this.#max = max;
  }

  enter(): Promise<Leave> {
    return new Promise((resolve) => {
      this.#waiting.push(() => {
        const sentAfterLowering = this.#lowered;
        resolve((fault, waitMs = 0) => this.#leave(fault, waitMs, sentAfterLowering));
      });
      this.#admit();
    });
  }

  /** Lets everyone through, for a run that is winding down. */
  open(): void {
    this.#open = true;
    this.#admit();
  }

  #leave(fault: Fault["kind"] | undefined, waitMs: number, sentAfterLowering: boolean): void {
    this.#inFlight -= 1;
    if (fault === "throttled") this.#refused(waitMs, sentAfterLowering);
    else if (!fault) this.#succeeded();
    this.#admit();
  }

  #refused(waitMs: number, sentAfterLowering: boolean): void {
    const isRateLimit = this.#inFlight === 0 || (sentAfterLowering && this.#lowered);
    if (isRateLimit) this.#pausedUntil = Math.max(this.#pausedUntil, Date.now() + waitMs);
    this.#limit = Math.max(1, Math.min(this.#limit, this.#inFlight));
    this.#doubling = Date.now() < this.#pausedUntil;
    this.#lowered = true;
    this.#successes = 0;
  }

  #succeeded(): void {
    this.#successes += 1;
    const due = this.#doubling || this.#successes >= Math.max(this.#limit, PROBE_EVERY);
    if (!due || this.#limit >= this.#max) return;
    this.#limit += 1;
    this.#lowered = false;
    this.#successes = 0;
  }

  #admit(): void {
    clearTimeout(this.#timer);
    const pauseMs = this.#pausedUntil - Date.now();
    while (this.#waiting.length && (this.#open || (pauseMs <= 0 && this.#inFlight < this.#limit))) {
      this.#inFlight += 1;
      this.#waiting.shift()?.();
    }
    if (pauseMs > 0 && this.#waiting.length) this.#timer = setTimeout(() => this.#admit(), pauseMs);
  }
}
