/** Stands in for a missing bound. */
const FAR = 999_999_999;
const MAX_DECIMALS = 12;

const anyDigits = (text: string): string[] => [...text].map((character) => (character === "." ? '"."' : "[0-9]"));
const filled = (text: string, digit: string): string => text.replace(/\d/g, digit);

/** A grammar for the numerals from `low` to `high`, which have the same length and the point in the same place. */
function between(low: string, high: string): string {
  if (low === high) return `"${low}"`;
  const [first, last, lowRest, highRest] = [low.charAt(0), high.charAt(0), low.slice(1), high.slice(1)];
  if (first === last) return `"${first}" ${between(lowRest, highRest)}`;
  const from = Number(first) + (lowRest === filled(lowRest, "0") ? 0 : 1);
  const to = Number(last) - (highRest === filled(highRest, "9") ? 0 : 1);
  const choices = [
    from > Number(first) && `"${first}" ${between(lowRest, filled(lowRest, "9"))}`,
    from <= to && [`[${from}-${to}]`, ...anyDigits(lowRest)].join(" "),
    to < Number(last) && `"${last}" ${between(filled(highRest, "0"), highRest)}`,
  ];
  return `(${choices.filter(Boolean).join(" | ")})`;
}

function numeral(scaled: bigint, decimals: number): string {
  const digits = String(scaled).padStart(decimals + 1, "0");
  return decimals ? `${digits.slice(0, -decimals)}.${digits.slice(-decimals)}` : digits;
}

/** One choice for each length of numeral. The bounds count units of the last decimal. */
function unsigned(low: bigint, high: bigint, decimals: number): string[] {
  if (low > high) return [];
  const lastOfLength = 10n ** BigInt(Math.max(String(low).length, decimals + 1)) - 1n;
  const top = high < lastOfLength ? high : lastOfLength;
  return [between(numeral(low, decimals), numeral(top, decimals)), ...unsigned(top + 1n, high, decimals)];
}

function signed(minimum: number, maximum: number, decimals: number): string[] {
  const scaled = (bound: number): number => (decimals ? Number((bound * 10 ** decimals).toPrecision(15)) : bound);
  const low = BigInt(Math.ceil(scaled(minimum)));
  const high = BigInt(Math.floor(scaled(maximum)));
  const negative = unsigned(high < 0n ? -high : 1n, -low, decimals).map((choice) => `"-" ${choice}`);
  return [...unsigned(low > 0n ? low : 0n, high, decimals), ...negative];
}

/** A grammar for the numbers within the bounds: with up to two decimals, or as many as it takes to get between them. */
export function numberRule(integer: boolean, minimum?: number, maximum?: number): string {
  const low = Math.max(minimum ?? Math.min(0, maximum ?? 0) - FAR, -Number.MAX_SAFE_INTEGER);
  const high = Math.min(maximum ?? Math.max(0, low) + FAR, Number.MAX_SAFE_INTEGER);
  const choices = signed(low, high, 0);
  const maxDecimals = (): number => (choices.length < 10 && high - low < 0.1 ? MAX_DECIMALS : 2);
  for (let decimals = 1; !integer && decimals <= maxDecimals(); decimals++) {
    choices.push(...signed(low, high, decimals));
  }
  // If no number fits the bounds, the validator reports it.
  return `(${choices.join(" | ") || '"0"'})`;
}
