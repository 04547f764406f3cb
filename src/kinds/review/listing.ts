import type { State } from "../../engine/state.ts";
import type { Dismissal } from "../../spec/dismissals.ts";
import { clip } from "../../text/words.ts";
import { type ListPage, listing, type Wanted } from "../listing.ts";
import { codeOf } from "./code.ts";
import type { Finding, ReviewStudy } from "./definition.ts";
import { withDismissal } from "./dismissed.ts";
import { STATUSES } from "./findings.ts";
import type { CodeRow } from "./rows.ts";
import { reviewOf } from "./summarize.ts";

const LINES_AROUND = 5;
const LINE_MAX = 500;

const STATUS_LABELS: Record<Finding["status"], string> = {
  confirmed: "Confirmed",
  unsure: "Unsure",
  unanchored: "Not found in the code",
  dismissed: "Dismissed",
  refuted: "Refuted",
};

export interface PlacedFinding extends Finding {
  statusLabel: string;
  /** Of how many reviewers. */
  of: number;
  /** The lines around it, as the run froze them. None where its quote is not in the file. */
  lines: (CodeRow & { isMeant: boolean })[];
}

function linesAround(study: ReviewStudy, { file, line, code, isRemoval }: Finding): PlacedFinding["lines"] {
  if (code === undefined) return [];
  const rows = codeOf(study).fileAt(file)?.rows ?? [];
  // Removed lines share the number of the line that follows them.
  const at = rows.findIndex(
    ({ number, mark, text }) => number === line && (isRemoval ? mark === "-" && text === code : mark !== "-"),
  );
  // A file that is unchanged since the last review is not frozen again.
  if (at < 0) return [{ number: line, mark: isRemoval ? "-" : " ", text: clip(code, LINE_MAX), isMeant: true }];
  const around = rows.slice(Math.max(0, at - LINES_AROUND), at + LINES_AROUND + 1);
  return around.map((row) => ({ ...row, text: clip(row.text, LINE_MAX), isMeant: row === rows[at] }));
}

/** The findings, worst first. One that is among `dismissals` is dismissed, even if that was done after the run. */
export function listFindings(
  study: ReviewStudy,
  state: State,
  dismissals: Dismissal[],
  wanted: Wanted,
): ListPage<PlacedFinding> {
  const findings = reviewOf(study, state).review.findings.map((finding) => withDismissal(dismissals, finding));
  const filters = STATUSES.map((key) => ({
    key,
    label: STATUS_LABELS[key],
    keeps: ({ status }: Finding) => status === key,
  }));
  return listing(findings, filters, wanted, (finding) => ({
    ...finding,
    statusLabel: STATUS_LABELS[finding.status],
    of: study.cards.length,
    lines: linesAround(study, finding),
  }));
}
