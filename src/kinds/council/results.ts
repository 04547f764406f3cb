import { layoutProvenance, type Provenance, provenanceOf } from "../../engine/provenance.ts";
import { methodSection } from "../../render/doc.ts";
import type { BaseSummary, Results } from "../kind.ts";
import type { Council } from "./definition.ts";
import { councilChoices, councilFollowUp } from "./follow-up.ts";
import { type Synthesis, synthesize } from "./synthesis.ts";
import { councilReport, layoutSynthesis } from "./view.ts";

export interface CouncilSummary extends BaseSummary {
  synthesis: Synthesis;
  provenance: Provenance;
}

export const councilResults: Results<Council, CouncilSummary> = {
  summarize(study, state) {
    const synthesis = synthesize(study, state);
    return { synthesis, provenance: provenanceOf(study, state), gate: synthesis.gate?.result };
  },
  view({ synthesis, provenance }, medium) {
    // Tokens and cost stay out of the file, which has the same bytes for the same answers.
    if (medium === "file") return layoutSynthesis(synthesis);
    return [...layoutSynthesis(synthesis, { brief: true }), ...methodSection(layoutProvenance(provenance))];
  },
  followUp: councilFollowUp,
  choices: councilChoices,
  report: ({ synthesis }) => councilReport(synthesis),
};
