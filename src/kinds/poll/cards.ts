import { sum } from "../../analysis/describe.ts";
import type { Setup } from "../../engine/study.ts";
import { type Card, cardText } from "../../spec/card.ts";
import { isNumber } from "../../spec/cut.ts";
import { parseProfile } from "../../spec/profile.ts";
import { invalidInput, MIB, type Source } from "../../spec/source.ts";
import type { TableSource } from "../../spec/table/table.ts";
import { parseUnits } from "../../spec/units.ts";
import { loadTable } from "../../store/documents.ts";
import { loadBundled, loadInput, type Project } from "../../store/project.ts";
import { oneLine } from "../../text/escape.ts";
import { dealPopulation } from "./deal/population.ts";
import { type Deal, dealProfile } from "./deal/profile.ts";
import { type Definition, listedCards } from "./definition.ts";
import type { PollInput } from "./options.ts";
import { evenStarts, MOST_VALUES } from "./tally/groups.ts";
import { namesUsed } from "./template.ts";

export interface Dealt extends Pick<Setup, "audience" | "population"> {
  cards: Card[];
  /** The audience in words: those of --audience, or else the profile's. */
  target?: string;
  /** The cards hold only traits that a member of any audience could have. */
  fitsAnyAudience?: boolean;
  /** The fields that split a panel into groups. A number comes with its bands, as in `age:30,45`. */
  segments?: string[];
  /** What was left out of a table. */
  notes?: string[];
}

/** A preset's own profiles. */
export interface StockProfiles {
  profile?: Source;
  /** Dealt in place of `profile` when --audience says who the cards are. */
  anyAudience?: Source;
}

/** The default audience: US adults in their real shares, or traits that fit whomever --audience names. */
export const defaultProfiles = (): Required<StockProfiles> => ({
  profile: loadBundled("presets", "buyer-panel", "profile.yml"),
  anyAudience: loadBundled("presets", "buyer-panel", "any-audience.yml"),
});

/** The fields of the default profile that are worth grouping a small panel by. */
export const DEFAULT_SEGMENTS = ["paying_bills", "sex"];

export const MAX_CARDS_MIB = 128;

const sizeOf = (card: Card): number =>
  sum(Object.entries(card).map(([field, value]) => field.length + String(value).length));

function dealOf({ n, seed = 0 }: PollInput, idPrefix: string): Deal {
  if (n === undefined) throw invalidInput("A panel needs its size: add --n, as in --n 24.");
  return { n, seed, idPrefix };
}

function dealFromProfile(source: Source, input: PollInput, idPrefix: string, stock: boolean): Dealt {
  const profile = parseProfile(source);
  const cards = dealProfile(profile, dealOf(input, idPrefix));
  const n = cards.length;
  if (sum(cards.map(sizeOf)) > MAX_CARDS_MIB * MIB)
    throw invalidInput(
      `${n} cards would hold more than ${MAX_CARDS_MIB} MiB. Lower --n, or shorten the notes and pools.`,
    );
  return {
    cards,
    audience: { text: profile.target ?? `dealt from ${source.name}`, stock },
    target: profile.target,
    segments: profile.dimensions.map(({ name }) => name),
  };
}

/** How a field splits the cards, as `--by` would name it. Nothing if it has too many values and is no number. */
function segmentBy(field: string, cards: Card[]): string | undefined {
  const values = cards.map((card) => cardText(card[field]));
  const starts = evenStarts(values)?.map(String);
  // A huge or tiny number is written with an exponent, which names no band.
  if (starts?.every(isNumber)) return `${field}:${starts.join(",")}`;
  return new Set(values).size <= Math.min(MOST_VALUES, cards.length / 2) ? field : undefined;
}

function dealFromPopulation(source: TableSource, input: PollInput, idPrefix: string): Dealt {
  const { columns = [], weight } = input;
  const { cards, rows, size, notes } = dealPopulation(source, { ...dealOf(input, idPrefix), columns, weight });
  const fields = Object.keys(cards[0] ?? {}).filter((field) => field !== "id");
  return {
    cards,
    notes,
    population: { file: source.name, columns: fields, rows, size, weight },
    audience: { text: `rows of ${source.name}${weight ? `, in proportion to ${weight}` : ""}`, stock: false },
    segments: fields.flatMap((field) => segmentBy(field, cards) ?? []),
  };
}

const NO_AUDIENCE =
  'A panel needs its audience: add --audience "a sentence", --profile FILE, or --population FILE --columns A,B.';

/** A stock card may contradict a sentence, so a sentence gets cards that fit anyone, where the preset has them. */
function dealStock(stock: StockProfiles, input: PollInput, idPrefix: string): Dealt {
  const { profile, anyAudience } = input.audience && !stock.profile && !stock.anyAudience ? defaultProfiles() : stock;
  if (input.audience && anyAudience) {
    const dealt = dealFromProfile(anyAudience, input, idPrefix, true);
    return { ...dealt, segments: dealt.segments?.slice(0, 2), fitsAnyAudience: true };
  }
  if (!profile) throw invalidInput(NO_AUDIENCE);
  return dealFromProfile(profile, input, idPrefix, true);
}

/** Deals the audience that the input names, or else the stock one. */
export async function dealAudience(
  project: Project,
  input: PollInput,
  idPrefix: string,
  stock: StockProfiles,
): Promise<Dealt> {
  const { profile, population, columns, weight, audience } = input;
  if (profile && population) throw invalidInput("Give --profile or --population, not both.");
  if (Boolean(population) !== Boolean(columns))
    throw invalidInput("--population FILE and --columns A,B go together. Only the named columns are sent to a model.");
  if (weight && !population) throw invalidInput("--weight names a column of a population: add --population FILE.");
  if (population)
    return describedAs(audience, dealFromPopulation(await loadTable(project, population), input, idPrefix));
  if (profile) return describedAs(audience, dealFromProfile(loadInput(project, profile), input, idPrefix, false));
  return describedAs(audience, dealStock(stock, input, idPrefix));
}

const CARDS_UNCHANGED =
  "The audience sentence is told to every unit, but neither filters nor changes the cards. Check that they fit it.";

function describedAs(sentence: string | undefined, dealt: Dealt): Dealt {
  if (!sentence) return dealt;
  const text = oneLine(sentence);
  const notes = [...(dealt.notes ?? []), ...(dealt.fitsAnyAudience ? [] : [CARDS_UNCHANGED])];
  return { ...dealt, notes, target: text, audience: { text, stock: false } };
}

/** The template of a run with --audience. The sentence stays behind its placeholder, so it is never expanded. */
export function tellingAudience(template: string, { fitsAnyAudience }: Dealt): string {
  const paragraphs = [template.trimEnd()];
  if (namesUsed(template, "target").length === 0)
    paragraphs.push("Whoever you answer for is in this group: {{target}}");
  if (!fitsAnyAudience) paragraphs.push("If a personal detail cannot be true of that group, ignore the detail.");
  return `${paragraphs.join("\n\n")}\n`;
}

/** Deals, lists or reads the cards. */
export async function loadCards(
  project: Project,
  poll: Definition,
  input: PollInput,
  stock: StockProfiles,
): Promise<Dealt> {
  if (poll.units.source === "profile") return dealAudience(project, input, poll.units.idPrefix, stock);
  if (poll.units.source === "list") return { cards: listedCards(poll) };
  if (!input.units) throw invalidInput("A fan-out needs its units: add --units FILE.");
  return parseUnits(await loadTable(project, input.units));
}
