import { frequencies } from "./describe.ts";

/** Only the first so many are weighed, so that a large run takes no longer. */
const WEIGHED = 60;
/** A text this much like one that is chosen would say nothing new. */
const NEAR_COPY = 0.6;

type Vector = Map<string, number>;

/** The three-letter pieces of a text, which need no knowledge of its language. */
function vectorOf(text: string): Vector {
  const opening = text.slice(0, 400).toLowerCase();
  const plain = ` ${opening.replace(/[^\p{L}\p{N}]+/gu, " ").trim()} `;
  const pieces = new Set(Array.from({ length: plain.length - 2 }, (_, at) => plain.slice(at, at + 3)));
  return new Map([...pieces].map((piece) => [piece, 1 / Math.sqrt(pieces.size)]));
}

function dot(a: Vector, b: Vector): number {
  let total = 0;
  a.forEach((weight, piece) => {
    total += weight * (b.get(piece) ?? 0);
  });
  return total;
}

/** The places of the texts that are most like the rest and like the `title`, with no two alike. The most typical is first. */
export function typical(texts: readonly string[], most: number, title = ""): number[] {
  const counts = frequencies(texts.slice(0, WEIGHED));
  const vectors = new Map([...counts.keys()].map((text) => [text, vectorOf(text)]));
  const centre = vectorOf(title);
  for (const [text, vector] of vectors) {
    const share = (counts.get(text) as number) / Math.min(texts.length, WEIGHED);
    vector.forEach((weight, piece) => {
      centre.set(piece, (centre.get(piece) ?? 0) + 2 * share * weight);
    });
  }
  // Rounded, so that the last bit of a sum never decides.
  const scored = [...vectors].map(([text, vector]) => ({ text, vector, score: Math.round(1e9 * dot(vector, centre)) }));
  const chosen: typeof scored = [];
  for (const next of scored.sort((a, b) => b.score - a.score))
    if (chosen.length < most && chosen.every(({ vector }) => dot(vector, next.vector) < NEAR_COPY)) chosen.push(next);
  return chosen.map(({ text }) => texts.indexOf(text));
}
