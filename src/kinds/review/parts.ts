import { fenced, oneLine } from "../../text/escape.ts";
import type { Code } from "./definition.ts";
import { excerptOf, GAP } from "./excerpt.ts";
import { rowsOf } from "./rows.ts";

type File = Code["files"][number];

export interface CodePart {
  paths: string[];
  text: string;
}

export function fileSection({ path, note }: Pick<File, "path" | "note">, lines: string[]): string {
  const title = `## ${oneLine(path)}${note ? ` (${oneLine(note)})` : ""}`;
  return lines.length ? `${title}\n${fenced(lines.join("\n"))}` : title;
}

/** Runs of neighbours that stay within the size. One that is too large by itself stands alone. */
function packed<T>(items: T[], sizeOf: (item: T) => number, most: number): T[][] {
  const runs: T[][] = [];
  let size = Infinity;
  for (const item of items) {
    if (size + sizeOf(item) > most) {
      runs.push([]);
      size = 0;
    }
    runs.at(-1)?.push(item);
    size += sizeOf(item);
  }
  return runs;
}

/** A file that is too large for one part is cut between lines. Each piece repeats the end of the one before. */
function sectionsOf(file: File, size: number): string[] {
  const pieces = packed(excerptOf(rowsOf(file)), (line) => line.length + 1, size);
  if (pieces.length < 2) return [fileSection(file, pieces[0] ?? [])];
  return pieces.map((lines, i) => {
    const [overlap = []] = packed(pieces[i - 1]?.toReversed() ?? [], (line) => line.length + 1, size / 10);
    const note = [file.note, `piece ${i + 1} of ${pieces.length}`].filter(Boolean).join(", ");
    return fileSection({ ...file, note }, [...(i ? [GAP] : []), ...overlap.reverse(), ...lines]);
  });
}

/** Shares the files among parts of about `size` characters. They keep git's order, so a folder's files stay together. */
export function partsOf(files: File[], size: number): CodePart[] {
  const sections = files.flatMap((file) => sectionsOf(file, size).map((text) => ({ path: file.path, text })));
  return packed(sections, ({ text }) => text.length, size).map((own) => ({
    paths: [...new Set(own.map(({ path }) => path))],
    text: own.map(({ text }) => text).join("\n\n"),
  }));
}
