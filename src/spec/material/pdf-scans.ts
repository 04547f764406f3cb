import { getResolvedPDFJS } from "unpdf";
import type { Piece } from "./pdf-layout.ts";
import type { PdfPage } from "./pdf-page.ts";

/** As a share of the page. A smaller picture is taken for a logo. */
const SCAN_AREA = 0.25;
/** More shapes than rules and a background need, as when letters are saved as outlines. */
const DRAWING_SHAPES = 40;
const MARGIN = 0.08;
const STAMP_POINTS = 14;

/** A scan may still have a page number, a date or the scanner's name in its margin. */
export function hasBodyText(page: PdfPage, pieces: Piece[]): boolean {
  const { height } = page.getViewport({ scale: 1 });
  const isStamp = ({ y, size }: Piece): boolean =>
    size <= STAMP_POINTS && (y < height * MARGIN || y > height * (1 - MARGIN));
  return !pieces.every(isStamp);
}

/** Whether pictures or drawings fill the page. This decodes them, which is slow. */
export async function isPictured(page: PdfPage): Promise<boolean> {
  const { OPS } = await getResolvedPDFJS();
  const pictures = [OPS.paintImageXObject, OPS.paintInlineImageXObject, OPS.paintImageMaskXObject];
  const { fnArray, argsArray } = await page.getOperatorList();
  // A picture is painted on a square of side 1, so its area is what the transforms make of that square.
  const saved: number[] = [];
  let scale = 1;
  let area = 0;
  const transform = (matrix: number[] | null): void => {
    const [a = 1, b = 0, c = 0, d = 1] = matrix ?? [];
    scale *= Math.abs(a * d - b * c);
  };
  for (const [i, operator] of fnArray.entries()) {
    if (operator === OPS.save || operator === OPS.paintFormXObjectBegin) saved.push(scale);
    if (operator === OPS.restore || operator === OPS.paintFormXObjectEnd) scale = saved.pop() ?? 1;
    if (operator === OPS.transform) transform(argsArray[i]);
    if (operator === OPS.paintFormXObjectBegin) transform(argsArray[i][0]);
    if (pictures.includes(operator)) area += scale;
  }
  const { width, height } = page.getViewport({ scale: 1 });
  const shapes = fnArray.filter((operator) => operator === OPS.constructPath).length;
  return area > SCAN_AREA * width * height || shapes > DRAWING_SHAPES;
}
