import { votesChart } from "../../render/charts/grid.ts";
import { list, notice, paragraph } from "../../render/doc.ts";
import { charted } from "../../render/html.ts";
import type { ReportContent } from "../../render/page.ts";
import { clip } from "../../text/words.ts";
import type { Synthesis } from "./synthesis.ts";
import {
  absences,
  argumentSections,
  cautions,
  finding,
  positionSections,
  questionSections,
  reviewed,
  riskSections,
  votesSection,
  wordingsSection,
} from "./view.ts";

export function councilReport(synthesis: Synthesis): ReportContent {
  const absent = absences(synthesis);
  return {
    title: clip(synthesis.topic, 300),
    finding: finding(synthesis),
    summary: [
      ...(synthesis.goal ? [paragraph(`Goal: ${synthesis.goal}`)] : []),
      ...reviewed(synthesis),
      ...cautions(synthesis).map(notice),
    ],
    sections: [
      ...charted(votesSection(synthesis), votesChart(synthesis)),
      ...positionSections(synthesis),
      ...riskSections(synthesis),
      ...argumentSections(synthesis),
      ...questionSections(synthesis),
      ...wordingsSection(synthesis),
    ],
    failures: absent.length ? [list(absent)] : [],
  };
}
