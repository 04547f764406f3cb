import type { Setup } from "../../engine/study.ts";
import { MootError } from "../../error.ts";
import type { Card } from "../../spec/card.ts";
import { parseProfile } from "../../spec/profile.ts";
import { MIB, type Source } from "../../spec/source.ts";
import type { TableSource } from "../../spec/table/table.ts";
import { parseUnits } from "../../spec/units.ts";
import { loadTable } from "../../store/documents.ts";
import { loadInput, type Project } from "../../store/project.ts";
import { dealPopulation } from "./deal/population.ts";
import { type Deal, dealProfile } from "./deal/profile.ts";
import { type Definition, listedCards } from "./definition.ts";
import type { PollInput } from "./options.ts";

export interface Dealt extends Pick<Setup, "audience" | "population"> {
  cards: Card[];
  /** The profile's own words for its audience. */
  target?: string;
  /** The fields that split a panel into groups. */
  segments?: string[];
  /** What was left out of a table. */
  notes?: string[];
}

const MAX_CARDS_MIB = 128;

const sizeOf = (card: Card): number =>
  Object.entries(card).reduce((sum, [field, value]) => sum + field.length + String(value).length, 0);

const refuse = (message: string): MootError => new MootError("invalid-input", message);

function sizeOfPanel({ n }: PollInput): number {
  if (n === undefined) throw refuse("A panel needs its size: add --n, as in --n 24.");
  return n;
}

function dealFromProfile(source: Source, input: PollInput, deal: Omit<Deal, "n">, stock: boolean): Dealt {
  const profile = parseProfile(source);
  const n = sizeOfPanel(input);
  const cards = dealProfile(profile, { ...deal, n });
  if (cards.reduce((sum, card) => sum + sizeOf(card), 0) > MAX_CARDS_MIB * MIB)
    throw refuse(`${n} cards would hold more than ${MAX_CARDS_MIB} MiB. Lower --n, or shorten the notes and pools.`);
  return {
    cards,
    audience: { text: profile.target ?? `dealt from ${source.name}`, stock },
    target: profile.target,
    segments: profile.dimensions.map(({ name }) => name),
  };
}

function dealFromPopulation(source: TableSource, input: PollInput, deal: Omit<Deal, "n">): Dealt {
  const n = sizeOfPanel(input);
  const { cards, rows, notes } = dealPopulation(source, { ...deal, n, columns: input.columns ?? [] });
  const fields = Object.keys(cards[0] ?? {}).filter((field) => field !== "id");
  return {
    cards,
    notes,
    population: { file: source.name, columns: fields, rows },
    audience: { text: `rows of ${source.name}`, stock: false },
    segments: fields.filter((field) => new Set(cards.map((card) => card[field])).size <= Math.min(12, n / 2)),
  };
}

async function dealPanel(project: Project, input: PollInput, deal: Omit<Deal, "n">, stock?: Source): Promise<Dealt> {
  const { profile, population, columns } = input;
  if (profile && population) throw refuse("Give --profile or --population, not both.");
  if (Boolean(population) !== Boolean(columns)) {
    throw refuse("--population FILE and --columns A,B go together. Only the named columns are sent to a model.");
  }
  if (population) return dealFromPopulation(await loadTable(project, population), input, deal);
  const source = profile ? loadInput(project, profile) : stock;
  if (!source) throw refuse("A panel needs its audience: add --profile FILE, or --population FILE --columns A,B.");
  return dealFromProfile(source, input, deal, source === stock);
}

/** Deals, lists or reads the cards. `stock` is a preset's own profile. */
export async function draftCards(
  project: Project,
  definition: Definition,
  input: PollInput,
  seed: number,
  stock?: Source,
): Promise<Dealt> {
  const { units } = definition;
  if (units.source === "profile") return dealPanel(project, input, { seed, idPrefix: units.idPrefix }, stock);
  if (units.source === "list") return { cards: listedCards(definition) };
  if (!input.units) throw refuse("A fan-out needs its units: add --units FILE.");
  return parseUnits(await loadTable(project, input.units));
}
