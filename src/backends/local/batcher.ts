import os from "node:os";
import { setImmediate } from "node:timers/promises";
import type { Model, ModelContext, Sequence, Token } from "./llama.ts";
import type { Prompt } from "./prompt.ts";
import { holdsShared, openContext, prefill, probabilitiesAfter } from "./slots.ts";

interface Generation {
  prompt: Prompt;
  maxTokens: number;
  /** Fresh sampling options, grammar state included, for one try at the reply. */
  sampling(): object;
  signal: AbortSignal;
}

interface Generated {
  tokens: Token[];
  finished: boolean;
  /** Tokens of the prompt that were not evaluated again. */
  reused: number;
}

/** Asks for the probabilities of a prompt's next token, and writes nothing. */
interface Reading {
  prompt: Prompt;
  candidates: Token[];
  signal: AbortSignal;
}

interface Read {
  probabilities: number[];
  reused: number;
}

interface Queued<Result> {
  /** The room that its sequence must have for a reply. */
  room: number;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

type PendingGeneration = Generation & Queued<Generated>;
type Pending = PendingGeneration | (Reading & Queued<Read>);

interface Slot {
  sequence: Sequence;
  /** The last prompt that it took. */
  prompt?: Prompt;
  lastUsed: number;
  work?: { job: PendingGeneration; stream: AsyncGenerator<Token, void>; tokens: Token[]; reused: number };
}

/** Most replies are far shorter than they may be. One that is not starts again, with four times the room. */
const FIRST_ROOM = 384;
const HEADROOM = 1.1;

/** Models in one process run one step at a time, since each uses every core. */
let latestStep = Promise.resolve();

/**
 * Owns the model's context and advances every reply by one token at a time, in slot order: llama.cpp evaluates
 * together only sequences that are neighbours and bring the same number of tokens.
 */
export class Batcher {
  private context?: ModelContext;
  private slots: Slot[] = [];
  private waiting: Pending[] = [];
  private running?: Promise<void>;
  private uses = 0;

  constructor(private readonly model: Model) {}

  write(task: Generation): Promise<Generated> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ ...task, room: Math.min(task.maxTokens, FIRST_ROOM), resolve, reject });
      this.running ??= this.run();
    });
  }

  read(task: Reading): Promise<Read> {
    return new Promise((resolve, reject) => {
      // The reply that follows will need this room, and a larger context would start empty.
      this.waiting.push({ ...task, room: FIRST_ROOM, resolve, reject });
      this.running ??= this.run();
    });
  }

  /** Waits for every task to end or be dropped. A context that is collected unreleased keeps its model from ever unloading. */
  async close(): Promise<void> {
    await this.running;
    await this.release();
  }

  private async run(): Promise<void> {
    do {
      latestStep = latestStep.then(() => this.advance().catch((error) => this.fail(error)));
      await latestStep;
    } while (this.waiting.length > 0 || this.slots.some((slot) => slot.work));
    this.running = undefined;
  }

  private async advance(): Promise<void> {
    for (const { signal, reject } of this.waiting) if (signal.aborted) reject(signal.reason);
    this.waiting = this.waiting.filter((job) => !job.signal.aborted);
    for (let job = this.waiting[0]; job; job = this.waiting[0]) {
      if (this.tokensNeeded(job) > (this.context?.contextSize ?? 0)) {
        if (this.slots.some((slot) => slot.work)) break;
        await this.resize(Math.max(...this.waiting.map((other) => this.tokensNeeded(other))));
      }
      const slot = this.freeSlot(job.prompt);
      if (!slot) break;
      await this.start(job, slot);
      this.waiting.shift();
    }
    const steps = await Promise.allSettled(this.slots.map((slot) => this.step(slot)));
    for (const step of steps) if (step.status === "rejected") throw step.reason;
  }

  private tokensNeeded({ prompt, room }: Pending): number {
    return Math.min(prompt.tokens.length + room + 1, this.model.trainContextSize);
  }

  private async resize(tokens: number): Promise<void> {
    await this.release();
    const context = await openContext(this.model, Math.min(Math.ceil(tokens * HEADROOM), this.model.trainContextSize));
    // It may be made while the cores are busy, and must use them once they are free.
    context._idealThreads = os.availableParallelism();
    this.context = context;
    const sequences = Array.from({ length: context.totalSequences }, () => context.getSequence());
    this.slots = sequences.map((sequence) => ({ sequence, lastUsed: 0 }));
  }

  /** Prefers a slot that has the shared part, then one whose shared part another slot has too, then the longest unused. */
  private freeSlot(prompt: Prompt): Slot | undefined {
    const free = this.slots.filter((slot) => !slot.work);
    const isRedundant = (slot: Slot): boolean =>
      !slot.prompt ||
      this.slots.some((other) => other !== slot && slot.prompt && holdsShared(other.sequence, slot.prompt));
    const preferred = free.find((slot) => holdsShared(slot.sequence, prompt)) ?? free.find(isRedundant);
    return preferred ?? free.sort((a, b) => a.lastUsed - b.lastUsed)[0];
  }

  private async start(job: Pending, slot: Slot): Promise<void> {
    const all = this.slots.map(({ sequence }) => sequence);
    const { reused, rest } = await prefill(slot.sequence, all, job.prompt, job.signal);
    this.uses += 1;
    slot.prompt = job.prompt;
    slot.lastUsed = this.uses;
    if (job.signal.aborted) {
      job.reject(job.signal.reason);
    } else if ("candidates" in job) {
      job.resolve({ probabilities: await probabilitiesAfter(slot.sequence, rest, job.candidates), reused });
      // What follows from the reading can now join the queue, so that the next step has no empty slot.
      await setImmediate();
    } else {
      const stream = slot.sequence.evaluate(rest, job.sampling());
      slot.work = { job, stream, tokens: [], reused };
      await this.step(slot);
    }
  }

  private async step(slot: Slot): Promise<void> {
    if (!slot.work) return;
    const { job, stream, tokens, reused } = slot.work;
    const size = this.context?.contextSize ?? 0;
    // One token more, and the library would make room by dropping the start of the brief.
    const full = slot.sequence.nextTokenIndex >= size - 1;
    const mustStop = job.signal.aborted || full || tokens.length >= job.maxTokens;
    const next = mustStop ? undefined : await stream.next();
    if (next && !next.done) {
      tokens.push(next.value);
      return;
    }
    await stream.return();
    slot.work = undefined;
    if (full && tokens.length < job.maxTokens && size < this.model.trainContextSize) {
      this.waiting.push({ ...job, room: Math.min(job.maxTokens, tokens.length * 4) });
    } else job.resolve({ tokens, reused, finished: !mustStop });
  }

  private async fail(error: unknown): Promise<void> {
    for (const job of this.waiting.splice(0)) job.reject(error);
    for (const { work } of this.slots) work?.job.reject(error);
    await this.release().catch(() => {});
  }

  private async release(): Promise<void> {
    const { context } = this;
    this.context = undefined;
    this.slots = [];
    await context?.dispose();
  }
}
