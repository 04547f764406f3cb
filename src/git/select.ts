import type { LeftOut } from "../spec/change.ts";
import { isCredentialsFormat, looksLikeCredentials } from "../spec/secrets.ts";
import { START_BYTES } from "./blobs.ts";
import { type ChangedFile, isExecutable, isSubmodule, pathOf, type Version, versionsOf } from "./list.ts";
import { isDataFile, isSourceFile } from "./names.ts";
import { type DecodedText, decodeText, isBinary, isNotebook, withoutPlots } from "./text.ts";

/** Why a file is skipped, where its name and mode decide that. An "unwanted" one lies outside the pathspecs. */
type SkipReason = (version: Version) => LeftOut["reason"] | "unwanted" | undefined;

export type BytesOf = (version: Version) => Buffer;

/** A changed file that has to be read before it can be judged. */
export interface Candidate extends ChangedFile {
  /** It has a credentials file's name, or was made from such a file. */
  isCredentials: boolean;
}

/** A move into or out of what is skipped becomes a deletion and an addition, so that the other half is read whole. */
function separate(entry: ChangedFile, skipReason: SkipReason): ChangedFile[] {
  const { before, after, status } = entry;
  if (!before || !after || skipReason(before) === skipReason(after)) return [entry];
  const added = { after, status: "A" };
  return status.startsWith("C") ? [added] : [{ before, status: "D" }, added];
}

/** Sorts the changed files by their names alone. */
export function selectByName(entries: readonly ChangedFile[], skipReason: SkipReason) {
  const candidates: Candidate[] = [];
  const leftOut: LeftOut[] = [];
  for (const whole of entries) {
    const isCredentials = versionsOf(whole).some(({ path }) => looksLikeCredentials(path));
    for (const entry of separate(whole, skipReason)) {
      const reason = skipReason((entry.after ?? entry.before) as Version);
      if (!reason) candidates.push({ ...entry, isCredentials });
      else if (reason !== "unwanted") leftOut.push({ path: pathOf(entry), reason });
    }
  }
  return { candidates, leftOut };
}

/** A script's first line, or a call outside a comment. Settings have neither. */
const CODE = /^#!|(?:^|\n)[^#\n]{0,200}[\w$]\([^\n)]{0,200}[)\n]/;

const COMMENT_OR_SECTION = /^(#(?!!).*|---|\[[\w. -]+\]|)$/;
const SETTING = /^"?[\w.-]+"? ?[:=] ?[^\s[|>]\S*$/;

/** One lone value, or only `name: value` with no space in a value and no nesting. Tasks and templates need more. */
function isFlatSettings(text: string): boolean {
  const entries = text.trimStart().startsWith("{") ? text.split(/[\n{},]/) : text.split("\n");
  const lines = entries.map((line) => line.trim()).filter((line) => !COMMENT_OR_SECTION.test(line));
  return /^[\w+/=.~-]*$/.test(text.trim()) || lines.every((line) => SETTING.test(line) && !/\{\{|\$\(/.test(line));
}

function mayBeCode(version: Version, bytes: Buffer): boolean {
  if (isSourceFile(version.path) || isExecutable(version)) return true;
  if (isCredentialsFormat(version.path)) return !isBinary(bytes, false) && CODE.test(decodeText(bytes).text);
  return bytes.length >= START_BYTES || !isFlatSettings(decodeText(bytes).text);
}

const LFS_POINTER = "version https://git-lfs.github.com/spec/";

/** Why a file is left out, under each of its names. Empty if it is shown. The start of a large file is enough. */
export function judgeContent(file: Candidate, bytesOf: BytesOf): LeftOut[] {
  const { before, after } = file;
  const path = pathOf(file);
  const leaveOut = (reason: LeftOut["reason"], unread?: boolean): LeftOut[] => {
    const oldName = before && file.status.startsWith("R") ? [{ path: before.path, reason }] : [];
    return [...oldName, unread ? { path, reason, unread } : { path, reason }];
  };
  const versions = versionsOf(file).filter((version) => !isSubmodule(version));
  if (file.isCredentials && versions.length)
    return leaveOut("looks like credentials", after && mayBeCode(after, bytesOf(after)));
  const startsWith = (text: string): boolean => !!after && bytesOf(after).toString("latin1", 0, text.length) === text;
  if (startsWith(LFS_POINTER)) return leaveOut("binary", isSourceFile(path));
  if (!versions.some((version) => isBinary(bytesOf(version), isDataFile(version.path)))) return [];
  const isData = isDataFile(path) && !startsWith("#!");
  return leaveOut("binary", after && !isData);
}

/** A submodule reads as the commit that it points to. */
function decodeVersion(version: Version | undefined, bytesOf: BytesOf): DecodedText {
  if (!version) return { text: "", altered: [] };
  if (isSubmodule(version)) return { text: `Subproject commit ${version.id}\n`, altered: [] };
  const decoded = decodeText(bytesOf(version));
  return isNotebook(version.path) ? withoutPlots(decoded) : decoded;
}

/** A shown file's text before and after. Both are empty where only its name or mode changed. */
export function readSides({ before, after }: ChangedFile, bytesOf: BytesOf): DecodedText[] {
  const isSame = before?.id === after?.id;
  return [before, after].map((version) => decodeVersion(isSame ? undefined : version, bytesOf));
}
