import { createHash } from "node:crypto";
import fs from "node:fs";
import { systemCode } from "../../error.ts";
import { lstat } from "./listing.ts";

const CHUNK_BYTES = 1 << 20;

/** The id that git gives this content. */
function blobId(file: string, stat: fs.Stats): string {
  if (stat.isSymbolicLink()) {
    const target = fs.readlinkSync(file, "buffer");
    return createHash("sha1").update(`blob ${target.length}\0`).update(target).digest("hex");
  }
  const hash = createHash("sha1").update(`blob ${stat.size}\0`);
  const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, stat.size + 1));
  const descriptor = fs.openSync(file, "r");
  try {
    for (let size = fs.readSync(descriptor, chunk); size > 0; size = fs.readSync(descriptor, chunk)) {
      hash.update(chunk.subarray(0, size));
    }
  } finally {
    fs.closeSync(descriptor);
  }
  return hash.digest("hex");
}

/** A file's or a link's mode and content, as `MODE ID`. Null for anything else. */
export function fingerprint(file: string, stat = lstat(file)): string | null {
  if (!stat?.isFile() && !stat?.isSymbolicLink()) return null;
  try {
    return `${stat.mode.toString(8)} ${blobId(file, stat)}`;
  } catch (error) {
    return systemCode(error) === "ENOENT" ? null : `${stat.mode.toString(8)} unreadable-${stat.size}-${stat.mtimeMs}`;
  }
}

/** No program can set a file's change time, so every write shows in this. */
export const stampOf = ({ ino, size, mtimeMs, ctimeMs }: fs.Stats): string => `${ino} ${size} ${mtimeMs} ${ctimeMs}`;

export const contentId = (file: string): string | undefined => fingerprint(file)?.split(" ")[1];

export const isLink = (fingerprint: string | null): boolean => fingerprint?.startsWith("12") === true;

export const isExecutable = (fingerprint: string | null): boolean =>
  (Number.parseInt(fingerprint ?? "0", 8) & 0o100) !== 0;

/** Of a mode, git keeps only whether the file is a link or executable. */
export function asGitSees(fingerprint: string | null): string | null {
  const fileMode = isExecutable(fingerprint) ? "100755" : "100644";
  return fingerprint?.replace(/^\d+/, isLink(fingerprint) ? "120000" : fileMode) ?? null;
}
