import { saveAudit } from "../../store/audits.ts";
import type { Results } from "../kind.ts";
import type { AuditDefinition } from "./definition.ts";
import { type Audit, summarizeAudit } from "./summarize.ts";
import { auditReport, layoutAudit } from "./view.ts";

export const auditResults: Results<AuditDefinition, { audit: Audit }> = {
  summarize: (study, state) => ({ audit: summarizeAudit(study, state) }),
  view: ({ audit }) => layoutAudit(audit),
  report: ({ audit }) => auditReport(audit),
  keep({ audit }, project) {
    const { complete, backend, model, at, passed, controls, rewording, error, uniformError, questions } = audit;
    if (!complete || backend === null) return;
    saveAudit(
      project,
      { backend, model: model ?? undefined },
      { at, passed, controls, rewording, error, uniformError, questions },
    );
  },
};
