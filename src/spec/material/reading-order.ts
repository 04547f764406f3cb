import { paragraphs, tableRow } from "./reading.ts";

/** A piece of text with its place on a slide. */
export interface Box {
  text: string;
  left: number;
  top: number;
  width: number;
  height: number;
}

const middleOf = ({ left, width }: Box): number => left + width / 2;
const isWithin = (x: number, { left, width }: Box): boolean => x >= left && x <= left + width;
const sharesColumn = (a: Box, b: Box): boolean => isWithin(middleOf(a), b) || isWithin(middleOf(b), a);
const isOneLine = ({ text }: Box): boolean => !text.includes("\n");

/** Groups the boxes that stand side by side, from the top down. */
function rowsOf(boxes: Box[]): Box[][] {
  const rows: Box[][] = [];
  for (const box of boxes.toSorted((a, b) => a.top - b.top)) {
    const row = rows.at(-1);
    const isBeside = (other: Box): boolean =>
      box.top - other.top < Math.min(box.height, other.height) / 2 && !sharesColumn(box, other);
    if (row?.every(isBeside)) row.push(box);
    else rows.push([box]);
  }
  return rows.map((row) => row.sort((a, b) => a.left - b.left));
}

const areAligned = (above: Box[], below: Box[]): boolean =>
  above.length > 1 && above.length === below.length && above.every((box, i) => sharesColumn(box, below[i] as Box));

/** Single lines side by side are a table. Longer texts are columns, and each is read to its end. */
function gridText(rows: Box[][]): string {
  const [first = []] = rows;
  if (first.length > 1 && rows.flat().every(isOneLine))
    return rows.map((row) => tableRow(row.map(({ text }) => text))).join("\n");
  return paragraphs(first.map((_, column) => rows.map((row) => row[column]?.text).join("\n")));
}

/** A file lists shapes in the order in which they were added, which need not be the order in which they are read. */
export function inReadingOrder(boxes: Box[]): string {
  const grids: Box[][][] = [];
  for (const row of rowsOf(boxes)) {
    const grid = grids.at(-1);
    if (grid && areAligned(grid.at(-1) ?? [], row)) grid.push(row);
    else grids.push([row]);
  }
  return paragraphs(grids.map(gridText));
}
