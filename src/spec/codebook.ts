import * as z from "zod";
import { refuseProblems } from "../error.ts";
import { quoted } from "../text/words.ts";
import { sentence } from "./card.ts";
import { parseSource, readData } from "./document.ts";
import { invalidInput, type Source } from "./source.ts";
import { parseTable, type Table, type TableSource } from "./table/table.ts";

export const MAX_THEMES = 50;

const themeName = sentence(120).trim();
const theme = z.union(
  [themeName.transform((name) => ({ name })), z.strictObject({ name: themeName, meaning: sentence(500).optional() })],
  "must be a name of up to 120 characters, or { name: …, meaning: … }",
);
const themes = z.array(theme).min(1).max(MAX_THEMES);

type Themes = z.output<typeof themes>;

/** One list for every open question, or a list for each of some questions. */
export type Codebook = Themes | Record<string, Themes>;

/** A codebook, as it is written. */
export type CodebookInput = z.input<typeof themes> | Record<string, z.input<typeof themes>>;

const LIST_MARK = /^([-*•]|\d+[.)])\s+/;
/** A heading, a rule or a code fence. */
const NO_THEME = /^(#+ |[-=*_]{3,}\s*$|```)/;
/** As a spreadsheet saves it in a .txt file, or as Markdown draws it. */
const TABLE_HEADER = /^[| "]*theme[ "]*[,;\t|][ "]*(meaning|description|definition)[ "]*([,;\t|]|$)/im;

interface Written {
  /** Where it stands, for an error. */
  place: string;
  name: string;
  meaning?: string;
}

function refuseRepeats(file: string, list: Themes): Themes {
  const names = list.map(({ name }) => name.toLowerCase());
  const repeated = list.filter((_, i) => names.indexOf(names[i] as string) < i);
  refuseProblems(repeated.map(({ name }) => `${file} repeats the theme ${quoted(name)}. List each once.`));
  return list;
}

function checked(file: string, written: Written[]): Themes {
  if (written.length === 0 || written.length > MAX_THEMES)
    throw invalidInput(`${file} has ${written.length} themes. Write 1 to ${MAX_THEMES}, one to a line.`);
  const parsed = written.map(
    ({ name, meaning }) => theme.safeParse({ name, meaning: meaning?.trim() || undefined }).data,
  );
  const bad = written.filter((_, i) => !parsed[i]);
  refuseProblems(
    bad.map(({ place }) => `${place}: a theme has a name of 1 to 120 characters, and a meaning of up to 500.`),
  );
  return refuseRepeats(file, parsed as Themes);
}

/** A theme to a line, perhaps with a list's mark before it and its meaning after a colon. */
function parseLines({ name: file, text }: Source): Themes {
  const written = text.split(/\r\n?|\n/).flatMap((line, i) => {
    if (!line.trim() || NO_THEME.test(line)) return [];
    const plain = line.trim().replace(LIST_MARK, "").replaceAll("**", "");
    const [name = "", ...rest] = plain.split(/:\s|：|\t/);
    return { place: `${file}:${i + 1}`, name, meaning: rest.join(": ") };
  });
  return checked(file, written);
}

function parseLists(source: Source): Codebook {
  if (Array.isArray(readData(source))) return refuseRepeats(source.name, parseSource(source, themes));
  const byQuestion = z.record(z.string(), themes, "must be a list of themes, or a list under each question's id");
  const lists = parseSource(source, byQuestion);
  if (Object.keys(lists).length === 0) throw invalidInput(`${source.name} has no themes. Write a list of them.`);
  for (const list of Object.values(lists)) refuseRepeats(source.name, list);
  return lists;
}

function parseRows(file: string, { header, rows, positions: [at = 0] }: Table): Themes {
  const meaningAt = header.findIndex((name) => /^(meaning|description|definition)$/i.test(name));
  const written = rows.map(({ number, cells }) => {
    return { place: `${file}: row ${number}`, name: cells[at] ?? "", meaning: cells[meaningAt] };
  });
  return checked(file, written);
}

/** Reads JSON, YAML, a table or lines of text. The notes say what a table left out. */
export function parseCodebook(source: TableSource): { codebook: Codebook; notes: string[] } {
  if ("sheets" in source || /\.(csv|tsv)$/i.test(source.name) || TABLE_HEADER.test(source.text.slice(0, 2000))) {
    const table = parseTable(source, ["theme"]);
    return { codebook: parseRows(source.name, table), notes: table.notes };
  }
  const isData = /\.(json|ya?ml)$/i.test(source.name) || /^\s*[[{]\s*["{]/.test(source.text);
  return { codebook: isData ? parseLists(source) : parseLines(source), notes: [] };
}
