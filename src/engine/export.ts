import { renderCsv } from "../render/csv.ts";
import { inert } from "../text/escape.ts";
import { ANSWER, followUpId, followUpsOf } from "./added/follow-up.ts";
import { type AnswerField, type AnswerSchema, answerTypeOf, storedName } from "./answer-schema.ts";
import { type EnumField, scaleNumbers } from "./fields/enum.ts";
import { type Job, optionOrder } from "./jobs.ts";
import { type RunView, stagedJobs } from "./procedure.ts";
import { type JobState, reasonOf, statusOf } from "./state.ts";

const ROWS_PER_CHUNK = 500;

/** `origin` is put before the name where another column has the same one. `numbers` are those of a scale's points. */
export type Column = [
  name: string,
  read: (job: Job, outcome: JobState | undefined) => unknown,
  origin?: string,
  numbers?: Map<unknown, number>,
];

function jobColumns({ study, procedure }: RunView): Column[] {
  const { variants, ladder, repeat, population } = study.manifest;
  const offers = variants.flatMap(({ offer }) => offer ?? []);
  const prices = offers.map(({ rung }) => ladder?.values[rung]);
  const columns: (Column | false | undefined)[] = [
    ["id", (job) => job.card.id],
    ["job", (job) => job.id],
    variants.length > 1 && ["variant", (job) => variants[job.variant]?.name],
    offers.length > 0 && ["version", (job) => offers[job.variant]?.version],
    offers.length > 0 && ["price", (job) => prices[job.variant]],
    repeat > 1 && ["repeat", (job) => job.repeat + 1],
    procedure.nameStage && ["round", (job) => job.round],
    population && ["row", (job) => population.rows[job.index]],
    ["status", (_, outcome) => statusOf(outcome)],
  ];
  return columns.filter((column) => Array.isArray(column));
}

const entryOf = (value: unknown, key: string): unknown => Object.getOwnPropertyDescriptor(Object(value), key)?.value;

/** Shares of several options get a column each. */
function answerColumns(name: string, field: AnswerField): Column[] {
  const options = answerTypeOf(field).jsonSchema(field).required;
  if (!options) return [[name, (_, outcome) => outcome?.answer?.[name], "answer", scaleNumbers(field as EnumField)]];
  return options.map((option) => [`${name}.${option}`, (_, outcome) => entryOf(outcome?.answer?.[name], option)]);
}

/** Jobs may ask one field with different options, so its columns are those of all of them. */
function allAnswerColumns(run: RunView): Column[] {
  const schemas = new Set<AnswerSchema>();
  for (const job of stagedJobs(run)) schemas.add(run.procedure.answerSchema(job));
  const columns = [...schemas].flatMap((schema) =>
    Object.entries(schema.fields).flatMap(([name, field]) => answerColumns(storedName(schema, name), field)),
  );
  return [...new Map(columns.map((column) => [column[0], column])).values()];
}

/** A follow-up's answer stands in the row of the job whose giver was asked. */
function followUpColumns({ state }: RunView): Column[] {
  return followUpsOf(state).flatMap((followUp) => {
    const prefixed = (name: string): string =>
      `follow-up-${followUp.number}${name.replace(ANSWER, "").replace(/^\w/, ".$&")}`;
    const columns = Object.entries(followUp.schema.fields).flatMap(([name, field]) => answerColumns(name, field));
    return columns.map(([name, read, , numbers]): Column => {
      return [prefixed(name), (job) => read(job, state.jobs.get(followUpId(job.id, followUp))), undefined, numbers];
    });
  });
}

function columnsOf(run: RunView, more: Column[]): Column[] {
  const { study, state } = run;
  const cardFields = new Set<string>();
  for (const card of study.cards) for (const field of Object.keys(card)) if (field !== "id") cardFields.add(field);
  const columns: Column[] = [
    ...jobColumns(run),
    ...[...cardFields].map((field): Column => [field, ({ card }) => card[field], "card"]),
    ...allAnswerColumns(run),
    ...followUpColumns(run),
    ...more,
    ...Object.keys(study.manifest.optionOrder).map(
      (field): Column => [`${field}_order`, ({ index }) => optionOrder(study.manifest, field, index)],
    ),
    ["backend", (_, outcome) => outcome?.by?.backend],
    ["model", (_, outcome) => outcome?.by?.model],
    ["problem", (_, outcome) => (outcome?.answer ? undefined : reasonOf(outcome, state))],
  ];
  const names = columns.map(([name]) => name);
  const isShared = (name: string): boolean => names.indexOf(name) !== names.lastIndexOf(name);
  return columns.map(([name, read, origin, numbers]) => [
    origin && isShared(name) ? `${origin}.${name}` : name,
    read,
    origin,
    numbers,
  ]);
}

/** A row for each job, with a value under each name. */
export interface ExportTable {
  names: string[];
  rows: Iterable<unknown[]>;
  /** The same rows for a workbook, where the points of a scale of numbers are numbers. Read one or the other. */
  sheetRows: Iterable<unknown[]>;
}

export function exportTable(run: RunView, onRow: () => void, more: Column[] = []): ExportTable {
  const columns = columnsOf(run, more);
  function* rows(): Generator<unknown[]> {
    for (const job of stagedJobs(run)) {
      const outcome = run.state.jobs.get(job.id);
      onRow();
      yield columns.map(([, read]) => read(job, outcome));
    }
  }
  const numbers = columns.map((column) => column[3]);
  function* sheetRows(): Generator<unknown[]> {
    for (const row of rows()) yield row.map((value, i) => numbers[i]?.get(value) ?? value);
  }
  return { names: columns.map(([name]) => name), rows: rows(), sheetRows: sheetRows() };
}

/** The table in chunks of text, so that no run is too large to export. */
export function* renderExport(table: ExportTable, format: "csv" | "jsonl"): Generator<string> {
  const { names } = table;
  // What `inert` escapes, it escapes as JSON does, so each value reads back unchanged.
  const line = (row: unknown[]): string =>
    `${inert(JSON.stringify(Object.fromEntries(names.map((name, i) => [name, row[i] ?? null]))))}\n`;
  const render = (rows: unknown[][]): string =>
    format === "csv" ? renderCsv(rows, { bom: false }) : rows.map(line).join("");
  if (format === "csv") yield renderCsv([names]);
  const rows: unknown[][] = [];
  for (const row of table.rows) {
    rows.push(row);
    if (rows.length === ROWS_PER_CHUNK) yield render(rows.splice(0));
  }
  yield render(rows);
}
