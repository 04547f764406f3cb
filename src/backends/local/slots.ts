import os from "node:os";
import type { Model, ModelContext, Sequence, Token } from "./llama.ts";
import type { Prompt } from "./prompt.ts";

export const MAX_SLOTS = 8;
/** Tokens evaluated between two checks of the abort signal. */
const BATCH = 256;
const MEMORY_SHARE = 1 / 4;
/** A copy costs about as much as evaluating a few tokens. */
const WORTH_COPYING = 16;

/** A context with as many sequences of `contextSize` tokens as fit in memory, and at least one. */
export async function openContext(model: Model, contextSize: number, sequences = MAX_SLOTS): Promise<ModelContext> {
  const shape = { contextSize, sequences, batchSize: BATCH };
  if (sequences === 1) return model.createContext(shape);
  const fewer = () => openContext(model, contextSize, sequences / 2);
  const memory = Math.min(os.totalmem(), process.constrainedMemory() || Infinity);
  const onModel = { ...shape, modelGpuLayers: model.gpuLayers };
  const needs = await model.fileInsights.estimateContextResourceRequirementsV2(onModel);
  return needs.cpuRam > memory * MEMORY_SHARE ? fewer() : model.createContext(shape).catch(fewer);
}

const matchingTokens = (sequence: Sequence, { tokens }: Prompt): number =>
  sequence.compareContextTokens(tokens).firstDifferentIndex;

export const holdsShared = (sequence: Sequence, prompt: Prompt): boolean =>
  matchingTokens(sequence, prompt) >= prompt.shared;

async function evaluateTo(end: number, sequence: Sequence, { tokens }: Prompt, signal: AbortSignal): Promise<void> {
  while (sequence.nextTokenIndex < end && !signal.aborted) {
    const from = sequence.nextTokenIndex;
    await sequence.evaluateWithoutGeneratingNewTokens(tokens.slice(from, Math.min(end, from + BATCH)));
  }
}

/**
 * Brings a sequence to the last token but one of a prompt, starting from whichever sequence has most of it.
 * Returns how many tokens did not have to be evaluated.
 */
export async function prefill(sequence: Sequence, all: Sequence[], prompt: Prompt, signal: AbortSignal) {
  const matching = (other: Sequence): number => matchingTokens(other, prompt);
  const source = all.reduce((best, other) => (matching(other) > matching(best) ? other : best), sequence);
  if (matching(source) >= matching(sequence) + WORTH_COPYING) {
    await sequence.clearHistory();
    const copied = await sequence._copyStateFromOtherSequence(source, matching(source));
    if (!copied) await sequence.clearHistory();
  }
  const last = prompt.tokens.length - 1;
  await sequence.adaptStateToTokens(prompt.tokens.slice(0, last), false);
  const reused = sequence.nextTokenIndex;
  await evaluateTo(prompt.shared, sequence, prompt, signal);
  if (sequence.nextTokenIndex === prompt.shared) await sequence.takeCheckpoint();
  await evaluateTo(last, sequence, prompt, signal);
  return reused;
}

/** Evaluates a prompt's last token, and gives the probability that each candidate comes next. */
export async function probabilitiesAfter(
  sequence: Sequence,
  { tokens }: Prompt,
  candidates: Token[],
): Promise<number[]> {
  const generateNext = { logits: { filter: { tokens: candidates, includeTop: 1 } }, totalLogitWeight: true };
  const [{ next }] = await sequence.controlledEvaluate([[tokens.at(-1) as Token, { generateNext }]]);
  const largest = Math.max(...next.logits.values());
  return candidates.map((token) => Math.exp((next.logits.get(token) ?? -Infinity) - largest) / next.totalLogitWeight);
}
