import { type AuditFigures, auditKey } from "../../../engine/audit.ts";
import type { Respondent } from "../../../engine/events.ts";
import type { State } from "../../../engine/state.ts";
import type { Poll } from "../definition.ts";

/** Shares hardly vary, so without a margin a trivial gap would pass for a win. */
export const LEAST_MARGIN = 0.03;

/** A model that answered, and its audit as the run froze it. */
export interface AuditedModel extends Respondent {
  audit: AuditFigures | null;
}

export function auditsOf({ manifest }: Poll, { respondents }: State): AuditedModel[] {
  const keyed = [...respondents].sort(([a], [b]) => (a < b ? -1 : 1));
  return keyed.map(([, { backend, model }]) => {
    return { backend, model, audit: manifest.audits?.[auditKey({ backend, model })] ?? null };
  });
}

/** The gap that a winner must clear: what rewording alone did to any model that answered, and under shares at least 3 points. */
export function marginOf(study: Poll, state: State): number {
  const rewordings = auditsOf(study, state).map(({ audit }) => audit?.rewording ?? 0);
  return Math.max(study.definition.method === "shares" ? LEAST_MARGIN : 0, ...rewordings);
}
