import { stringify } from "csv-stringify/sync";
import { inert } from "../text/escape.ts";

/** A list takes a line for each item. */
export function cellOf(value: unknown): string | number | undefined {
  if (value === undefined || typeof value === "number") return value;
  if (Array.isArray(value)) return value.map(cellOf).join("\n");
  return inert(typeof value === "object" ? JSON.stringify(value) : String(value));
}

/** Rows that a spreadsheet opens as they are: the BOM tells Excel of UTF-8, and text that looks like a formula stays text. */
export function renderCsv(rows: unknown[][], { bom = true } = {}): string {
  const cells = rows.map((row) => row.map(cellOf));
  return stringify(cells, { bom, record_delimiter: "windows", quoted_match: /[\n;\t]/, escape_formulas: true });
}
