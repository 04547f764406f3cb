import { quoted } from "../text/words.ts";
import { invalidInput } from "./source.ts";

export const MAX_VARIANTS = 10;

export interface Assignment {
  name: string;
  value: string;
}

/** `NAME=VALUE`, split at the first `=` only. */
export function parseAssignment(flag: string, text: string, example: string): Assignment {
  const at = text.indexOf("=");
  if (at > 0 && at < text.length - 1) return { name: text.slice(0, at), value: text.slice(at + 1) };
  throw invalidInput(`${flag} ${quoted(text)} must have a name and a value, as in ${flag} ${example}.`);
}

const EXAMPLE = "price=3.50,4.20,5.00";
const NUMBER_FORMAT = "a point for decimals and no thousands separator";
const HOW_TO_WRITE = `with ${NUMBER_FORMAT}, as in --ladder ${EXAMPLE}`;
/** A plain number, perhaps with "k" for thousands, between words or signs that hold no other number. */
const PRICE =
  /^([^\p{N}\p{Pd}.−]{0,8})((?:0|[1-9]\d{0,14})(?:\.\d{1,15})?)([kK](?![\p{L}\p{M}]))?([^\p{N}.]\P{N}{0,20})?$/u;
/** Much of the world writes twelve hundred as 1.200. */
const THOUSANDS_OR_DECIMALS = /^[1-9]\d{0,2}\.\d{3}$/;
const DISCOUNT = /\b(off|discount)\b/i;

interface LadderPrice {
  text: string;
  value: number;
  /** All that stands around the amount, such as its currency and its period. */
  unit: string;
}

const refuse = (message: string) => invalidInput(`--ladder: ${message}`);

function parsePrice(text: string): LadderPrice {
  const [, before, digits, thousands, after = ""] = PRICE.exec(text) ?? [];
  if (!digits) throw refuse(`${quoted(text)} is not a price. Write one number, ${HOW_TO_WRITE}.`);
  if (!thousands && THOUSANDS_OR_DECIMALS.test(digits)) {
    const whole = digits.replace(".", "");
    throw refuse(`${quoted(text)} may mean ${whole} or ${Number(digits)}. Write ${whole}, or ${digits}0 for decimals.`);
  }
  if (DISCOUNT.test(text)) throw refuse(`${quoted(text)} is a discount. List the prices that would be paid.`);
  const unit = `${before}#${after}`.toLowerCase().replace(/\s|(?<=\p{L}{3})s\b/gu, "");
  return { text, value: Number(thousands ? `${digits}e3` : digits), unit };
}

/** Revenue compares the bare amounts, so they must be in one unit. Zero is the same in any. */
function refuseMixedUnits(prices: LadderPrice[]): void {
  const [first, ...rest] = prices.filter(({ value }) => value > 0);
  const other = rest.find(({ unit }) => unit !== first?.unit);
  if (!other) return;
  const pair = `${quoted(first?.text)} and ${quoted(other.text)}`;
  const advice = `Write every price with the same currency and period, ${NUMBER_FORMAT}.`;
  throw refuse(`${pair} are not in the same unit, so their amounts cannot be compared. ${advice}`);
}

/** A ladder's prices, rising. Each `text` is as it was typed, with its currency sign. */
export function parsePrices(prices: string[]): LadderPrice[] {
  const rungs = prices.map((price) => parsePrice(price.trim()));
  refuseMixedUnits(rungs);
  const steps = new Set(rungs.slice(1).map((rung, i) => Math.sign(rung.value - (rungs[i]?.value ?? 0))));
  // Insisting on an order is what catches decimal commas: 3,50,4,20 goes up and down.
  if (rungs.length > MAX_VARIANTS || steps.size !== 1 || steps.has(0))
    throw refuse(
      `${quoted(prices.join(","))} must list 2 to ${MAX_VARIANTS} different prices in order, ${HOW_TO_WRITE}.`,
    );
  return steps.has(1) ? rungs : rungs.toReversed();
}

export function parseLadder(text: string): { name: string; rungs: LadderPrice[] } {
  const { name, value } = parseAssignment("--ladder", text, EXAMPLE);
  return { name, rungs: parsePrices(value.split(",")) };
}
