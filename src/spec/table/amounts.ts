import { isNumber } from "../cut.ts";

// A card keeps `$1,397.50` or `15%` as it was written. Bands and filters need the number in it.

const UNIT = String.raw`[A-Z]{0,2}\p{Sc}|%`;
const AMOUNT = new RegExp(String.raw`^([-(]?)(${UNIT})?\s*(-?)(\d(?:[\d.,\s]*\d)?)\s?(${UNIT})?\)?$`, "u");
const WITH_POINT = /^(\d+|[1-9]\d{0,2}([,\s]\d{3})+)(\.\d+)?$/;
const WITH_COMMA = /^(\d+|[1-9]\d{0,2}([.\s]\d{3})+)(,\d+)?$/;

function parseAmount(text: string) {
  const [, opening, before = "", minus, digits, after = ""] = AMOUNT.exec(text) ?? [];
  return digits ? [{ text, digits, sign: opening || minus ? "-" : "", unit: before + after }] : [];
}

/** The decimal mark of a column. `€1.250` by itself does not tell, and `1,3` without a unit may be two ticks. */
function decimalMark(digits: string[], unit = ""): string | undefined {
  const [point, comma] = [WITH_POINT, WITH_COMMA].map((form) => digits.every((own) => form.test(own)));
  if (!point) return comma && unit ? "," : undefined;
  const isDoubtful = comma && digits.some((own) => /[.,]/.test(own));
  return isDoubtful && !/[$£%]/.test(unit) ? undefined : ".";
}

/** Gives each of a column's amounts as a plain number. Other values stay, and all do if the units are mixed. */
export function amountReader(values: string[]): (value: string) => string {
  const amounts = values.every(isNumber) ? [] : [...new Set(values)].flatMap(parseAmount);
  const [unit, other] = new Set(amounts.map((amount) => amount.unit).filter(Boolean));
  const mark = decimalMark(
    amounts.map(({ digits }) => digits),
    unit,
  );
  if (other || !mark) return (value) => value;
  const separators = new RegExp(`[^\\d${mark}]`, "g");
  const plain = new Map(
    amounts.map(({ text, digits, sign }) => [text, sign + digits.replace(separators, "").replace(",", ".")]),
  );
  return (value) => plain.get(value) ?? value;
}

export const plainAmounts = (values: string[]): string[] => values.map(amountReader(values));
