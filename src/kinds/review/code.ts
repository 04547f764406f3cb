import { type Anchor, anchorIn } from "./anchor.ts";
import type { Code, CodeFile, ReviewStudy } from "./definition.ts";
import { type Outline, outlineOf } from "./outline.ts";
import { type CodeRow, rowsOf } from "./rows.ts";

export interface OpenFile extends Outline {
  note: string;
  rows: CodeRow[];
  anchor: Anchor;
}

type FileAt = (path: string) => OpenFile | undefined;

export interface OpenCode extends Pick<Code, "parts"> {
  fileAt: FileAt;
}

/** A file is taken apart only once something is said of it. */
export function openFiles(files: CodeFile[]): FileAt {
  const frozen = new Map(files.map((file) => [file.path, file]));
  const open = new Map<string, OpenFile>();
  return (path) => {
    const file = frozen.get(path);
    if (file && !open.has(path)) {
      const rows = rowsOf(file);
      open.set(path, { note: file.note, rows, anchor: anchorIn(rows), ...outlineOf(rows) });
    }
    return open.get(path);
  };
}

const opened = new WeakMap<ReviewStudy, OpenCode>();

/** A run's frozen code. */
export function codeOf(study: ReviewStudy): OpenCode {
  if (!opened.has(study)) {
    const { parts, files }: Code = JSON.parse(study.contexts.code as string);
    opened.set(study, { parts, fileAt: openFiles(files) });
  }
  return opened.get(study) as OpenCode;
}
