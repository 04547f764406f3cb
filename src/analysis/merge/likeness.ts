import type { Word, Wording } from "./wording.ts";

// How alike every two wordings are. A council can list 500 long ones, so the pairs are worked out feature by feature.

/** A row and a column for each wording. */
export type Matrix = Float64Array[];

/** The wordings that have one feature, in order, and the length of the shortest word in which each has it. */
interface Uses {
  places: number[];
  lengths: number[];
}

export const fourthRoot = (n: number): number => Math.sqrt(Math.sqrt(n));

/** Copies what is above the diagonal to below it. */
export function mirrored(matrix: Matrix): Matrix {
  for (const [i, row] of matrix.entries()) for (let j = 0; j < i; j++) row[j] = matrix[j]?.[i] as number;
  return matrix;
}

function usesOf(features: Map<string, Uses>, feature: string): Uses {
  if (!features.has(feature)) features.set(feature, { places: [], lengths: [] });
  return features.get(feature) as Uses;
}

function addUse({ places, lengths }: Uses, place: number, length: number): void {
  const last = places.length - 1;
  if (last >= 0 && places[last] === place) {
    lengths[last] = Math.min(length, lengths[last] as number);
    return;
  }
  places.push(place);
  lengths.push(length);
}

/** Adds one feature's share to each pair that has it, on and above the diagonal. What lands below it is not used. */
function addProducts(dots: Matrix, places: Int32Array, weights: Float64Array, length: number, factor: number): void {
  // Two rows at a time read half as much.
  for (let a = 0; a < length; a += 2) {
    const next = Math.min(a + 1, length - 1);
    const first = dots[places[a] as number] as Float64Array;
    const second = dots[places[next] as number] as Float64Array;
    const firstWeight = (weights[a] as number) * factor;
    const secondWeight = next > a ? (weights[next] as number) * factor : 0;
    for (let b = a; b < length; b++) {
      const place = places[b] as number;
      const weight = weights[b] as number;
      first[place] = (first[place] as number) + firstWeight * weight;
      second[place] = (second[place] as number) + secondWeight * weight;
    }
  }
}

/** A long word does not outweigh a short one by its full length. */
function dotProducts(size: number, features: Map<string, Uses>, factorOf: (uses: number) => number): Matrix {
  const dots = Array.from({ length: size }, () => new Float64Array(size));
  const [at, weights] = [new Int32Array(size), new Float64Array(size)];
  for (const { places, lengths } of features.values()) {
    at.set(places);
    for (let i = 0; i < lengths.length; i++) weights[i] = 1 / fourthRoot(lengths[i] as number);
    addProducts(dots, at, weights, places.length, factorOf(places.length));
  }
  return mirrored(dots);
}

const piecesOf = (text: string): string[] =>
  Array.from({ length: text.length }, (_, at) => ` ${text} `.slice(at, at + 3));

/** The TF-IDF cosine of the three-letter pieces of their words. */
export function cosines(wordings: readonly Wording[]): Matrix {
  const pieces = new Map<string, Uses>();
  const byWord = new Map<Word, Uses[]>();
  const firstSeen = (word: Word): Uses[] => {
    const own = piecesOf(word.text).map((piece) => usesOf(pieces, piece));
    byWord.set(word, own);
    return own;
  };
  const add = (word: Word, place: number): void => {
    for (const uses of byWord.get(word) ?? firstSeen(word)) addUse(uses, place, word.text.length);
  };
  for (const [place, { words }] of wordings.entries()) for (const word of words) add(word, place);
  const rarity = (uses: number): number => (Math.log((1 + wordings.length) / (1 + uses)) + 1) ** 2;
  const dots = dotProducts(wordings.length, pieces, rarity);
  const lengths = dots.map((row, i) => Math.sqrt(row[i] as number) || 1);
  for (const [i, row] of dots.entries()) {
    // Rounded, so that the last bit of a logarithm never decides.
    for (let j = 0; j < row.length; j++)
      row[j] = Math.round((1e9 * (row[j] as number)) / (lengths[i] as number) / (lengths[j] as number)) / 1e9;
  }
  return dots;
}

/** How many roots they have in common. */
export function rootsInCommon(wordings: readonly Wording[]): Matrix {
  const features = new Map<string, Uses>();
  for (const [place, { roots }] of wordings.entries())
    for (const root of roots) addUse(usesOf(features, root), place, 1);
  return dotProducts(wordings.length, features, () => 1);
}
