/** A run of text on a page, in points from its top left corner. `y` is its baseline. */
export interface Piece {
  text: string;
  x: number;
  y: number;
  width: number;
  size: number;
}

/** Gaps, as multiples of the font's size. */
const WORD_GAP = 0.15;
const COLUMN_GAP = 1.2;
const PARAGRAPH_GAP = 1.7;
/** The room that a character is given where columns are lined up. */
const CHARACTER_POINTS = 5;
const MAX_COLUMN = 250;
/** A page with more, such as a map, has no order to find. */
const MAX_SORTED_LINES = 2000;

const gapBetween = (a: Piece, b: Piece): number =>
  Math.max(b.x - a.x - a.width, a.x - b.x - b.width) / Math.max(a.size, b.size);

function linesOf(pieces: Piece[]): Piece[][] {
  const lines: Piece[][] = [];
  for (const piece of pieces) {
    const line = lines.at(-1);
    const last = line?.at(-1);
    if (last && Math.abs(piece.y - last.y) < 0.7 * Math.max(piece.size, last.size)) line?.push(piece);
    else lines.push([piece]);
  }
  return lines;
}

const RIGHT_TO_LEFT = /[\p{Script=Hebrew}\p{Script=Arabic}]/u;
const readsLeftwards = (line: Piece[]): boolean =>
  line.filter(({ text }) => RIGHT_TO_LEFT.test(text)).length * 2 >= line.length;

/** Text that stands apart keeps its place in the line, so that the cells of a table stay under their headers. */
function lineText(unsorted: Piece[], margin: number): string {
  const line = unsorted.toSorted((a, b) => a.x - b.x);
  if (readsLeftwards(line)) line.reverse();
  const gaps = line.map((piece, i) => gapBetween(line[i - 1] ?? piece, piece));
  const hasColumns = gaps.some((gap) => gap > COLUMN_GAP);
  let text = "";
  for (const [i, piece] of line.entries()) {
    const before = line[i - 1] ?? piece;
    const gap = gaps[i] ?? 0;
    const column = Math.min(Math.round((piece.x - margin) / CHARACTER_POINTS), MAX_COLUMN);
    const isRaised = piece.size < before.size * 0.9 && piece.y < before.y - before.size * 0.2;
    if (gap > COLUMN_GAP) text = `${text}  `.padEnd(column);
    else if (i === 0 && hasColumns) text = "".padEnd(column);
    else if (gap > WORD_GAP) text += " ";
    else if (isRaised && /^\d/.test(piece.text)) text += "^";
    text += piece.text;
  }
  return text;
}

/** Lines that follow each other closely, one under the other. */
interface Block {
  lines: Piece[][];
  top: number;
  bottom: number;
  left: number;
  right: number;
  size: number;
}

const overlap = (a: Block, b: Block): boolean => a.left < b.right && b.left < a.right;

function blocksOf(lines: Piece[][]): Block[] {
  const blocks: Block[] = [];
  for (const line of lines) {
    const { y, size } = line[0] as Piece;
    const left = line.reduce((least, { x }) => Math.min(least, x), Infinity);
    const right = line.reduce((most, { x, width }) => Math.max(most, x + width), -Infinity);
    const block = { lines: [line], top: y, bottom: y, left, right, size };
    const last = blocks.at(-1);
    if (last && overlap(last, block) && y > last.bottom && y - last.bottom < PARAGRAPH_GAP * size) {
      last.lines.push(line);
      Object.assign(last, { bottom: y, left: Math.min(last.left, left), right: Math.max(last.right, right) });
    } else blocks.push(block);
  }
  return blocks;
}

function comesBefore(block: Block, other: Block): boolean {
  if (overlap(block, other)) return block.bottom + block.size / 2 < other.top;
  const isLevel = Math.abs(block.top - other.top) < block.size;
  return isLevel && block.left < other.left !== readsLeftwards(block.lines[0] ?? []);
}

/** The file's order keeps columns apart, so a block moves only if it stands above or in front of an earlier one. */
function inOrder(lines: Piece[][]): Piece[][] {
  if (lines.length > MAX_SORTED_LINES) return lines;
  const placed: Block[] = [];
  for (const block of blocksOf(lines)) {
    const next = placed.findIndex((other) => comesBefore(block, other));
    placed.splice(next < 0 ? placed.length : next, 0, block);
  }
  return placed.flatMap((block) => block.lines);
}

/** Joins pieces into lines and paragraphs. */
export function piecesText(pieces: Piece[]): string {
  const margin = pieces.reduce((least, { x }) => Math.min(least, x), Infinity);
  const lines = inOrder(linesOf(pieces));
  const texts = lines.map((line, i) => {
    const first = line[0] as Piece;
    const above = lines[i - 1]?.[0] ?? first;
    const opensParagraph = first.y < above.y || first.y - above.y > PARAGRAPH_GAP * first.size;
    return (opensParagraph ? "\n" : "") + lineText(line, margin);
  });
  return texts.join("\n");
}
