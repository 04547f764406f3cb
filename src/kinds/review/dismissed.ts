import type { Dismissal } from "../../spec/dismissals.ts";
import { squeezed, unstyled, usesName } from "./anchor.ts";
import type { CodeFile, Finding } from "./definition.ts";

type Line = Pick<Finding, "file" | "code" | "within">;

const isAbout = (dismissal: Dismissal, { file, code, within }: Line): boolean =>
  dismissal.file === file &&
  code !== undefined &&
  unstyled(dismissal.code) === unstyled(code) &&
  (dismissal.within === undefined || dismissal.within === within);

/**
 * A dismissal follows its line when the line's file or function is renamed. It does not follow a copy, whose callers
 * may differ. `removed` are the paths that the branch's commits took away.
 */
export function afterRenames(dismissal: Dismissal, files: CodeFile[], removed: string[]): Dismissal {
  const { file, within, code } = dismissal;
  const isGone = removed.includes(file) || files.some(({ path, note }) => path === file && note === "deleted");
  const isRenamed = ({ note, text }: CodeFile): boolean =>
    note.includes(`renamed from ${file}`) || (isGone && usesName(text, within) && text.includes(code));
  const home = files.find(({ path, note }) => path === file && note !== "deleted") ?? files.find(isRenamed);
  return home ? { ...dismissal, file: home.path, within: usesName(home.text, within) ? within : undefined } : dismissal;
}

/** A dismissal holds while its line is unchanged. */
export const dismissalsOn = (dismissals: Dismissal[], line: Line): Dismissal[] =>
  dismissals.filter((own) => isAbout(own, line));

const isSameTitle = (a: string, b: string): boolean => squeezed(a).toLowerCase() === squeezed(b).toLowerCase();

/** The dismissal of a claim in just these words. Only a check can tell whether other words mean the same defect. */
export const dismissalOf = (dismissals: Dismissal[], line: Line, titles: string[]): Dismissal | undefined =>
  dismissalsOn(dismissals, line).find((own) => titles.every((title) => isSameTitle(own.title, title)));

/** A finding that was made before its dismissal, as it stands now. */
export function withDismissal(dismissals: Dismissal[], finding: Finding): Finding {
  const dismissal = dismissalOf(dismissals, finding, [finding.title]);
  return dismissal ? { ...finding, status: "dismissed", reason: dismissal.reason } : finding;
}

/** What `moot dismiss` records of a finding. */
export function dismissalFor({ id, file, within, code = "", title }: Finding, reason: string): Dismissal {
  return { id, file, within, code: code.trim(), title, reason };
}
