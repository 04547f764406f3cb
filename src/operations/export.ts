import { randomUUID } from "node:crypto";
import fs from "node:fs/promises";
import path from "node:path";
import * as z from "zod";
import { rename } from "../disk/rename.ts";
import { renderExport } from "../engine/export.ts";
import { readRun } from "../kinds/index.ts";
import type { Context, Result } from "../runner/context.ts";
import { parseInput } from "../spec/problems.ts";
import { nextToFinish } from "../store/next-command.ts";
import { writeOutput } from "../store/outputs.ts";
import { runName } from "../store/runs.ts";

export const exportInput = z.strictObject({
  run: runName,
  format: z.enum(["csv", "jsonl"]).optional().describe("By default csv, or jsonl if `out` ends in .jsonl."),
  out: z.string().min(1).optional().describe("The file to write. By default, one in the run's folder."),
});

export interface ExportResult extends Result {
  status: "exported";
  run: string;
  format: "csv" | "jsonl";
  rows: number;
  path: string;
}

/** The file appears whole or not at all, and is never held in memory. */
async function writeChunks(file: string, chunks: Iterable<string>): Promise<void> {
  const staging = `${file}.${randomUUID()}`;
  await fs.mkdir(path.dirname(file), { recursive: true });
  try {
    await fs.writeFile(staging, chunks);
    rename(staging, file);
  } finally {
    await fs.rm(staging, { force: true });
  }
}

/** Writes one row for each job, with its card and its answer. */
export async function exportRun(input: z.input<typeof exportInput>, context: Context): Promise<ExportResult> {
  const { out, ...options } = parseInput(exportInput, input);
  const format = options.format ?? (/\.(jsonl|ndjson)$/i.test(out ?? "") ? "jsonl" : "csv");
  const run = readRun(context, options.run);
  const { id } = run.study.manifest;
  let rows = 0;
  const chunks = renderExport(run, format, () => rows++);
  const file = await writeOutput(context, out, path.join(run.folder, `export.${format}`), (to) =>
    writeChunks(to, chunks),
  );
  for (const text of run.state.warnings) context.onProgress?.({ type: "note", text });
  return { status: "exported", run: id, format, rows, path: file, next: nextToFinish(run) ?? `moot report ${id}` };
}
