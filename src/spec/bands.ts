import { either, quoted } from "../text/words.ts";
import { type Filter, numberTest } from "./cut.ts";
import { invalidInput } from "./source.ts";

/** A value that stands for a range of numbers, such as "45-54" or "70+". */
interface Band {
  name: string;
  low: number;
  high: number;
  /** The numbers at its ends are not in it, as in "under 18". */
  isOpen: boolean;
}

const NUMBER = String.raw`(\d+(?:\.\d+)?)`;
const FORMS: [pattern: string, ends: (x: number, y: number) => [number, number], isOpen?: true][] = [
  [NUMBER, (x) => [x, x]],
  [`${NUMBER} ?(?:-|–|\\.\\.|to) ?${NUMBER}`, (x, y) => [x, y]],
  [`${NUMBER} ?(?:\\+|(?:or|and) (?:more|over|older|above|up))`, (x) => [x, Infinity]],
  [`${NUMBER} (?:or|and) (?:less|fewer|under|younger|below)`, (x) => [-Infinity, x]],
  [`(?:over|above|more than|>) ?${NUMBER}`, (x) => [x, Infinity], true],
  [`(?:under|below|less than|<) ?${NUMBER}`, (x) => [-Infinity, x], true],
];

/** How far inside an open end a band is taken to begin. */
const NUDGE = 1e-6;

function parseBand(name: string): Band | undefined {
  for (const [pattern, ends, isOpen = false] of FORMS) {
    const found = new RegExp(`^${pattern}$`, "i").exec(name);
    if (!found) continue;
    const [low, high] = ends(Number(found[1]), Number(found[2]));
    return low <= high ? { name, low, high, isOpen } : undefined;
  }
  return undefined;
}

/** Nothing unless every value is a band, and not all are single numbers. */
function parseBands(values: string[]): Band[] | undefined {
  const bands = values.flatMap((value) => parseBand(value) ?? []);
  const areBands = bands.length === values.length && bands.some(({ low, high }) => low < high);
  return areBands ? bands.sort((a, b) => a.low - b.low) : undefined;
}

/** The lowest and the highest number in a band. An edge that two ranges share, as in 0-10 and 10-20, is in neither. */
function extremes({ low, high, isOpen }: Band, all: Band[]): [number, number] {
  const ranges = low < high ? all.filter((other) => other.low < other.high && !other.isOpen) : [];
  const skipsLow = isOpen || ranges.some((other) => other.high === low);
  const skipsHigh = isOpen || ranges.some((other) => other.low === high);
  return [skipsLow ? low + NUDGE : low, skipsHigh ? high - NUDGE : high];
}

function edgesText(bands: Band[]): string {
  const listed = (edges: number[]): string => either(edges.filter(Number.isFinite).map(String), "and") || "no number";
  return `start at ${listed(bands.map(({ low }) => low))}, and end at ${listed(bands.map(({ high }) => high))}`;
}

/** The values that a comparison or a range takes in, if they are all bands. One that would split a band is refused. */
export function bandsWithin(filter: Filter, values: string[]): string[] | undefined {
  const passes = numberTest(filter);
  const bands = passes && parseBands(values);
  if (!passes || !bands) return undefined;
  const limit = Number.parseFloat(filter.value);
  const isWithin = (band: Band): boolean => {
    const [low, high] = extremes(band, bands);
    const probes = low < limit && limit < high ? [low, limit, high] : [low, high];
    if (probes.every(passes)) return true;
    if (!probes.some(passes)) return false;
    const typed = quoted(filter.field + filter.sign + filter.value);
    throw invalidInput(
      `--where ${typed} splits the band ${quoted(band.name)}. Take whole bands: they ${edgesText(bands)}.`,
    );
  };
  return bands.filter(isWithin).map(({ name }) => name);
}
