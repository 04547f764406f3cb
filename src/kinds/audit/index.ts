import type { Kind } from "../kind.ts";
import type { AuditDefinition } from "./definition.ts";
import { type AuditOptions, auditOptions } from "./options.ts";
import { auditProcedure } from "./procedure.ts";
import type { Audit } from "./summarize.ts";

export const audit: Kind<AuditDefinition, { audit: Audit }, AuditOptions> = {
  label: "Audit",
  about: "test whether a model deserves belief",
  unit: "card",
  resultName: "audit",
  options: auditOptions,
  async define(input, context) {
    return input.audit || input.against ? (await import("./define.ts")).defineAudit(input, context) : undefined;
  },
  procedure: auditProcedure,
  results: async () => (await import("./results.ts")).auditResults,
};
