import path from "node:path";
import * as z from "zod";
import { followUpsOf } from "../engine/added/follow-up.ts";
import { type ExportTable, exportTable, renderExport } from "../engine/export.ts";
import { kindOf, readRun } from "../kinds/index.ts";
import type { Poll } from "../kinds/poll/definition.ts";
import type { Result } from "../runner/context.ts";
import { option, someText } from "../spec/option.ts";
import { invalidInput } from "../spec/source.ts";
import { prettyJson, writeAtomic } from "../store/files.ts";
import { nextToFinish } from "../store/next-command.ts";
import type { Run } from "../store/open-run.ts";
import { writeOutput } from "../store/outputs.ts";
import { runName } from "../store/runs.ts";
import { count, withArticle } from "../text/words.ts";
import { operation } from "./operation.ts";

export const exportFormat = z.enum(["csv", "jsonl", "xlsx", "sarif"]);
type Format = z.infer<typeof exportFormat>;
type Chunks = Iterable<string | Buffer>;

export interface ExportResult extends Result {
  status: "exported";
  run: string;
  format: Format;
  rows: number;
  path: string;
}

function formatFor(out = ""): Format {
  if (/\.xlsx$/i.test(out)) return "xlsx";
  if (/\.sarif(\.json)?$/i.test(out)) return "sarif";
  return /\.(jsonl|ndjson)$/i.test(out) ? "jsonl" : "csv";
}

/** For each column that answers a survey's question or a follow-up: its name, the wording, and its option. */
function questionRows({ study, state }: Run, names: string[]): string[][] {
  const followUps = followUpsOf(state).map(({ number, ask }) => ({ id: `follow-up-${number}`, ask }));
  const asked = [...((study as Poll).definition.questions ?? []), ...followUps];
  return asked.flatMap(({ id, ask }) =>
    names.flatMap((name) => {
      const isWhole = name === id || name === `answer.${id}`;
      return isWhole || name.startsWith(`${id}.`) ? [[name, ask, isWhole ? "" : name.slice(id.length + 1)]] : [];
    }),
  );
}

async function chunksOf(run: Run, table: ExportTable, format: Exclude<Format, "sarif">): Promise<Chunks> {
  if (format !== "xlsx") return renderExport(table, format);
  return [
    await (await import("../render/xlsx.ts")).renderXlsx(table.names, table.sheetRows, questionRows(run, table.names)),
  ];
}

/** The rows are counted as they are written. */
export async function exportContent(run: Run, format: Format): Promise<{ chunks: Chunks; rows(): number }> {
  const { study, state } = run;
  const { summarize, columns, table, sarif } = await kindOf(study.manifest).results();
  if (format === "sarif") {
    const { id, kind } = study.manifest;
    if (!sarif) throw invalidInput(`SARIF is for a review, and ${id} is ${withArticle(kind)}. Use csv, jsonl or xlsx.`);
    const { document, results } = sarif(summarize(study, state));
    return { chunks: [prettyJson(document)], rows: () => results };
  }
  const own = table?.(summarize(study, state), study, state);
  let rows = own ? [...own.rows].length : 0;
  const chunks = await chunksOf(run, own ?? exportTable(run, () => rows++, columns?.(study, state)), format);
  return { chunks, rows: () => rows };
}

export const exportRun = operation({
  summary: "write the answers or findings as CSV, XLSX, JSON Lines or SARIF",
  example: "export latest --out answers.csv",
  section: "read",
  tool: "moot_result",
  isRepeatable: true,
  input: z.strictObject({
    run: runName,
    format: option(
      exportFormat,
      "<format>",
      "csv, jsonl, xlsx or, for a review, sarif (default: csv, or as --out ends)",
    ),
    out: option(someText, "<file>", "write this file, in place of one in the run's folder that a terminal prints"),
  }),
  async run({ out, ...options }, context): Promise<ExportResult> {
    const format = options.format ?? formatFor(out);
    const run = readRun(context, options.run);
    const { id } = run.study.manifest;
    const { chunks, rows } = await exportContent(run, format);
    const usual = path.join(run.folder, `export.${format}`);
    const file = await writeOutput(context, out, usual, (to) => writeAtomic(to, chunks));
    for (const text of run.state.warnings) context.onProgress?.({ type: "note", text });
    const next = nextToFinish(run) ?? `moot report ${id}`;
    return { status: "exported", run: id, format, rows: rows(), path: file, next };
  },
  view: ({ rows, path }) => `${count(rows, "row")} written to ${path}`,
});
