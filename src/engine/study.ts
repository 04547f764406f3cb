import type { Card } from "../spec/card.ts";
import type { Picture } from "../spec/picture.ts";
import { openingOf } from "../text/words.ts";
import type { Audits } from "./audit.ts";

/** One version of what the units are shown. A plain run has exactly one. */
export interface Variant {
  /** The file as typed, the ladder's value, or both, as in "a.md at $29". No job ever sees it. */
  name: string;
  /** By context name: its key in `Study.contexts` or `Study.pictures`. */
  files: Record<string, string>;
  /** By context name: a short text that stays in its place in the template. */
  values: Record<string, string>;
  /** Only with both versions and a ladder: the version's name, and the price's place in `Setup.ladder.values`. */
  offer?: { version: string; rung: number };
}

/** What was asked for, beyond the definition. */
export interface Setup {
  /** Null where nothing is dealt. */
  seed: number | null;
  variants: Variant[];
  repeat: number;
  /** Planned jobs over all variants, repeats and rounds. */
  calls: number;
  /** With a ladder, variant i gives this context `values[i]`. They rise. With versions too, each has them all in turn. */
  ladder?: { context: string; values: number[] };
  /** `rows[i]` is the spreadsheet row that card i was dealt from. By `weight`, a row may be dealt more than once. `size` counts the list's people. */
  population?: { file: string; columns: string[]; rows: number[]; size?: number; weight?: string };
  /** Whom a panel's cards stand for. `stock` is true for a preset's own profile. */
  audience?: {
    text: string;
    stock: boolean;
    /** Only where `text` is --audience or a profile's target: whether the briefs hold it. */
    sent?: boolean;
  };
  preset?: string;
  /** For a panel: the audits that its owner had when it was made. */
  audits?: Audits;
  /** By enum field: its options in seeded order. Card i sees them rotated by i. */
  optionOrder: Record<string, string[]>;
}

/**
 * The newest format of a run's folder. Each only adds to the one before, but an older reader would pass over or
 * misread what it adds: the code that a review left unread (2), shares and pictures (3), and themes,
 * follow-ups and versions at several prices (4).
 */
export const FORMAT = 4;

/** run.json. */
export interface Manifest extends Setup {
  schemaVersion: 1;
  /** The version of the run folder's format. */
  format: 1 | 2 | 3 | typeof FORMAT;
  /** The format in which it was frozen, if that has since been raised. */
  firstFormat?: number;
  id: string;
  kind: string;
  pack?: string;
  createdAt: string;
  n: number;
  budget: number;
  wave: number;
  approval: "not-needed" | "user" | "pending";
  /** Given where a command of its own, and not `run` or `init`, starts such a run. */
  command?: string;
  /** The arguments that make this run again. */
  arguments: string[];
  /** SHA-256 of each frozen file. */
  hashes: Record<string, string>;
}

/** What the engine needs of any kind's definition. */
export interface BaseDefinition {
  kind: string;
  /** The first part of the run's id. */
  id: string;
  title: string;
  disclosure: string;
  pack?: string;
}

interface Inputs<D extends BaseDefinition> {
  definition: D;
  /** Empty where code writes the briefs. */
  template: string;
  cards: Card[];
  /** Frozen as `context/KEY.md`. */
  contexts: Record<string, string>;
  /** The contexts that are pictures, under keys of the same kind. */
  pictures?: Record<string, Picture>;
}

/** A checked study that is not yet a run. */
export interface Draft<D extends BaseDefinition = BaseDefinition> extends Inputs<D> {
  setup: Setup;
  /** What the user should hear before it starts. */
  notes: string[];
}

/** A run's frozen inputs. */
export interface Study<D extends BaseDefinition = BaseDefinition> extends Inputs<D> {
  manifest: Manifest;
}

/** The title of a survey that was given none. */
export const UNTITLED = "Survey";

/** What its owner knows a run by. It may quote the material, so a report takes the title alone. */
export function nameOf({ definition: { title }, contexts }: Study): string {
  return (title === UNTITLED && openingOf(Object.values(contexts)[0] ?? "")) || title;
}

/** The setup of a run that shows one version of its material, once. */
export const plainSetup = (seed: number | null, calls: number): Setup => ({
  seed,
  variants: [{ name: "", files: {}, values: {} }],
  repeat: 1,
  calls,
  optionOrder: {},
});
