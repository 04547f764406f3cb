/** One line of a changed file. A removed line has the number of the line that now stands in its place. */
export interface CodeRow {
  number: number;
  mark: " " | "+" | "-";
  text: string;
}

const HUNK_HEAD = /^@@ -\d+(?:,\d+)? \+(\d+)(?:,(\d+))? @@/;

const linesIn = (text: string): string[] => (text ? text.replace(/\n$/, "").split("\n") : []);

/** The whole file, with the change's additions marked and its removals put back in their places. */
export function rowsOf({ text, hunks }: { text: string; hunks: string }): CodeRow[] {
  const lines = linesIn(text);
  const rows: CodeRow[] = [];
  let number = 1;
  const add = (mark: CodeRow["mark"], line = ""): void => {
    rows.push({ number, mark, text: line.replace(/\r$/, "") });
    if (mark !== "-") number += 1;
  };
  const keepUpTo = (end: number): void => {
    while (number < end) add(" ", lines[number - 1]);
  };
  for (const line of linesIn(hunks)) {
    const [, start, size] = HUNK_HEAD.exec(line) ?? [];
    // A hunk with no new lines names the line before it.
    if (start) keepUpTo(Number(start) + Number(size === "0"));
    else if (/^[ +-]/.test(line)) add(line[0] as CodeRow["mark"], line.slice(1));
  }
  keepUpTo(lines.length + 1);
  return rows;
}

export const renderRow = ({ number, mark, text }: CodeRow): string =>
  `${mark === "-" ? "" : number}${mark}${text}`.trimEnd();
