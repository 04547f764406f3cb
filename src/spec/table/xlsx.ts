import readXlsxFile from "read-excel-file/node";
import { MootError, messageOf } from "../../error.ts";
import { type Archive, unpackXml } from "../office/archive.ts";
import { MIB } from "../source.ts";
import { isFilled, refuseOversize, tidy } from "./grid.ts";
import type { Workbook } from "./workbook.ts";
import { applyFormats, columnNumber } from "./xlsx-formats.ts";

export const MAX_UNPACKED_BYTES = 128 * MIB;
/** The last row of a sheet. Empty rows down to it may be listed for their formatting. */
const LAST_ROW = 2 ** 20;
/** The opening tag of a row, or of a cell that has content. */
const ADDRESS = /<(?:\w+:)?(?:c|row)\s(?:[^<>]{0,200}?\s)?r=["']([A-Z]*)(\d+)["'][^<>]{0,400}(?<!\/)>/g;

/** The library fills in every cell up to the farthest one, so a small file can take all the memory. */
function refuseWideSpan(name: string, files: Archive): void {
  let cells = 0;
  for (const file of files.values()) {
    let rows = 0;
    let columns = 1;
    for (const [, letters = "", row] of file.toString("latin1").matchAll(ADDRESS)) {
      if (letters) columns = Math.max(columns, columnNumber(letters));
      if (letters || Number(row) > LAST_ROW) rows = Math.max(rows, Number(row));
    }
    cells += rows * columns;
    refuseOversize(name, rows, Math.ceil(cells / (rows || Infinity)));
  }
}

function cellOf(value: unknown): string {
  // A spreadsheet shows 15 digits, which hides the noise of binary fractions.
  if (typeof value === "number") return String(Number.isInteger(value) ? value : Number(value.toPrecision(15)));
  if (!(value instanceof Date)) return tidy(String(value ?? ""));
  const toTheSecond = new Date(Math.round(value.getTime() / 1000) * 1000).toISOString().slice(0, 19);
  // A time alone is stored as a time on day zero.
  return toTheSecond.replace(/^1899-12-3.T|T00:00:00$/, "").replace("T", " ");
}

/** Unpacks an .xlsx file. Dates are written as 2026-03-02, and a formula gives its saved value. */
export async function unpackWorkbook(name: string, bytes: Uint8Array): Promise<Workbook> {
  try {
    const advice = "Keep only the sheet, rows and columns that you need, or save that sheet as CSV.";
    const archive = unpackXml(name, bytes, MAX_UNPACKED_BYTES, advice);
    refuseWideSpan(name, archive);
    const sheets = (await readXlsxFile(Buffer.from(bytes))).map(({ sheet, data }) => ({
      title: sheet,
      rows: data.map((values, i) => ({ number: i + 1, cells: values.map(cellOf) })).filter(isFilled),
    }));
    applyFormats(archive, sheets);
    return { name, sheets };
  } catch (cause) {
    if (cause instanceof MootError) throw cause;
    const message = `${name} cannot be read as an Excel workbook: ${messageOf(cause)}. Save it again, as .xlsx or CSV.`;
    throw new MootError("invalid-input", message, { cause });
  }
}
