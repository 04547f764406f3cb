import { isDeepStrictEqual } from "node:util";
import { optionCalled, optionOf, YES_NO } from "../../../engine/conditions.ts";
import { type Field, optionsOf, typeOf } from "../../../engine/fields/index.ts";
import type { MootError } from "../../../error.ts";
import { bandsWithin } from "../../../spec/bands.ts";
import { type CardValue, cardText } from "../../../spec/card.ts";
import { type Cut, isNumber, numberTest, parseFilter, parseGrouping, splitValues } from "../../../spec/cut.ts";
import { invalidInput } from "../../../spec/source.ts";
import { amountReader } from "../../../spec/table/amounts.ts";
import { columnKey } from "../../../spec/table/columns.ts";
import { either, quoted, some, suggestion } from "../../../text/words.ts";
import type { Poll } from "../definition.ts";
import { given, shownAnswers, type VariantAnswers, valuesOf } from "./answers.ts";
import { areNumbers, evenStarts, type Frame, type Grouping, groupingFrom } from "./groups.ts";

const FIELDS_LISTED = 50;
const NOTHING_TICKED = "(none)";
const VARIES = "(differs by variant)";

/** One field of every card, as the values by which it is grouped. */
interface Column {
  field: string;
  isAnswer: boolean;
  held: string[][];
  /** For an answer: what each card said to each variant. */
  byVariant?: string[][][];
  /** Values that are valid although nobody may hold them. */
  options: string[];
}

/** A card is grouped by an answer only if it gave the same one to every variant. */
function answerColumn(field: string, declared: Field, variants: VariantAnswers[]): Column {
  function named(value: unknown): string[] {
    const all = [value].flat().map(optionOf);
    if (all.length === 0) return [NOTHING_TICKED];
    return declared.type === "rank" ? all.slice(0, 1) : all.sort();
  }
  const columns = variants.map((variant) => valuesOf(variant, field));
  const byVariant = (columns[0] ?? []).map((_, place) => given(columns.map((values) => values[place])).map(named));
  const held = byVariant.map(([first = [], ...others]) => {
    return others.every((other) => other.join("\n") === first.join("\n")) ? first : [VARIES];
  });
  const options = declared.type === "boolean" ? YES_NO : (optionsOf(declared) ?? []);
  return { field, isAnswer: true, held, byVariant, options };
}

export const traitsIn = (cards: Poll["cards"]): string[] =>
  [...new Set(cards.slice(0, 1000).flatMap(Object.keys))].filter((name) => name !== "id");

/** A trait as a filter names it. */
export const traitText = (value: CardValue | undefined): string =>
  typeof value === "boolean" ? optionOf(value) : cardText(value);

/** Lists the traits and the questions that a filter could have named. */
export function unknownField(typed: string, traits: string[], questions: string[], note = ""): MootError {
  const lists = Object.entries({ traits, questions }).filter(([, names]) => names.length > 0);
  const known = lists.map(([what, names]) => ` Its ${what}: ${some(names, FIELDS_LISTED)}.`).join("");
  const advice = suggestion(typed, [...traits, ...questions]) || known + note;
  return invalidInput(`The run has no trait or answer ${quoted(typed)} to cut by.${advice}`);
}

/** A trait goes before an answer of the same name, which is then `answer.NAME`. */
function columnOf({ cards, definition }: Poll, variants: VariantAnswers[], typed: string): Column {
  const traits = traitsIn(cards);
  const answers = Object.entries(definition.answer.fields).filter(
    ([, field]) => !typeOf(field).isText && field.type !== "list",
  );
  const same = (name: string, other: string): boolean => name.toLowerCase() === other.toLowerCase();
  const trait = traits.find((name) => name === typed) ?? traits.find((name) => columnKey(name) === columnKey(typed));
  if (trait) return { field: trait, isAnswer: false, held: cards.map((card) => [traitText(card[trait])]), options: [] };
  const [name, declared] = answers.find(([own]) => same(own, typed.replace(/^answer\./, ""))) ?? [];
  const isShares = definition.method === "shares";
  if (name && declared && !isShares) return answerColumn(name, declared, variants);
  if (name)
    throw invalidInput(
      `${name} is a question, and each card answers for 100 people who differ on it. Cut by a trait, or run it with --method votes.`,
    );
  if (isShares)
    throw unknownField(typed, traits, [], " Under shares, no question can cut a tally: that needs --method votes.");
  const questions = answers.map(([own]) => own);
  throw unknownField(typed, traits, questions);
}

/**
 * With versions and a ladder, a cut reads an answer at the compared price. Where cards gave another at other prices,
 * choosing them by it favours or harms that price, so the prices cannot be tested against each other.
 */
export function variesByPrice(study: Poll, all: VariantAnswers[], field: string): boolean {
  const shown = shownAnswers(study, all);
  if (shown.length === all.length) return false;
  return !isDeepStrictEqual(columnOf(study, shown, field).held, columnOf(study, all, field).held);
}

