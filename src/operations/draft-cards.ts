import { dealPopulation } from "../deal/population.ts";
import { dealProfile } from "../deal/profile.ts";
import { MootError, refuseProblems } from "../error.ts";
import type { Setup } from "../plan/study.ts";
import type { Card } from "../spec/card.ts";
import { type Definition, listedCards } from "../spec/definition.ts";
import { parseProfile } from "../spec/profile.ts";
import { MIB, type Source } from "../spec/source.ts";
import { parseUnits } from "../spec/units.ts";
import { loadInput, type Project } from "../store/project.ts";
import { flagOf, type StudyInput } from "./study-input.ts";

export interface Dealt extends Pick<Setup, "audience" | "population"> {
  cards: Card[];
  /** The profile's own words for its audience. */
  target?: string;
  /** The fields that split a panel into groups. */
  segments?: string[];
}

const FLAGS = {
  panel: ["profile", "population", "columns", "n", "variant", "ladder", "repeat"],
  jury: ["variant", "ladder", "repeat"],
  fanout: ["units"],
} as const;

const MAX_CARDS_MIB = 128;

const sizeOf = (card: Card): number =>
  Object.entries(card).reduce((sum, [field, value]) => sum + field.length + String(value).length, 0);

const refuse = (message: string): MootError => new MootError("invalid-input", message);

export function refuseForeignFlags({ kind }: Definition, input: StudyInput): void {
  const own: readonly string[] = FLAGS[kind];
  const foreign = [...FLAGS.panel, ...FLAGS.fanout].filter((key) => input[key] !== undefined && !own.includes(key));
  refuseProblems(foreign.map((key) => `${flagOf(key)} does not apply to a ${kind}. Leave it out.`));
}

function dealPanel(
  project: Project,
  input: StudyInput,
  deal: { seed: number; idPrefix: string },
  stock?: Source,
): Dealt {
  const { profile: file, population, columns, n } = input;
  if (file && population) throw refuse("Give --profile or --population, not both.");
  if (Boolean(population) !== Boolean(columns)) {
    throw refuse("--population FILE and --columns A,B go together. Only the named columns are sent to a model.");
  }
  const source = population ? loadInput(project, population) : file ? loadInput(project, file) : stock;
  if (!source) throw refuse("A panel needs its audience: add --profile FILE, or --population FILE --columns A,B.");
  const profile = columns ? undefined : parseProfile(source);
  if (n === undefined) throw refuse("A panel needs its size: add --n, as in --n 24.");
  if (profile) {
    const audience = { text: profile.target ?? `dealt from ${source.name}`, stock: source === stock };
    const cards = dealProfile(profile, { ...deal, n });
    if (cards.reduce((sum, card) => sum + sizeOf(card), 0) > MAX_CARDS_MIB * MIB)
      throw refuse(`${n} cards would hold more than ${MAX_CARDS_MIB} MiB. Lower --n, or shorten the notes and pools.`);
    return {
      cards,
      audience,
      target: profile.target,
      segments: profile.dimensions.map(({ name }) => name),
    };
  }
  const { cards, rows } = dealPopulation(source, { ...deal, n, columns: columns ?? [] });
  const fields = Object.keys(cards[0] ?? {}).filter((field) => field !== "id");
  return {
    cards,
    population: { file: source.name, columns: fields, rows },
    audience: { text: `rows of ${source.name}`, stock: false },
    segments: fields.filter((field) => new Set(cards.map((card) => card[field])).size <= Math.min(12, n / 2)),
  };
}

/** Deals, lists or reads the cards. `stock` is a preset's own profile. */
export function draftCards(
  project: Project,
  definition: Definition,
  input: StudyInput,
  seed: number,
  stock?: Source,
): Dealt {
  const { units } = definition;
  if (units.source === "profile") return dealPanel(project, input, { seed, idPrefix: units.idPrefix }, stock);
  if (units.source === "list") return { cards: listedCards(definition) };
  if (!input.units) throw refuse("A fan-out needs its units: add --units FILE.");
  return { cards: parseUnits(loadInput(project, input.units)) };
}
