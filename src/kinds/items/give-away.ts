import { type Field, optionsOf } from "../../engine/fields/index.ts";
import { readBoolean } from "../../spec/table/cells.ts";
import { columnKey } from "../../spec/table/columns.ts";
import type { ItemVote } from "./definition.ts";

const ANSWER_WORDS = ["gold", "truth", "correct", "expected", "label", "verdict"];

/** The field that the jurors vote in. */
export interface VotedField {
  name: string;
  field: Field;
}

const wordsOf = (name: string): string[] => name.split(/[^\p{L}\p{N}]+|(?<=\p{Ll})(?=\p{Lu})/u).map(columnKey);

/**
 * Whether a column seems to hold the right answers. Yes, no and numbers fill many an innocent column, so those need
 * a second sign: the column's name or, for yes and no, that only some rows were given the one or the other.
 */
export function holdsAnswers(
  column: { name: string; cells: string[] },
  { name, field }: VotedField,
  readVote: (cell: string) => ItemVote | undefined,
): boolean {
  const filled = column.cells.filter(Boolean);
  if (filled.length === 0) return false;
  if (columnKey(column.name) === columnKey(name)) return true;
  const votes = filled.flatMap((cell) => readVote(cell) ?? []);
  const words = wordsOf(column.name);
  const hasTellingName = [...ANSWER_WORDS, columnKey(name)].some((word) => words.includes(word));
  if (hasTellingName && 2 * votes.length > filled.length) return true;
  if (votes.length < filled.length) return false;
  const options = optionsOf(field);
  if (!options && field.type !== "boolean") return false;
  const isYesNo = filled.every((cell) => readBoolean(cell) !== undefined);
  return !isYesNo || (filled.length < column.cells.length && new Set(votes).size > 1);
}
