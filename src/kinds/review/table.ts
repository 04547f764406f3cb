import type { ExportTable } from "../../engine/export.ts";
import type { Review } from "./summarize.ts";

const COLUMNS = ["id", "status", "severity", "file", "line", "title", "detail", "fix", "raisedBy", "reason"] as const;

/** A row for each finding. */
export function findingsTable({ findings }: Review): ExportTable {
  const rows = findings.map((finding) => COLUMNS.map((name) => finding[name]));
  return { names: [...COLUMNS], rows, sheetRows: rows };
}
