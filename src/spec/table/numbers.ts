import { quoted } from "../../text/words.ts";
import { mayBeThousands } from "./cells.ts";

const NUMBER = /^[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?$/i;

/** Gives a cell's value, or else what is wrong with it. */
export type CellReader = (cell: string) => number | string;

/** A mark is decimal where some cell, such as 4,5, shows it. Failing that, a point is, if commas separate the cells. */
function decimalMarks(cells: readonly string[], delimiter: string): string[] {
  const clear = cells.filter((cell) => NUMBER.test(cell) && !mayBeThousands(cell));
  const shown = [".", ","].filter((mark) => clear.some((cell) => cell.includes(mark)));
  return shown.length === 0 && delimiter === "," ? ["."] : shown;
}

/** Reads the numbers of one column. `1,250` is refused unless the column or `fits` rules out a thousand. */
export function numberReader(cells: readonly string[], delimiter = ",", fits = (_: number) => true): CellReader {
  const marks = decimalMarks(cells, delimiter);
  return (cell) => {
    const value = Number(cell.replace(",", "."));
    if (!NUMBER.test(cell) || !Number.isFinite(value))
      return `must be a plain number, such as 1234.5, not ${quoted(cell)}.`;
    const whole = Number(cell.replace(/[.,]/, ""));
    const isAmbiguous = mayBeThousands(cell) && fits(whole) && !marks.some((mark) => cell.includes(mark));
    return isAmbiguous ? `is ${cell}, which may mean ${whole} or ${value}. Write ${whole}, or ${cell}0.` : value;
  };
}
