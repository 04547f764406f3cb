import { sameFindings } from "../../analysis/merge/findings.ts";
import type { Dismissal } from "../../spec/dismissals.ts";
import { unstyled } from "./anchor.ts";
import type { Finding } from "./definition.ts";

type Line = Pick<Finding, "file" | "code" | "within">;

const isAbout = (dismissal: Dismissal, { file, code, within }: Line): boolean =>
  dismissal.file === file &&
  code !== undefined &&
  unstyled(dismissal.code) === unstyled(code) &&
  (dismissal.within === undefined || dismissal.within === within);

function isSameDefect(...titles: string[]): boolean {
  const onOneLine = titles.map((text, i) => ({ by: String(i), text, file: "file", line: 1 }));
  return sameFindings(onOneLine).length === 1;
}

/** A dismissal holds while its line is unchanged, and only for that defect of the line. */
export const dismissalOf = (dismissals: Dismissal[], line: Line, titles: string[]): Dismissal | undefined =>
  dismissals.find((own) => isAbout(own, line) && titles.some((title) => isSameDefect(own.title, title)));

/** A finding that was made before its dismissal, as it stands now. */
export function withDismissal(dismissals: Dismissal[], finding: Finding): Finding {
  const dismissal = dismissalOf(dismissals, finding, [finding.title]);
  return dismissal ? { ...finding, status: "dismissed", reason: dismissal.reason } : finding;
}
