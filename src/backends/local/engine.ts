import { addAbortListener } from "node:events";
import type { Call, Outcome } from "../../engine/call.ts";
import { messageOf } from "../../error.ts";
import type { Backend } from "../contract.ts";
import { Batcher } from "./batcher.ts";
import { finishReply, grammarOf, OPENING } from "./grammar.ts";
import type { Grammar, LoadedModel } from "./llama.ts";
import { promptMaker } from "./prompt.ts";
import { MAX_SLOTS } from "./slots.ts";

/** Varied enough for a panel, without the long tail in which small models become incoherent. */
export const SAMPLING = { temperature: 0.8, topK: 40, topP: 1, minP: 0.05 };
/** The least room for a reply that is worth starting with. */
const SHORTEST_REPLY = 64;
/** A call's time includes waiting for a slot, and a large model on a laptop's CPU is slow. */
const TIMEOUT_MS = 60 * 60_000;

const ABORTED: Outcome = { fault: { kind: "failed", message: "The call was stopped." } };

function crashed(name: string, error: unknown): Outcome {
  const fix = "If memory is short, use a smaller model or shorter contexts.";
  return { fault: { kind: "fatal", message: `${name} could not run: ${messageOf(error)}. ${fix}` } };
}

/** A loaded model as a backend. Closing it unloads the model. */
export function localBackend({ library, llama, model }: LoadedModel, name: string): Backend {
  const promptOf = promptMaker(library, model);
  const batcher = new Batcher(model);
  const grammars = new Map<string, Promise<Grammar>>();
  const stops = new Set<AbortController>();

  function compile(grammar: string): Promise<Grammar> {
    const compiled = grammars.get(grammar) ?? llama.createGrammar({ grammar });
    grammars.set(grammar, compiled);
    return compiled;
  }

  async function answer(call: Call, signal: AbortSignal): Promise<Outcome> {
    const prompt = promptOf(call.brief);
    const input = prompt.tokens.length;
    if (input + SHORTEST_REPLY > model.trainContextSize) {
      const sizes = `The brief has ${input} tokens, and ${name} takes ${model.trainContextSize} for brief and reply together`;
      const fix = "Shorten the contexts, or name a model with a longer context with --model.";
      return { fault: { kind: "failed", message: `${sizes}. ${fix}` } };
    }
    const grammar = await compile(grammarOf(call.schema));
    const sampling = () => ({
      ...SAMPLING,
      // The largest 32-bit seed would ask llama.cpp for a random one.
      seed: (call.seed >>> 0) % 0xffffffff,
      grammarEvaluationState: new library.LlamaGrammarEvaluationState({ model, grammar }),
    });
    const maxTokens = call.maxOutputTokens;
    const { tokens, finished, reused } = await batcher.write({ prompt, sampling, signal, maxTokens });
    const metered = { model: name, usage: { input, output: tokens.length, cacheRead: reused } };
    const written = model.detokenize(tokens);
    if (!finished) return { ...metered, text: OPENING + written, stop: "truncated" };
    return { ...metered, text: finishReply(written, call.schema) };
  }

  /** Settles as soon as it is stopped, while the model may still be in the middle of a batch. */
  async function call(request: Call, signal: AbortSignal): Promise<Outcome> {
    if (signal.aborted) return ABORTED;
    const stop = new AbortController();
    const listener = addAbortListener(signal, () => stop.abort());
    stops.add(stop);
    const outcome = await new Promise<Outcome>((resolve) => {
      stop.signal.onabort = () => resolve(ABORTED);
      answer(request, stop.signal).then(resolve, (error) => resolve(crashed(name, error)));
    });
    stops.delete(stop);
    listener[Symbol.dispose]();
    return outcome;
  }

  async function close(): Promise<void> {
    for (const stop of stops) stop.abort();
    await batcher.close();
    await llama.dispose();
  }

  return {
    name: "local",
    model: name,
    billing: "free",
    // It reads a shared part once, however many calls come together.
    cacheMinTokens: Number.POSITIVE_INFINITY,
    // More calls than slots, so that a slot that comes free is never left out of a batch.
    concurrency: MAX_SLOTS + 4,
    timeoutMs: TIMEOUT_MS,
    call,
    close,
  };
}