const valuesIn = ({ held }: Pick<Column, "held">): string[] =>
  [...new Set(held.flat())].filter((value) => value !== "" && value !== VARIES);

type Values = Pick<Column, "field" | "held" | "options">;

/** The values that a filter names: one that holds a comma as it is, or else several with commas between them. */
function valuesNamed(column: Values, typed: string): string[] {
  const known = [...new Set([...column.options, ...column.held.flat()])];
  const whole = optionCalled(typed, known);
  if (whole !== undefined) return [whole];
  return splitValues(typed, (value) => optionCalled(value, known) !== undefined).map((word) => {
    const found = optionCalled(word, known);
    if (found !== undefined) return found;
    if (isNumber(word.trim()) && known.some(isNumber)) return word.trim();
    throw invalidInput(
      `${column.field} is never ${quoted(word)}.${suggestion(word, known) || ` It is ${some(known.map(quoted), 20)}.`}`,
    );
  });
}

/** The test that a filter puts to the values that someone holds in a column. */
export function filterTest(column: Values, typed: string): (values: string[]) => boolean {
  const filter = parseFilter(typed);
  const isEquality = ["=", "!="].includes(filter.sign);
  const known = valuesIn(column);
  const isNamed = isEquality && !isNumber(filter.value) && known.includes(filter.value);
  const bands = isNamed ? undefined : bandsWithin(filter, known);
  const plain = amountReader(known);
  // A limit may be written as the column is, as in spend>$500.
  const value = isEquality ? filter.value : amountReader([...known, filter.value])(filter.value);
  const inRange = !isNamed && !bands && known.map(plain).some(isNumber) ? numberTest({ ...filter, value }) : undefined;
  if (!bands && !inRange && !isEquality)
    throw invalidInput(
      `--where ${quoted(typed)} compares numbers, and ${column.field} is ${some(known.map(quoted))}. Name values, as in ${column.field}=A,B.`,
    );
  const wanted = bands ?? (inRange ? [] : valuesNamed(column, filter.value));
  const fits = (held: string): boolean =>
    inRange ? isNumber(plain(held)) && inRange(Number(plain(held))) : wanted.includes(held);
  return (values) => values.some(fits) !== (filter.sign === "!=");
}

/** Whether each card passes, on every variant that it answered. One with no value, as when it was not asked, does not. */
export function passing(study: Poll, variants: VariantAnswers[], typed: string): boolean[] {
  const { field, held, byVariant, options } = columnOf(study, variants, parseFilter(typed).field);
  const said = byVariant ?? held.map((values) => [values]);
  const passes = filterTest({ field, options, held: said.flat() }, typed);
  return said.map((own) => own.length > 0 && own.every(passes));
}

/** Whether a filter picks other cards at the compared price than at every price. */
export const picksByPrice = (study: Poll, all: VariantAnswers[], typed: string): boolean =>
  !isDeepStrictEqual(passing(study, shownAnswers(study, all), typed), passing(study, all, typed));

function groupingBy(study: Poll, variants: VariantAnswers[], typed: string): Grouping {
  const { field, starts: asked } = parseGrouping(typed);
  const column = columnOf(study, variants, field);
  const values = column.held.flat().filter((value) => value !== VARIES);
  // The run's own bands stay, even where a filter leaves no number to put in them.
  const isOwn = study.definition.tally.groupBy.includes(typed);
  if (asked && !isOwn && !areNumbers(values))
    throw invalidInput(`${column.field} is no number, so it has no bands. Use --by ${column.field}.`);
  return { ...groupingFrom(column.field, column.held, asked ?? evenStarts(values)), isAnswer: column.isAnswer };
}

/** The cards that pass every filter and their answers, grouped as asked. Without `by`, the run's own groups stay. */
export function applyCut(frame: Frame, variants: VariantAnswers[], { by, where }: Cut): [Frame, VariantAnswers[]] {
  const filters = where.map((typed) => passing(frame, shownAnswers(frame, variants), typed));
  const keep = <T>(list: T[]): T[] => list.filter((_, place) => filters.every((passes) => passes[place]));
  const cards = keep(frame.cards);
  const always = variants.length > 1 ? " on every variant" : "";
  if (cards.length === 0) throw invalidInput(`No card has ${either(where, "and")}${always}. Loosen --where.`);
  const kept = variants.map(({ name, counted, owed, repeats }) => ({
    name,
    counted: keep(counted),
    owed: keep(owed),
    repeats: keep(repeats),
  }));
  const fields = by.length ? by : frame.definition.tally.groupBy;
  const groupings = fields.map((typed) => groupingBy({ ...frame, cards }, shownAnswers(frame, kept), typed));
  const repeated = groupings.find(({ field }, i) => groupings.findIndex((other) => other.field === field) < i);
  if (repeated) throw invalidInput(`--by names ${repeated.field} twice. Give it once.`);
  return [{ ...frame, cards, groupings }, kept];
}
