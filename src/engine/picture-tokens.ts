import type { Picture } from "../spec/picture.ts";

// What each vendor's guide to vision says a picture costs. OpenAI's figures are for the detail "high", which Moot asks for.

type Formula = (long: number, short: number) => number;

/** Square patches, after the picture is scaled down to fit a longest side and a number of patches. */
function patches(size: number, maxSide: number, maxPatches: number, tokensEach = 1): Formula {
  return (long, short) => {
    for (let side = Math.min(long, maxSide); ; side--) {
      const across = Math.max(1, Math.round((short * side) / long));
      const count = Math.ceil(side / size) * Math.ceil(across / size);
      if (count <= maxPatches) return Math.ceil(count * tokensEach);
    }
  };
}

/** Tiles of 512 pixels, after the picture is scaled down to fit 2,048 by 768. */
function tiles(base: number, tokensEach: number): Formula {
  return (long, short) => {
    const scale = Math.min(1, 2048 / long, 768 / short);
    const along = (side: number): number => Math.ceil(Math.round(side * scale) / 512);
    return base + tokensEach * along(long) * along(short);
  };
}

function geminiTiles(long: number, short: number): number {
  if (long <= 384) return 258;
  const side = Math.max(1, Math.floor(short / 1.5));
  return 258 * Math.ceil(long / side) * Math.ceil(short / side);
}

/** By the model's name. The first match decides. */
const FORMULAS: [RegExp, Formula][] = [
  [/claude-(3|(haiku|sonnet)-4|opus-4(?![.-][7-9]\b))/, patches(28, 1568, 1568)],
  [/claude|^(haiku|sonnet|opus|fable)\b/, patches(28, 2576, 4784)],
  [/gemini-[12]/, geminiTiles],
  [/gemini/, () => 1120],
  [/gpt-4o-mini/, tiles(2833, 5667)],
  [/gpt-4\.1-mini/, patches(32, 2048, 6144, 1.62)],
  [/gpt-5-mini/, patches(32, 2048, 1536, 1.62)],
  [/gpt-(4\.1|5)-nano/, patches(32, 2048, 1536, 2.46)],
  [/\bo4-mini/, patches(32, 2048, 1536, 1.72)],
  [/\bo[13]\b/, tiles(75, 150)],
  [/gpt-4/, tiles(85, 170)],
  [/gpt-5\.[23]/, patches(32, 2048, 6144, 1.2)],
  [/gpt-5\.[4-9]/, patches(32, 2048, 2500, 1.2)],
  [/gpt-5/, tiles(70, 140)],
  [/gpt-[6-9]/, patches(32, Infinity, 2500, 1.2)],
];

/** Open models range from a fixed few tokens to one for each small patch. */
const UNKNOWN: [low: Formula, high: Formula] = [
  patches(32, Infinity, 64),
  (long, short) => Math.max(1120, patches(28, Infinity, 16_384)(long, short)),
];

/** The least and the most input tokens that pictures take. They are the same where the model's formula is known. */
export function pictureTokens(pictures: readonly Picture[] = [], model = ""): [low: number, high: number] {
  if (pictures.length === 0) return [0, 0];
  const known = FORMULAS.find(([pattern]) => pattern.test(model))?.[1];
  const total = (formula: Formula): number =>
    pictures.reduce((sum, { width, height }) => sum + formula(Math.max(width, height), Math.min(width, height)), 0);
  return [total(known ?? UNKNOWN[0]), total(known ?? UNKNOWN[1])];
}
