import type { Dismissal } from "../../spec/dismissals.ts";
import { usesName } from "./anchor.ts";
import type { CodeFile, Finding } from "./definition.ts";
import { dismissalOf, dismissalsOn } from "./dismissed.ts";
import type { Gathered } from "./gather.ts";
import type { Memory } from "./memory.ts";

// Which files a review must read: those that changed, and those whose remembered findings may no longer hold.

function hasOtherDismissals(finding: Finding, then: Dismissal[], now: Dismissal[]): boolean {
  if (finding.status === "refuted" || dismissalOf(now, finding, [finding.title])) return false;
  return JSON.stringify(dismissalsOn(then, finding)) !== JSON.stringify(dismissalsOn(now, finding));
}

/** A check may rest on a guard in another file. A file that has left the change may have held one. */
function withChangedCallers({ findings, paths }: Memory, changed: CodeFile[], digests: Map<string, string>): Finding[] {
  const hasLostFile = paths.some((path) => !digests.has(path));
  return findings.filter(({ status, file, within }) => {
    if (status === "dismissed" || status === "unanchored") return false;
    const isCaller = ({ path, text, hunks }: CodeFile): boolean =>
      path !== file && (usesName(text, within) || usesName(hunks, within));
    return changed.some(isCaller) || (hasLostFile && status === "refuted");
  });
}

/** `digests` are the changed files', by path. `recalled` are the ids of findings whose callers have changed. */
export function unreadIn({ shown, dismissals }: Gathered, digests: Map<string, string>, memory?: Memory) {
  const files = shown.map(({ path, note, text, hunks }): CodeFile => ({ path, note, text, hunks }));
  if (!memory) return { unread: files, recalled: [] };
  const settled = new Set(memory.settled);
  const changed = files.filter(({ path }) => !settled.has(digests.get(path) ?? ""));
  const recalled = withChangedCallers(memory, changed, digests);
  const outdated = memory.findings.filter((own) => hasOtherDismissals(own, memory.dismissals, dismissals));
  const paths = new Set([...changed.map(({ path }) => path), ...[...recalled, ...outdated].map(({ file }) => file)]);
  return { unread: files.filter(({ path }) => paths.has(path)), recalled: recalled.map(({ id }) => id) };
}
