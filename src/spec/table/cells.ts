/** No list of options to tick is taken to be longer. */
const HIGHEST_CODE = 30;

export function readBoolean(cell: string): boolean | undefined {
  if (/^(yes|y|true|1([.,]0+)?)$/i.test(cell)) return true;
  return /^(no|n|false|0([.,]0+)?)$/i.test(cell) ? false : undefined;
}

/** `1,234` is a fraction in one country and a thousand in another. */
export const mayBeThousands = (cell: string): boolean => /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/.test(cell);

/** `1,3` is how surveys export that the first and the third option were ticked. */
export function mayBeCodes(cell: string): boolean {
  const [, first, second] = /^([1-9]\d?),([1-9]\d?)$/.exec(cell) ?? [];
  return Number(first) < Number(second) && Number(second) <= HIGHEST_CODE;
}

/** A comma is decimal only in a file that separates its cells otherwise, and where some cell allows no other reading. */
function hasDecimalCommas(cells: readonly string[], delimiter = ","): boolean {
  // Beside a decimal comma, the point of 1.234 would separate thousands.
  if (delimiter === "," || cells.some((cell) => cell.includes("."))) return false;
  return cells.some((cell) => cell.includes(",") && !mayBeThousands(cell) && !mayBeCodes(cell));
}

/** A column's cells as card values. Whatever a number would not give back as written (007, 1.10, 1,234) stays text. */
export function typedColumn(cells: readonly string[], delimiter?: string): (string | number | boolean)[] {
  const filled = cells.filter(Boolean);
  if (filled.every((cell) => /^(yes|no|true|false)$/i.test(cell))) return cells.map((cell) => readBoolean(cell) ?? "");
  if (!filled.every((cell) => /^-?\d+([.,]\d+)?$/.test(cell))) return [...cells];
  if (filled.some((cell) => cell.includes(",")) && !hasDecimalCommas(filled, delimiter)) return [...cells];
  const dotted = cells.map((cell) => cell.replace(",", "."));
  const survives = dotted.every((cell) => !cell || String(Number(cell)) === cell);
  return survives ? dotted.map((cell) => cell && Number(cell)) : dotted;
}
