import { clip, spokenName } from "../../text/words.ts";
import { fieldName } from "../card.ts";
import { RESERVED_FIELDS } from "../profile.ts";
import { fieldsOf } from "./columns.ts";
import { parseTable, type TableSource } from "./table.ts";

const SAMPLED_ROWS = 1000;
const MAX_GROUPS = 30;

const PERSONAL_HEADER =
  /name|mail|phone|mobile|address|street|birth|postcode|password|\b(id|zip|tel|dob|ssn|ip|contact|nom|nombre)\b|\b(first|last)$/i;
const EMAIL = /\S@\S+\.\S/;
const PHONE = /^(?!\d{4}-\d\d-\d\d)\+?(\d[ ().-]*){9,}$/;
const NUMBER = /^\D{0,3}\d[\d.,\s]*\D{0,3}$/;
const FULL_NAME = /^\p{Lu}[\p{L}'’.-]+(,? \p{Lu}[\p{L}'’.-]*){1,3}$/u;

export interface ColumnOverview {
  name: string;
  examples: string[];
  /** It looks like names, addresses or something else that identifies a person. */
  isPersonal: boolean;
  /** It sorts people into a few groups, and identifies nobody. */
  isSuggested: boolean;
  /** It could be a weight. */
  isNumbers: boolean;
  /** Its header cannot be a card's field. */
  isUnusable: boolean;
}

function describeColumn(name: string, cells: string[]): ColumnOverview {
  const values = [...new Set(cells)].map((cell) => clip(cell, 200));
  const areMost = (pattern: RegExp): boolean =>
    values.filter((value) => pattern.test(value)).length > values.length / 2;
  const hasEmail = values.some((value) => EMAIL.test(value));
  const isPersonal = PERSONAL_HEADER.test(spokenName(name)) || hasEmail || areMost(PHONE) || areMost(FULL_NAME);
  const [field = ""] = fieldsOf([name]);
  const isUnusable = RESERVED_FIELDS.includes(field) || !fieldName.safeParse(field).success;
  const isGrouping = values.length > 0 && values.length <= Math.min(MAX_GROUPS, cells.length / 2);
  const isSuggested = (isGrouping || field === "age") && !isPersonal && !isUnusable;
  const isNumbers = !isPersonal && areMost(NUMBER);
  const examples = values.slice(0, 3).map((value) => clip(value, 30));
  return { name, examples, isPersonal, isSuggested, isNumbers, isUnusable };
}

/** What a list of people holds, for choosing the columns that a model may see. */
export function overviewOf(source: TableSource): { rows: number; columns: ColumnOverview[] } {
  const { header, rows: all } = parseTable(source, []);
  // A closing line with one cell of several, such as "Total", is nobody.
  const end = all.findLastIndex(({ cells }) => cells.filter(Boolean).length > 1) + 1;
  const rows = end && header.length > 2 ? all.slice(0, end) : all;
  const sample = rows.slice(0, SAMPLED_ROWS);
  const cellsAt = (position: number): string[] => sample.map(({ cells }) => cells[position] ?? "").filter(Boolean);
  return { rows: rows.length, columns: header.flatMap((name, i) => (name ? describeColumn(name, cellsAt(i)) : [])) };
}
