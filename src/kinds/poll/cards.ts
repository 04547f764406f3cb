import { sum } from "../../analysis/describe.ts";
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
  sum(Object.entries(card).map(([field, value]) => field.length + String(value).length));

const refuse = (message: string): MootError => new MootError("invalid-input", message);

function dealOf({ n, seed = 0 }: PollInput, idPrefix: string): Deal {
  if (n === undefined) throw refuse("A panel needs its size: add --n, as in --n 24.");
  return { n, seed, idPrefix };
}

function dealFromProfile(source: Source, input: PollInput, idPrefix: string, stock: boolean): Dealt {
  const profile = parseProfile(source);
  const cards = dealProfile(profile, dealOf(input, idPrefix));
  const n = cards.length;
  if (sum(cards.map(sizeOf)) > MAX_CARDS_MIB * MIB)
    throw refuse(`${n} cards would hold more than ${MAX_CARDS_MIB} MiB. Lower --n, or shorten the notes and pools.`);
  return {
    cards,
    audience: { text: profile.target ?? `dealt from ${source.name}`, stock },
    target: profile.target,
    segments: profile.dimensions.map(({ name }) => name),
  };
}

function dealFromPopulation(source: TableSource, input: PollInput, idPrefix: string): Dealt {
  const { cards, rows, notes } = dealPopulation(source, { ...dealOf(input, idPrefix), columns: input.columns ?? [] });
  const fields = Object.keys(cards[0] ?? {}).filter((field) => field !== "id");
  const mostGroups = Math.min(12, cards.length / 2);
  return {
    cards,
    notes,
    population: { file: source.name, columns: fields, rows },
    audience: { text: `rows of ${source.name}`, stock: false },
    segments: fields.filter((field) => new Set(cards.map((card) => card[field])).size <= mostGroups),
  };
}

async function dealPanel(project: Project, input: PollInput, idPrefix: string, stock?: Source): Promise<Dealt> {
  const { profile, population, columns } = input;
  if (profile && population) throw refuse("Give --profile or --population, not both.");
  if (Boolean(population) !== Boolean(columns))
    throw refuse("--population FILE and --columns A,B go together. Only the named columns are sent to a model.");
  if (population) return dealFromPopulation(await loadTable(project, population), input, idPrefix);
  const source = profile ? loadInput(project, profile) : stock;
  if (!source) throw refuse("A panel needs its audience: add --profile FILE, or --population FILE --columns A,B.");
  return dealFromProfile(source, input, idPrefix, source === stock);
}

/** Deals, lists or reads the cards. `stock` is a preset's own profile. */
export async function loadCards(project: Project, poll: Definition, input: PollInput, stock?: Source): Promise<Dealt> {
  if (poll.units.source === "profile") return dealPanel(project, input, poll.units.idPrefix, stock);
  if (poll.units.source === "list") return { cards: listedCards(poll) };
  if (!input.units) throw refuse("A fan-out needs its units: add --units FILE.");
  return parseUnits(await loadTable(project, input.units));
}
