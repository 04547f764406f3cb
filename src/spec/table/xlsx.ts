import { Unzip, UnzipInflate } from "fflate";
import readXlsxFile from "read-excel-file/node";
import { MootError, messageOf } from "../../error.ts";
import { invalidInput, MIB } from "../source.ts";
import { isFilled, refuseOversize, tidy } from "./grid.ts";
import type { Workbook } from "./workbook.ts";

const MAX_UNPACKED_BYTES = 128 * MIB;
/** The last row of a sheet. Empty rows down to it may be listed for their formatting. */
const LAST_ROW = 2 ** 20;
/** A piece unpacks to at most a thousand times its size, so the limit is never exceeded by much. */
const PIECE_BYTES = 16 * 1024;
/** The opening tag of a row, or of a cell that has content. */
const ADDRESS = /<(?:\w+:)?(?:c|row)\s(?:[^<>]{0,200}?\s)?r=["']([A-Z]*)(\d+)["'][^<>]{0,400}(?<!\/)>/g;

/** The XML files of an archive, each in pieces. Both the declared and the real size are held to the limit. */
function unpackXml(name: string, bytes: Uint8Array): Uint8Array[][] {
  const files: Uint8Array[][] = [];
  const size = { declared: 0, unpacked: 0 };
  const archive = new Unzip((file) => {
    if (!/\.xml(\.rels)?$/.test(file.name)) return;
    const pieces: Uint8Array[] = [];
    files.push(pieces);
    size.declared += file.originalSize ?? 0;
    file.ondata = (error, piece) => {
      if (error) throw error;
      size.unpacked += piece.length;
      pieces.push(piece);
    };
    file.start();
  });
  archive.register(UnzipInflate);
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
    archive.push(bytes.subarray(at, at + PIECE_BYTES), at + PIECE_BYTES >= bytes.length);
    if (Math.max(size.declared, size.unpacked) <= MAX_UNPACKED_BYTES) continue;
    const advice = "Keep only the sheet, rows and columns that you need, or save that sheet as CSV.";
    throw invalidInput(`${name} unpacks to more than ${MAX_UNPACKED_BYTES / MIB} MiB. ${advice}`);
  }
  return files;
}

const columnNumber = (letters: string): number =>
  [...letters].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);

/** The library fills in every cell up to the farthest one, so a small file can take all the memory. */
function refuseWideSpan(name: string, files: Uint8Array[][]): void {
  let cells = 0;
  for (const pieces of files) {
    let [rows, columns] = [0, 1];
    for (const [, letters = "", row] of Buffer.concat(pieces).toString("latin1").matchAll(ADDRESS)) {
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
    refuseWideSpan(name, unpackXml(name, bytes));
    const sheets = (await readXlsxFile(Buffer.from(bytes))).map(({ sheet, data }) => ({
      title: sheet,
      rows: data.map((values, i) => ({ number: i + 1, cells: values.map(cellOf) })).filter(isFilled),
    }));
    return { name, sheets };
  } catch (cause) {
    if (cause instanceof MootError) throw cause;
    const message = `${name} cannot be read as an Excel workbook: ${messageOf(cause)}. Save it again, as .xlsx or CSV.`;
    throw new MootError("invalid-input", message, { cause });
  }
}
