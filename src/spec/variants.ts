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

export interface PriceList {
  name: string;
  /** Rising. `text` is the price as typed, currency sign and all. */
  rungs: { text: string; value: number }[];
}

const EXAMPLE = "price=3.50,4.20,5.00";
/** A plain number, perhaps with "k" for thousands, between words or signs that hold no other number. */
const PRICE =
  /^([^\p{N}\p{Pd}.−]{0,8})((?:0|[1-9]\d{0,14})(?:\.\d{1,15})?)(k(?![\p{L}\p{M}]))?([^\p{N}.]\P{N}{0,20})?$/iu;
/** Much of the world writes twelve hundred as 1.200. */
const THOUSANDS_OR_DECIMALS = /^[1-9]\d{0,2}\.\d{3}$/;
const DISCOUNT = /\b(off|discount)\b/i;

interface Price {
  text: string;
  value: number;
  /** All that stands around the amount, such as its currency and its period. */
  unit: string;
}

const refuse = (message: string): MootError => new MootError("invalid-input", `--ladder: ${message}`);

function parsePrice(text: string): Price {
  const [, before, digits, thousands, after = ""] = PRICE.exec(text) ?? [];
  if (!digits) {
    throw refuse(
      `${quoted(text)} is not a price. Write one number, with a point for decimals and no thousands separator, as in --ladder ${EXAMPLE}.`,
    );
  }
  if (!thousands && THOUSANDS_OR_DECIMALS.test(digits)) {
    const whole = digits.replace(".", "");
    throw refuse(`${quoted(text)} may mean ${whole} or ${Number(digits)}. Write ${whole}, or ${digits}0 for decimals.`);
  }
  if (DISCOUNT.test(text)) throw refuse(`${quoted(text)} is a discount. List the prices that would be paid.`);
  const unit = `${before}#${after}`.toLowerCase().replace(/\s|(?<=\p{L}{3})s\b/gu, "");
  return { text, value: Number(thousands ? `${digits}e3` : digits), unit };
}

/** Revenue compares the bare amounts, so they must be in one unit. Zero is the same in any. */
function refuseMixedUnits(prices: Price[]): void {
  const [first, ...rest] = prices.filter(({ value }) => value > 0);
  const other = rest.find(({ unit }) => unit !== first?.unit);
  if (!other) return;
  throw refuse(
    `${quoted(first?.text)} and ${quoted(other.text)} are not in the same unit, so their amounts cannot be compared. ` +
      "Write every price with the same currency and period, a point for decimals and no thousands separator.",
  );
}

export function parseLadder(text: string): PriceList {
  const { name, value } = parseAssignment("--ladder", text, EXAMPLE);
  const prices = value.split(",").map((part) => parsePrice(part.trim()));
  refuseMixedUnits(prices);
  const rungs = prices.map(({ text, value }) => ({ text, value }));
  const steps = new Set(rungs.slice(1).map((rung, i) => Math.sign(rung.value - (rungs[i]?.value ?? 0))));
  // Insisting on an order is what catches decimal commas: 3,50,4,20 goes up and down.
  if (rungs.length > MAX_VARIANTS || steps.size !== 1 || steps.has(0)) {
    throw refuse(
      `${quoted(value)} must list 2 to ${MAX_VARIANTS} different prices in order, with a point for decimals and no thousands separator, as in --ladder ${EXAMPLE}.`,
    );
  }
  return { name, rungs: steps.has(1) ? rungs : rungs.toReversed() };
}
