import { type AuditFigures, auditKey } from "../../../engine/audit.ts";
import { HOST, type Respondent } from "../../../engine/events.ts";
import type { State } from "../../../engine/state.ts";
import { shellWord } from "../../../text/escape.ts";
import type { Poll } from "../definition.ts";

/** Shares hardly vary, so without a margin a trivial gap would pass for a win. */
export const LEAST_MARGIN = 0.03;

/** A model that answered, and its audit as the run froze it. */
export interface AuditedModel extends Respondent {
  audit: AuditFigures | null;
  /** The command that audits it. */
  command: string;
}

/** It reaches the model as the run did: without the run's address, it would go to the vendor's own servers. */
function auditCommand({ backend, model }: Respondent, { records, respondents }: State): string {
  if (backend === HOST.backend) return "moot init --audit";
  const flags = (records.get("flags") as string[] | undefined) ?? [];
  const isChoice = (word = ""): boolean => word === "--backend" || word === "--model";
  const address = flags.filter((word, i) => !isChoice(word) && !isChoice(flags[i - 1]));
  const spelled = ["--backend", backend, ...(model ? ["--model", model] : []), ...address];
  const words = respondents.size === 1 && flags.includes("--backend") ? flags : spelled;
  return ["moot", "audit", ...words].map(shellWord).join(" ");
}

export function auditsOf({ manifest }: Poll, state: State): AuditedModel[] {
  const keyed = [...state.respondents].sort(([a], [b]) => (a < b ? -1 : 1));
  return keyed.map(([, { backend, model }]) => {
    const by = { backend, model };
    return { ...by, audit: manifest.audits?.[auditKey(by)] ?? null, command: auditCommand(by, state) };
  });
}

/** The gap that a winner must clear: what rewording alone did to any model that answered, and under shares at least 3 points. */
export function marginOf({ definition }: Poll, audits: AuditedModel[] = []): number {
  const rewordings = audits.map(({ audit }) => audit?.rewording ?? 0);
  return Math.max(definition.method === "shares" ? LEAST_MARGIN : 0, ...rewordings);
}
