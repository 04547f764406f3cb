import { MootError } from "../error.ts";
import { quoted } from "../text/words.ts";

export const MAX_VARIANTS = 10;

export interface Assignment {
  name: string;
  value: string;
}

/** `NAME=VALUE`, split at the first `=` only. */
export function parseAssignment(flag: string, text: string, example: string): Assignment {
  const at = text.indexOf("=");
  if (at > 0 && at < text.length - 1) return { name: text.slice(0, at), value: text.slice(at + 1) };
  throw new MootError(
    "invalid-input",
    `${flag} ${quoted(text)} must have a name and a value, as in ${flag} ${example}.`,
  );
}

export interface Ladder {
  name: string;
  /** Rising. `text` is the price as typed, currency sign and all. */
  rungs: { text: string; value: number }[];
}

const PRICE = /^[^\d.-]{0,8}((?:0|[1-9]\d*)(?:\.\d+)?)(?:[^\d.][^\d]{0,20})?$/;

export function parseLadder(text: string): Ladder {
  const example = "price=3.50,4.20,5.00";
  const { name, value } = parseAssignment("--ladder", text, example);
  const rungs = value.split(",").map((part) => ({ text: part.trim(), value: Number(PRICE.exec(part.trim())?.[1]) }));
  const steps = new Set(rungs.slice(1).map((rung, i) => Math.sign(rung.value - (rungs[i]?.value ?? 0))));
  // Insisting on an order is what catches decimal commas: 3,50,4,20 goes up and down.
  if (rungs.length > MAX_VARIANTS || steps.size !== 1 || !(steps.has(1) || steps.has(-1))) {
    throw new MootError(
      "invalid-input",
      `--ladder ${quoted(value)} must list 2 to ${MAX_VARIANTS} different prices in order, with a point for decimals and no thousands separator, as in --ladder ${example}.`,
    );
  }
  return { name, rungs: steps.has(1) ? rungs : rungs.toReversed() };
}
