import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { describeFailure } from "../failure.ts";
import type { Context, Progress, Result } from "./context.ts";

/** A question that nobody answers must not hold a run's lock for ever. */
const ANSWER_WITHIN_MS = 600_000;

interface OpenQuestion {
  key: string;
  text: string;
  answer(yes: boolean): void;
}

/** An operation under way. It may outlive the request that began it, and pause on a question to the person. */
export class BackgroundCall extends EventEmitter<{ change: []; progress: [Progress] }> {
  /** Names it until it has a run. */
  readonly pendingId = `pending-${randomUUID().slice(0, 8)}`;
  readonly notes: string[] = [];
  readonly ended: Promise<void>;
  /** The tool call that began it, where making that call again would do new work. */
  asked?: object;
  run?: string;
  latest?: Progress;
  question?: OpenQuestion;
  result?: Result;
  readonly #controller = new AbortController();

  constructor(work: (context: Context) => Promise<Result>, context: Context, canAsk: boolean) {
    super();
    const own: Context = {
      ...context,
      signal: this.#controller.signal,
      onProgress: (event) => this.#record(event),
      confirm: canAsk ? (text) => this.#ask(text) : undefined,
    };
    this.ended = work(own)
      .catch(describeFailure)
      .then((result) => {
        this.result = result;
        this.emit("change");
      });
  }

  stop(): void {
    this.#controller.abort();
    this.question?.answer(false);
  }

  #record(event: Progress): void {
    if ("run" in event) this.run = event.run;
    if (event.type === "note") this.notes.push(event.text);
    else this.latest = event;
    this.emit("progress", event);
  }

  #ask(text: string): Promise<boolean> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => answer(false), ANSWER_WITHIN_MS);
      const answer = (yes: boolean): void => {
        clearTimeout(timer);
        this.question = undefined;
        resolve(yes);
      };
      this.question = { key: randomUUID(), text, answer };
      this.emit("change");
    });
  }
}
