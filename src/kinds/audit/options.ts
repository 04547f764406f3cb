import { fileOption, grouped, toggle } from "../../spec/option.ts";
import type { PastSurveyInput } from "../../spec/past-survey.ts";
import type { Rows } from "../../spec/source.ts";

export const auditOptions = () =>
  grouped("Audits:", {
    audit: toggle("test the model on controls whose answers are known"),
    against: fileOption<PastSurveyInput | Rows>(
      "also test it on a past survey: text, options and counts, in JSON, CSV or XLSX",
    ),
  });

export type AuditOptions = ReturnType<typeof auditOptions>;

/** The options of a panel that say who answers the past survey. */
export const AUDIENCE_OPTIONS = {
  audience: true,
  profile: true,
  population: true,
  columns: true,
  weight: true,
  n: true,
} as const;
