import type { ExportTable } from "../../engine/export.ts";
import { layoutProvenance } from "../../engine/provenance.ts";
import { type Cut, parseFilter } from "../../spec/cut.ts";
import { invalidInput } from "../../spec/source.ts";
import type { Results } from "../kind.ts";
import type { ReviewDefinition } from "./definition.ts";
import { STATUSES } from "./findings.ts";
import { remember } from "./memory.ts";
import { sarifOf } from "./sarif.ts";
import { type Review, type ReviewSummary, summarizeReview } from "./summarize.ts";
import { layoutReview, reviewReport } from "./view.ts";

const COLUMNS = ["id", "status", "severity", "file", "line", "title", "detail", "fix", "raisedBy", "reason"] as const;

/** A row for each finding. */
function findingsTable({ findings }: Review): ExportTable {
  const rows = findings.map((finding) => COLUMNS.map((name) => finding[name]));
  return { names: [...COLUMNS], rows, sheetRows: rows };
}

function statusesIn({ by, where }: Cut): string[] {
  const filters = where.map(parseFilter);
  const named = filters.flatMap(({ value }) => value.split(",").map((status) => status.trim()));
  const isValid =
    filters.every(({ field, sign }) => field === "status" && sign === "=") &&
    named.every((status) => STATUSES.some((own) => own === status));
  if (isValid && by.length === 0) return named;
  throw invalidInput(`A review takes only --where status=NAME, with one of ${STATUSES.join(", ")}.`);
}

export const reviewResults: Results<ReviewDefinition, ReviewSummary> = {
  summarize: summarizeReview,
  cut(study, state, cut) {
    const summary = summarizeReview(study, state);
    return { ...summary, review: { ...summary.review, listed: statusesIn(cut) } };
  },
  // Tokens and cost stay out of the file, which has the same bytes for the same answers.
  view: ({ review, provenance }, medium) => [
    ...layoutReview(review),
    ...(medium === "file" ? [] : layoutProvenance(provenance)),
  ],
  report: ({ review }, study) => reviewReport(review, study.definition.title),
  table: ({ review }) => findingsTable(review),
  sarif: ({ review }) => sarifOf(review),
  keep: (_, project, { study, state }) => remember(study, state, project),
};
