import * as z from "zod";
import { refuseProblems } from "../error.ts";
import { quoted } from "../text/words.ts";
import { sentence } from "./card.ts";
import { parseSource, readData } from "./document.ts";
import type { Source } from "./source.ts";
import type { Table } from "./table/table.ts";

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
const HEADING_OR_RULE = /^(#+ |[-=*_]{3,}\s*$)/;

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
    refuseProblems([`${file} has ${written.length} themes. Write 1 to ${MAX_THEMES}, one to a line.`]);
  const parsed = written.map(
    ({ name, meaning }) => theme.safeParse({ name, meaning: meaning?.trim() || undefined }).data,
  );
  const bad = written.filter((_, i) => !parsed[i]);
  refuseProblems(
    bad.map(({ place }) => `${place}: a theme has a name of 1 to 120 characters, and a meaning of up to 500.`),
  );
  return refuseRepeats(file, parsed as Themes);
}

/** A theme to a line, perhaps with a list's mark before it and its meaning after a colon. Headings, rules and bold are passed over. */
function parseLines({ name: file, text }: Source): Themes {
  const written = text.split(/\r\n?|\n/).flatMap((line, i) => {
    if (!line.trim() || HEADING_OR_RULE.test(line)) return [];
    const [name = "", ...rest] = line
      .trim()
      .replace(LIST_MARK, "")
      .replaceAll("**", "")
      .split(/:\s|\t/);
    return { place: `${file}:${i + 1}`, name, meaning: rest.join(": ") };
  });
  return checked(file, written);
}

export function parseCodebook(source: Source): Codebook {
  if (!/\.(json|ya?ml)$/i.test(source.name)) return parseLines(source);
  if (Array.isArray(readData(source))) return refuseRepeats(source.name, parseSource(source, themes));
  const lists = parseSource(
    source,
    z.record(z.string(), themes, "must be a list of themes, or a list under each question's id"),
  );
  if (Object.keys(lists).length === 0) refuseProblems([`${source.name} has no themes. Write a list of them.`]);
  for (const list of Object.values(lists)) refuseRepeats(source.name, list);
  return lists;
}

export function tableCodebook(file: string, { header, rows, positions: [at = 0] }: Table): Codebook {
  const meaningAt = header.findIndex((name) => /^(meaning|description|definition)$/i.test(name));
  const written = rows.map(({ number, cells }) => {
    return { place: `${file}: row ${number}`, name: cells[at] ?? "", meaning: cells[meaningAt] };
  });
  return checked(file, written);
}
