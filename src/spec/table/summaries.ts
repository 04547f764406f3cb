import type { Row } from "./grid.ts";

/** How far from the end a block of totals may start. */
const CLOSING_ROWS = 8;

const TOTALS =
  "(grand |overall )?tota(l|ls|le|les|al|ux|lt)( g[eé]n[eé]rale?)?|sum|summe|gesamt(summe|ergebnis)?|insgesamt|somme|somma|suma|soma|summa|razem|итого|всего|合計|合计|総計|总计|합계";
const AVERAGES =
  "averages?|avg|mean|median|durchschnitt|mittelwert|moyenne|promedio|m[eé]dia|gemiddelde?|średnia|среднее|平均值?|평균";
const LABEL = new RegExp(`^(${TOTALS}|${AVERAGES})[.:]?( ?\\(.*\\))?:?$`, "iu");
/** These may be a person's name, so they count only beside another summary. */
const WEAK_LABEL = /^(min(imum)?|max(imum)?|count|n|sd|std\.? ?dev\.?)[.:]?$/i;
const SUBTOTAL = /^(sub-?total|sous-total|zwischensumme):?$/i;
/** A number, perhaps with a currency, or the error that a spreadsheet gives for the average of a text. */
const FIGURE = /^(\P{L}+|#[A-Z/0!?]+|[A-Z]{3} ?[\d.,]+|[\d., ]+[A-Z]{3})$/u;

const numberIn = (cell = ""): number => (/^-?\d+([.,]\d+)?$/.test(cell) ? Number(cell.replace(",", ".")) : Number.NaN);

/** A word such as "Average", then figures alone. A word that the column holds elsewhere is one of its values. */
function hasLabel(pattern: RegExp, { cells }: Row, above: readonly Row[]): boolean {
  const [label = "", ...figures] = cells.filter(Boolean);
  if (!pattern.test(label) || figures.length === 0 || !figures.every((cell) => FIGURE.test(cell))) return false;
  const column = cells.indexOf(label);
  return !above.some((row) => row.cells[column] === label);
}

/** Whether a cell is the sum or the mean of those above, to the digits that it shows. */
function arithmeticOf(cell: string, column: readonly string[]): { fits: boolean; unlikeAValue: boolean } {
  const numbers = column.map(numberIn).filter((number) => !Number.isNaN(number));
  const sum = numbers.reduce((total, number) => total + number, 0);
  const decimals = cell.split(/[.,]/)[1]?.length ?? 0;
  const shows = (value: number): boolean => Math.abs(numberIn(cell) - value) <= 0.5 * 10 ** -decimals + 1e-6;
  const isSum = shows(sum);
  const isMean = shows(sum / numbers.length);
  // The third of the running numbers 1, 2, 3 is no sum.
  const isLargeSum = isSum && numbers.every((number) => Math.abs(sum - number) > 1);
  const isFractionalMean = isMean && !Number.isInteger(numberIn(cell)) && numbers.every(Number.isInteger);
  return { fits: isSum || isMean, unlikeAValue: isLargeSum || isFractionalMean };
}

/** Sums or means with no label, or with one in any language. One figure can fit by chance, so it needs a second sign. */
function addsUp({ cells }: Row, above: readonly Row[]): boolean {
  const figures = [...cells.keys()].filter((i) => !Number.isNaN(numberIn(cells[i])));
  const labels = cells.filter(Boolean).length - figures.length;
  if (labels > 1 || above.length < 2) return false;
  const columnAt = (i: number): string[] => above.map((row) => row.cells[i] ?? "");
  let signs = 0;
  for (const i of figures) {
    const { fits, unlikeAValue } = arithmeticOf(cells[i] as string, columnAt(i));
    if (!fits) return false;
    if (unlikeAValue) signs += 1;
  }
  if (signs !== 1) return signs > 1;
  const hasGap = cells.some((cell, i) => !cell && columnAt(i).every(Boolean));
  const hasLongColumn = columnAt(figures[0] as number).filter(numberIn).length > 3;
  return figures.length > 1 || [hasGap, hasLongColumn, labels === 0].filter(Boolean).length > 1;
}

function isFootnote({ cells }: Row): boolean {
  const filled = cells.filter(Boolean);
  return filled.length === 1 && !FIGURE.test(filled[0] as string);
}

/** The totals and averages that close a table, and any subtotals inside it. */
export function summaryRows(rows: readonly Row[]): Row[] {
  const subtotals = new Set(rows.filter((row) => hasLabel(SUBTOTAL, row, [])));
  const end = rows.findLastIndex((row) => !isFootnote(row)) + 1;
  const rest = rows.slice(0, end).filter((row) => !subtotals.has(row));
  for (let start = Math.max(1, rest.length - CLOSING_ROWS); start < rest.length; start++) {
    const above = rest.slice(0, start);
    const isSummary = (row: Row): boolean => hasLabel(LABEL, row, above) || addsUp(row, above);
    const closing = rest.slice(start);
    const isWeak = (row: Row): boolean => hasLabel(WEAK_LABEL, row, above);
    const opens = isSummary(closing[0] as Row) || closing.slice(0, 2).filter(isWeak).length === 2;
    if (opens && closing.every((row) => isWeak(row) || isSummary(row))) return [...subtotals, ...closing];
  }
  return [...subtotals];
}
