import { loadConfig } from "../../catalog/config.ts";
import { type Field, typeOf } from "../../engine/fields/index.ts";
import { refuseProblems } from "../../error.ts";
import type { Card } from "../../spec/card.ts";
import { invalidInput } from "../../spec/source.ts";
import { loadTable } from "../../store/documents.ts";
import type { Project } from "../../store/project.ts";
import { count, either, quoted, some } from "../../text/words.ts";
import { type Defined, type KindInput, refuseOtherOptions } from "../kind.ts";
import { loadContexts } from "../poll/contexts.ts";
import { MAX_CALLS, optionOrders } from "../poll/define.ts";
import { type Definition, declaredContexts, listedCards } from "../poll/definition.ts";
import { loadDefinitionFile } from "../poll/definition-file.ts";
import type { PollInput } from "../poll/options.ts";
import { namesUsed } from "../poll/template.ts";
import { JURY } from "../poll/traits.ts";
import type { ItemsDefinition } from "./definition.ts";
import type { ItemOptions } from "./options.ts";
import { itemsOf, parseItemTable, placeholderProblem } from "./read.ts";
import { alwaysAsked } from "./voting.ts";

/** The field that decides: the one that is named, or the only one that is counted, or that could be. */
function primaryOf({ tally, answer }: Definition, file: string): string {
  if (tally.primary) return tally.primary;
  const listed = [tally.rate ?? [], tally.counts, tally.numbers].flat();
  const countable = Object.keys(answer.fields).filter((name) => typeOf(answer.fields[name] as Field).counting);
  const [only, ...others] = new Set(listed.length ? listed : countable);
  if (!only) throw invalidInput(`${file} has no field to vote in. Add one of type enum, boolean or integer.`);
  if (others.length === 0) return only;
  const names = either([only, ...others].map(quoted));
  throw invalidInput(`${file}: the verdict could be ${names}. Name one as tally.primary.`);
}

function jurorProblems(jurors: Card[], file: string): string[] {
  return jurors.flatMap((juror) =>
    ["backend", "model"]
      .filter((key) => key in juror && (typeof juror[key] !== "string" || juror[key] === ""))
      .map((key) => `${file}: the ${key} of juror ${juror.id} must be a name, not ${quoted(juror[key])}.`),
  );
}

function* notesOn(definition: ItemsDefinition, jurors: number, template: string): Generator<string> {
  const { items, columns } = definition;
  const most = items.length * jurors;
  const least = items.reduce((sum, item) => sum + alwaysAsked(definition, item, jurors), 0);
  yield `${count(items.length, "item")}, of which the jurors see ${some(columns.map(quoted))}.`;
  if (least < most)
    yield `It takes ${least} to ${most} calls: once an item's majority is settled, no more jurors are asked. --all asks them all.`;
  if (jurors % 2 === 0) yield `${jurors} jurors can tie, which leaves an item without a verdict.`;
  const used = namesUsed(template, "context");
  for (const name of declaredContexts(definition))
    if (!used.includes(name)) yield `The template has no {{context.${name}}}, so no juror will see that context.`;
}

/** Checks a jury's files and its items. Nothing is written. */
export async function defineItems(
  { items: file, gold, all = false, ...input }: KindInput<ItemOptions> & PollInput,
  project: Project,
): Promise<Defined<ItemsDefinition>> {
  const flag = gold ? "--gold" : "--all";
  if (!file) throw invalidInput(`${flag} is for a jury over many items. Add --items FILE, or leave it out.`);
  refuseOtherOptions(input, ["definition", "context"], "a jury over many items");
  const asking = await loadDefinitionFile(project, input, JURY);
  if (!asking) throw invalidInput('--items needs a jury. Add a --definition whose kind is "jury".');
  const { written, source } = asking;
  const primary = primaryOf(written, source.name);
  const cards = listedCards(written);
  refuseProblems(jurorProblems(cards, source.name));
  const table = parseItemTable(await loadTable(project, file), gold);
  const template = asking.template(cards, (name) => placeholderProblem(table, name)).text;
  const voted = { name: primary, field: written.answer.fields[primary] as Field };
  const { columns, items } = itemsOf(table, namesUsed(template, "item"), voted);
  const { contexts, pictures, variants, notes } = await loadContexts(project, written, asking.showing(), false);
  const calls = items.length * cards.length;
  if (calls > MAX_CALLS)
    throw invalidInput(`The run could need ${calls} calls; the limit is ${MAX_CALLS}. Use fewer items or jurors.`);

  const warnings = table.notes;
  const definition: ItemsDefinition = {
    ...written,
    kind: "item-jury",
    primary,
    asksAll: all,
    warnings,
    columns,
    items,
    namesJobsById: items.every(({ id }) => /^\d{1,20}$/.test(id)),
  };
  // Nothing is sampled, so the same files ask the same jurors unless a seed says otherwise.
  const seed = input.seed ?? 0;
  const setup = { seed, variants, repeat: 1, calls, preset: input.preset, optionOrder: optionOrders(written, seed) };
  const allNotes = [...warnings, ...notes, ...notesOn(definition, cards.length, template)];
  const draft = { definition, template, cards, contexts, pictures, setup, notes: allNotes };
  return { draft, config: loadConfig(project) };
}
