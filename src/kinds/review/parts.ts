import { packed } from "../../analysis/describe.ts";
import { fenced, oneLine } from "../../text/escape.ts";
import type { CodeFile } from "./definition.ts";
import { excerptOf, GAP } from "./excerpt.ts";
import { rowsOf } from "./rows.ts";

export interface CodePart {
  paths: string[];
  text: string;
}

export function fileSection({ path, note }: Pick<CodeFile, "path" | "note">, lines: string[]): string {
  const title = `## ${oneLine(path)}${note ? ` (${oneLine(note)})` : ""}`;
  return lines.length ? `${title}\n${fenced(lines.join("\n"))}` : title;
}

/** A line that is too long for a part goes on in further lines, each after a gap's mark. */
export function wrapped(line: string, size: number): string[] {
  if (line.length <= size) return [line];
  const pieces = line.match(new RegExp(`.{1,${Math.floor(size / 2)}}`, "gsu")) ?? [];
  return pieces.map((piece, i) => (i ? GAP + piece : piece));
}

/** A file that is too large for one part is cut between lines. Each piece repeats the end of the one before. */
function sectionsOf(file: CodeFile, size: number): string[] {
  const shown = excerptOf(rowsOf(file)).flatMap((line) => wrapped(line, size));
  const pieces = packed(shown, (line) => line.length + 1, size);
  if (pieces.length < 2) return [fileSection(file, pieces[0] ?? [])];
  return pieces.map((lines, i) => {
    const [last = []] = packed(pieces[i - 1]?.toReversed() ?? [], (line) => line.length + 1, size / 10);
    const overlap = last.filter((line) => line.length < size / 10);
    const note = [file.note, `piece ${i + 1} of ${pieces.length}`].filter(Boolean).join(", ");
    return fileSection({ ...file, note }, [...(i ? [GAP] : []), ...overlap.reverse(), ...lines]);
  });
}

/** Shares the files among parts of about `size` characters. They keep git's order, so a folder's files stay together. */
export function partsOf(files: CodeFile[], size: number): CodePart[] {
  const sections = files.flatMap((file) => sectionsOf(file, size).map((text) => ({ path: file.path, text })));
  return packed(sections, ({ text }) => text.length, size).map((own) => ({
    paths: [...new Set(own.map(({ path }) => path))],
    text: own.map(({ text }) => text).join("\n\n"),
  }));
}
