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
} from "../council/layout.ts";
import type { Synthesis } from "../council/synthesis.ts";
import { list, notice, paragraph } from "../text/blocks.ts";
import { clip } from "../text/words.ts";
import { votesChart } from "./chart-votes.ts";
import { charted } from "./html.ts";
import type { Content } from "./page.ts";

export function councilContent(synthesis: Synthesis): Content {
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
