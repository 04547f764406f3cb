import { renderCsv } from "../render/csv.ts";
import { inert } from "../text/escape.ts";
import { ANSWER, followUpId, followUpsOf } from "./added/follow-up.ts";
import { type AnswerField, type AnswerSchema, answerTypeOf, storedName } from "./answer-schema.ts";
import { type EnumField, scaleNumbers } from "./fields/enum.ts";
import { type Job, optionOrder } from "./jobs.ts";
import { type RunView, stagedJobs } from "./procedure.ts";
import { type JobState, reasonOf, statusOf } from "./state.ts";

const ROWS_PER_CHUNK = 500;

export interface Column {
  name: string;
  read(job: Job, outcome: JobState | undefined): unknown;
  /** Put before the name where another column has the same one. */
  origin?: string;
  /** Those of a scale's points. */
  numbers?: Map<unknown, number>;
}

const column = (name: string, read: Column["read"], origin?: string): Column => ({ name, read, origin });

function jobColumns({ study, procedure }: RunView): Column[] {
  const { variants, ladder, repeat, population } = study.manifest;
  const offers = variants.flatMap(({ offer }) => offer ?? []);
  const prices = offers.map(({ rung }) => ladder?.values[rung]);
  const columns: (Column | false | undefined)[] = [
    column("id", (job) => job.card.id),
    column("job", (job) => job.id),
    variants.length > 1 && column("variant", (job) => variants[job.variant]?.name),
    offers.length > 0 && column("version", (job) => offers[job.variant]?.version),
    offers.length > 0 && column("price", (job) => prices[job.variant]),
    repeat > 1 && column("repeat", (job) => job.repeat + 1),
    procedure.nameStage && column("round", (job) => job.round),
    population && column("row", (job) => population.rows[job.index]),
    column("status", (_, outcome) => statusOf(outcome)),
  ];
  return columns.filter((own) => typeof own === "object");
}

const entryOf = (value: unknown, key: string): unknown => Object.getOwnPropertyDescriptor(Object(value), key)?.value;

/** Shares of several options get a column each. */
function answerColumns(name: string, field: AnswerField): Column[] {
  const options = answerTypeOf(field).jsonSchema(field).required;
  const whole = column(name, (_, outcome) => outcome?.answer?.[name], "answer");
  if (!options) return [{ ...whole, numbers: scaleNumbers(field as EnumField) }];
  return options.map((option) =>
    column(`${name}.${option}`, (job, outcome) => entryOf(whole.read(job, outcome), option)),
  );
}

/** Jobs may ask one field with different options, so its columns are those of all of them. */
function allAnswerColumns(run: RunView): Column[] {
  const schemas = new Set<AnswerSchema>();
  for (const job of stagedJobs(run)) schemas.add(run.procedure.answerSchema(job));
  const columns = [...schemas].flatMap((schema) =>
    Object.entries(schema.fields).flatMap(([name, field]) => answerColumns(storedName(schema, name), field)),
  );
  return [...new Map(columns.map((own) => [own.name, own])).values()];
}

/** A follow-up's answer stands in the row of the job whose giver was asked. */
function followUpColumns({ state }: RunView): Column[] {
  return followUpsOf(state).flatMap((followUp) => {
    const prefixed = (name: string): string =>
      `follow-up-${followUp.number}${name.replace(ANSWER, "").replace(/^\w/, ".$&")}`;
    const columns = Object.entries(followUp.schema.fields).flatMap(([name, field]) => answerColumns(name, field));
    const replyTo = (job: Job): JobState | undefined => state.jobs.get(followUpId(job.id, followUp));
    return columns.map(({ name, read, numbers }) => ({
      ...column(prefixed(name), (job) => read(job, replyTo(job))),
      numbers,
    }));
  });
}

function columnsOf(run: RunView, more: Column[]): Column[] {
  const { study, state } = run;
  const cardFields = new Set<string>();
  for (const card of study.cards) for (const field of Object.keys(card)) if (field !== "id") cardFields.add(field);
  const orderColumn = (field: string): Column =>
    column(`${field}_order`, ({ index }) => optionOrder(study.manifest, field, index));
  const columns = [
    ...jobColumns(run),
    ...[...cardFields].map((field) => column(field, ({ card }) => card[field], "card")),
    ...allAnswerColumns(run),
    ...followUpColumns(run),
    ...more,
    ...Object.keys(study.manifest.optionOrder).map(orderColumn),
    column("backend", (_, outcome) => outcome?.by?.backend),
    column("model", (_, outcome) => outcome?.by?.model),
    column("problem", (_, outcome) => (outcome?.answer ? undefined : reasonOf(outcome, state))),
  ];
  const names = columns.map(({ name }) => name);
  const isShared = (name: string): boolean => names.indexOf(name) !== names.lastIndexOf(name);
  return columns.map((own) => (own.origin && isShared(own.name) ? { ...own, name: `${own.origin}.${own.name}` } : own));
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
      yield columns.map(({ read }) => read(job, outcome));
    }
  }
  function* sheetRows(): Generator<unknown[]> {
    for (const row of rows()) yield row.map((value, i) => columns[i]?.numbers?.get(value) ?? value);
  }
  return { names: columns.map(({ name }) => name), rows: rows(), sheetRows: sheetRows() };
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
