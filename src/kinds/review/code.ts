import { type Anchor, anchorIn } from "./anchor.ts";
import type { Code, ReviewStudy } from "./definition.ts";
import { type CodeRow, rowsOf } from "./rows.ts";

export interface OpenFile {
  note: string;
  rows: CodeRow[];
  anchor: Anchor;
}

export interface OpenCode extends Pick<Code, "parts"> {
  fileAt(path: string): OpenFile | undefined;
}

const opened = new WeakMap<ReviewStudy, OpenCode>();

/** A run's frozen code. A file is taken apart only once something is said of it. */
export function codeOf(study: ReviewStudy): OpenCode {
  const known = opened.get(study);
  if (known) return known;
  const { parts, files }: Code = JSON.parse(study.contexts.code as string);
  const frozen = new Map(files.map((file) => [file.path, file]));
  const open = new Map<string, OpenFile>();
  function fileAt(path: string): OpenFile | undefined {
    const file = frozen.get(path);
    if (file && !open.has(path)) {
      const rows = rowsOf(file);
      open.set(path, { note: file.note, rows, anchor: anchorIn(rows) });
    }
    return open.get(path);
  }
  opened.set(study, { parts, fileAt });
  return { parts, fileAt };
}
