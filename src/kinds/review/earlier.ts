import { isOtherWork } from "../../git/base.ts";
import { loadBlobs } from "../../git/blobs.ts";
import { decodeText } from "../../git/text.ts";
import type { GitCall } from "../../process/git.ts";
import type { Mask } from "../../spec/mask.ts";
import type { ReadChange, Scope } from "../change/read.ts";
import { squeezed, usesName } from "./anchor.ts";
import { openFiles } from "./code.ts";
import { type CodeFile, type Earlier, type Finding, isOpen } from "./definition.ts";
import type { Memory } from "./memory.ts";

// Sets the findings that are remembered against the change as it is now.

/** Follows each finding to the file that its code went to, by a rename or a move. */
function followMoves(findings: Finding[], unread: CodeFile[], isUnchanged: (path: string) => boolean): Finding[] {
  const fileAt = openFiles(unread);
  return findings.map((finding) => {
    const own = fileAt(finding.file);
    if (!finding.code || isUnchanged(finding.file) || own?.find(finding)) return finding;
    const isNewHome = ({ path, text, hunks, note }: CodeFile): boolean => {
      if (!squeezed(text + hunks).includes(squeezed(finding.code ?? ""))) return false;
      const row = fileAt(path)?.find(finding);
      const hasItsOwn = findings.some(({ file, code }) => file === path && code === finding.code);
      if (!row || hasItsOwn) return false;
      const holder = fileAt(path)?.within(row);
      const isHelper = own?.rows.some((line) => line.mark === "+" && usesName(line.text, holder));
      return (
        note.includes(`renamed from ${finding.file}`) ||
        (row.mark !== " " && (holder === finding.within || Boolean(isHelper)))
      );
    };
    // Its line may have been rewritten on the way.
    const hasItsFunction = ({ path, hunks }: CodeFile): boolean => {
      const { within = "" } = finding;
      return usesName(hunks, within) && !own?.hasFunction(within) && Boolean(fileAt(path)?.hasFunction(within));
    };
    return { ...finding, file: (unread.find(isNewHome) ?? unread.find(hasItsFunction))?.path ?? finding.file };
  });
}

/** Of fixed findings: those whose code is again just as it was when they were found, as after a revert. */
function comeBack(fixed: Finding[], unread: CodeFile[]): Finding[] {
  const fileAt = openFiles(unread);
  return fixed.filter((finding) => {
    const file = fileAt(finding.file);
    const row = file?.find(finding);
    return row && file?.placeOf(row).surroundings === finding.surroundings;
  });
}

/** Of findings in files that the change no longer touches: those whose line has been merged into the base. */
async function mergedIntoBase(call: GitCall, from: string, findings: Finding[], mask: Mask): Promise<Finding[]> {
  const named = findings.filter(({ file }) => !file.includes("\n"));
  const names = named.map(({ file }) => `${from}:${file}`);
  const blobs = await loadBlobs(call, names);
  const texts = await mask(names.map((name) => decodeText(blobs.get(name) ?? Buffer.alloc(0)).text));
  return named.filter(({ code = "", isRemoval = false }, i) => {
    return squeezed(texts[i] ?? "").includes(squeezed(code)) !== isRemoval;
  });
}

interface Now extends ReadChange {
  scope: Scope;
  /** The files that are read again. */
  unread: CodeFile[];
  /** The ids of findings whose callers have changed. */
  recalled: string[];
  /** HEAD is detached, so the memory may be of anyone's commit. */
  isDetached: boolean;
  hasSameTerms: boolean;
}

export async function earlierOf(call: GitCall, memory: Memory, now: Now, mask: Mask): Promise<Earlier> {
  const { change, shown, unread, from } = now;
  const notes = new Map(shown.map(({ path, note }) => [path, note]));
  const readAgain = new Set(unread.map(({ path }) => path));
  const isUnchanged = (path: string): boolean => notes.has(path) && !readAgain.has(path);
  const isOfOtherWork = now.isDetached && (await isOtherWork(call, memory.head, change));
  const own = isOfOtherWork ? memory.findings.filter(({ file }) => isUnchanged(file)) : memory.findings;
  const fixed = isOfOtherWork ? [] : memory.fixed;
  const reopened = comeBack(fixed, unread).filter(({ id }) => !own.some((finding) => finding.id === id));
  const all = [...followMoves(own, unread, isUnchanged), ...reopened];

  const leftOut = new Set(change.leftOut.map(({ path }) => path));
  const known = new Set(memory.leftOut);
  // A file that is gone may be the one that is newly left out, under another name.
  const mayBeHidden = change.leftOut.some(({ path, reason }) => reason !== "lock file" && !known.has(path));
  const isGone = ({ file }: Finding): boolean => !notes.has(file) || notes.get(file) === "deleted";
  const isUnstaged = ({ file }: Finding): boolean =>
    now.scope === "staged" && !notes.has(file) && Boolean(change.uncommitted?.includes(file));
  const isHidden = (finding: Finding): boolean =>
    leftOut.has(finding.file) || isUnstaged(finding) || (mayBeHidden && isGone(finding) && !isUnchanged(finding.file));
  const visible = all.filter((finding) => !isHidden(finding));
  const absent = visible.filter((finding) => isOpen(finding) && !notes.has(finding.file));
  const inBase = memory.from === from ? [] : await mergedIntoBase(call, from, absent, mask);
  return {
    run: memory.run,
    recalled: now.recalled,
    isComparable: now.hasSameTerms && memory.from === from,
    hasOtherBase: memory.from !== from,
    reopened: reopened.map(({ id }) => id),
    findings: visible.filter(({ file }) => notes.has(file)),
    reverted: absent.filter((finding) => !inBase.includes(finding)).map(({ reason: _, ...finding }) => finding),
    closed: fixed.filter(({ id }) => !all.some((finding) => finding.id === id)),
    outside: [...all.filter(isHidden).filter(isOpen), ...inBase],
  };
}
