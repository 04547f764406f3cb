import os from "node:os";
import type { Model, ModelContext, NextLogits, Sequence, Token } from "./llama.ts";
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
 * Brings a sequence to within one batch of a prompt's end, starting from whichever sequence has most of it.
 * Returns the `rest`, which is never empty, and how many tokens did not have to be evaluated.
 */
export async function prefill(sequence: Sequence, all: Sequence[], prompt: Prompt, signal: AbortSignal) {
  const matching = (other: Sequence): number => matchingTokens(other, prompt);
  const source = all.reduce((best, other) => (matching(other) > matching(best) ? other : best), sequence);
  if (matching(source) >= matching(sequence) + WORTH_COPYING) {
    await sequence.clearHistory();
    const copied = await sequence._copyStateFromOtherSequence(source, matching(source));
    if (!copied) await sequence.clearHistory();
  }
  await sequence.adaptStateToTokens(prompt.tokens.slice(0, -1), false);
  const reused = sequence.nextTokenIndex;
  if (sequence.needsCheckpoints) {
    await evaluateTo(prompt.shared, sequence, prompt, signal);
    if (sequence.nextTokenIndex === prompt.shared) await sequence.takeCheckpoint();
  }
  await evaluateTo(prompt.tokens.length - BATCH, sequence, prompt, signal);
  return { reused, rest: prompt.tokens.slice(sequence.nextTokenIndex) };
}

/** Evaluates some tokens, and gives the probability that each candidate comes next. */
export async function probabilitiesAfter(sequence: Sequence, tokens: Token[], candidates: Token[]): Promise<number[]> {
  const generateNext = { logits: { filter: { tokens: candidates, includeTop: 1 } }, totalLogitWeight: true };
  const results = await sequence.controlledEvaluate([
    ...tokens.slice(0, -1),
    [tokens.at(-1) as Token, { generateNext }],
  ]);
  const { logits, totalLogitWeight } = (results.at(-1) as NextLogits).next;
  const largest = Math.max(...logits.values());
  return candidates.map((token) => Math.exp((logits.get(token) ?? -Infinity) - largest) / totalLogitWeight);
}
