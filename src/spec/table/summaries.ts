import { mean, sum, summary, variance } from "../../analysis/describe.ts";
import type { Row } from "./grid.ts";

/** How far from the end a block of totals may start. */
const CLOSING_ROWS = 8;

const TOTALS =
  "(grand |overall )?tota(l|ls|le|les|al|ux|lt)( g[eé]n[eé]rale?)?|sum|summe|gesamt(summe|ergebnis)?|insgesamt|somme|somma|suma|soma|summa|razem|итого|всего|合計|合计|総計|总计|합계";
const AVERAGES =
  "averages?|avg|mean|median|durchschnitt|mittelwert|moyenne|promedio|m[eé]dia|gemiddelde?|średnia|среднее|平均值?|평균";
const STATISTICS =
  "minimum|maximum|count|anzahl|variance|st(d|andard)?\\.? ?(dev(iation)?|err(or)?)|std|standardabweichung|[eé]cart[ -]type";
const LABEL = new RegExp(`^(${TOTALS}|${AVERAGES}|${STATISTICS})[.:]?( ?\\(.*\\))?:?$`, "iu");
/** These may be a name, an initial or a state, so they count only beside another summary or with fitting figures. */
const WEAK_LABEL = /^(min|max|n|s\.?d|se|mode|range)[.:]?$/i;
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

const figureColumns = ({ cells }: Row): number[] => [...cells.keys()].filter((i) => !Number.isNaN(numberIn(cells[i])));

const numbersAt = (rows: readonly Row[], column: number): number[] =>
  rows.map(({ cells }) => numberIn(cells[column])).filter((number) => !Number.isNaN(number));

/** Whether a cell is this value, to the digits that it shows. */
function shows(cell: string, value: number): boolean {
  const decimals = cell.split(/[.,]/)[1]?.length ?? 0;
  return Math.abs(numberIn(cell) - value) <= 0.5 * 10 ** -decimals + 1e-6;
}

const isFractionAmongWholes = (cell: string, numbers: readonly number[]): boolean =>
  !Number.isInteger(numberIn(cell)) && numbers.every(Number.isInteger);

/** How a cell matches the numbers above it. A "weak" match is one that a person's own value often gives by chance. */
type Match = "none" | "weak" | "strong";

function matchSumOrMean(cell: string, numbers: readonly number[]): Match {
  const total = sum(numbers);
  const isSum = shows(cell, total);
  const isMean = shows(cell, mean(numbers));
  // The third of the running numbers 1, 2, 3 is no sum.
  if (isSum && numbers.every((number) => Math.abs(total - number) > 1)) return "strong";
  if (isMean && isFractionAmongWholes(cell, numbers)) return "strong";
  return isSum || isMean ? "weak" : "none";
}

function matchStatistic(label: string, cell: string, numbers: readonly number[]): Match {
  if (isFractionAmongWholes(cell, numbers) && !/^m(in|ax)/i.test(label)) return "strong";
  const value = statisticOf(label, numbers);
  if (!shows(cell, value)) return "none";
  // On a scale from 1 to 5, many people hold the highest value.
  return numbers.filter((number) => number === value).length > 2 ? "weak" : "strong";
}

function statisticOf(label: string, numbers: readonly number[]): number {
  if (/^min/i.test(label)) return summary(numbers).min ?? Number.NaN;
  if (/^max/i.test(label)) return summary(numbers).max ?? Number.NaN;
  return /^n/i.test(label) ? numbers.length : Math.sqrt(variance(numbers));
}

/** A label such as "Max", with figures that bear it out. */
function isStatistic(row: Row, above: readonly Row[]): boolean {
  if (!hasLabel(WEAK_LABEL, row, above)) return false;
  const label = row.cells.find(Boolean) as string;
  const matches = figureColumns(row).map((i) => matchStatistic(label, row.cells[i] as string, numbersAt(above, i)));
  return above.length * matches.length > 4 && matches.includes("strong") && !matches.includes("none");
}

/** Sums or means with no label, or with one in any language. The fewer the rows, the more evidence it takes. */
function addsUp(row: Row, above: readonly Row[]): boolean {
  const { cells } = row;
  const figures = figureColumns(row);
  const labels = cells.filter(Boolean).length - figures.length;
  if (labels > 1 || above.length < 2) return false;
  const matches = figures.map((i) => matchSumOrMean(cells[i] as string, numbersAt(above, i)));
  const strong = matches.filter((match) => match === "strong").length;
  if (strong === 0 || matches.includes("none")) return false;
  const hasGap = cells.some((cell, i) => !cell && above.every((other) => other.cells[i]));
  const isLong = numbersAt(above, figures[0] as number).filter(Boolean).length > 3;
  const hasMoreEvidence = figures.length > 1 || labels === 0;
  if (hasGap) return isLong || hasMoreEvidence;
  return strong > 1 ? above.length > 2 : isLong && hasMoreEvidence;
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
    const isSummary = (row: Row): boolean =>
      hasLabel(LABEL, row, above) || isStatistic(row, above) || addsUp(row, above);
    const closing = rest.slice(start);
    const isWeak = (row: Row): boolean => hasLabel(WEAK_LABEL, row, above);
    const opens = isSummary(closing[0] as Row) || closing.slice(0, 2).filter(isWeak).length === 2;
    if (opens && closing.every((row) => isWeak(row) || isSummary(row))) return [...subtotals, ...closing];
  }
  return [...subtotals];
}
