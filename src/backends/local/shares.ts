import { sum } from "../../analysis/describe.ts";
import { quotas } from "../../analysis/quotas.ts";
import { PEOPLE } from "../../engine/fields/share.ts";
import type { Token } from "./llama.ts";

/** The probability that each of `candidates` is the token after `tokens`. */
export type NextTokens = (tokens: Token[], candidates: Token[]) => Promise<number[]>;

/** A model is surer than a group of people is, and a change of wording sways it. This halves its log-odds. */
const TEMPERATURE = 2;
/** Stands in for a probability that was rounded to nothing. */
const LEAST = 1e-12;

function normalised(weights: number[]): number[] {
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

/**
 * The probability of each text, given that the model writes one of them. It is asked only where the texts differ, so a
 * long one is at no disadvantage. Where one text ends and another goes on, the first gets all that does not go on.
 */
export async function probabilitiesOf(texts: Token[][], next: NextTokens): Promise<number[]> {
  const probabilities = texts.map(() => 0);

  async function divide(among: number[], depth: number, probability: number): Promise<void> {
    const tokenOf = (text: number): Token | undefined => texts[text]?.[depth];
    const branches = [...new Set(among.map(tokenOf))];
    const candidates = branches.filter((token) => token !== undefined);
    if (among.length === 1 || candidates.length === 0) {
      for (const text of among) probabilities[text] = probability / among.length;
      return;
    }
    const start = (texts[among[0] as number] as Token[]).slice(0, depth);
    const read = branches.length > 1 ? await next(start, candidates) : [1];
    const weightOf = (token?: Token): number =>
      token === undefined ? 1 - sum(read) : (read[candidates.indexOf(token)] as number);
    const parts = normalised(branches.map((token) => Math.max(LEAST, weightOf(token))));
    for (const [i, token] of branches.entries()) {
      const following = among.filter((text) => tokenOf(text) === token);
      await divide(following, depth + 1, probability * (parts[i] as number));
    }
  }

  await divide([...texts.keys()], 0, 1);
  return probabilities;
}

/** Whole numbers that add up to 100. */
export const peopleOf = (probabilities: number[]): number[] =>
  quotas(normalised(probabilities.map((probability) => probability ** (1 / TEMPERATURE))), PEOPLE);
