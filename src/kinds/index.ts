import { withAddedJobs } from "../engine/added/procedure.ts";
import type { Procedure } from "../engine/procedure.ts";
import type { Study } from "../engine/study.ts";
import { MootError } from "../error.ts";
import { createRunStore } from "../store/run.ts";
import { quoted } from "../text/words.ts";
import { audit } from "./audit/index.ts";
import { council } from "./council/index.ts";
import { fanout } from "./fanout/index.ts";
import { itemJury } from "./items/index.ts";
import type { BaseSummary, Kind, Starter } from "./kind.ts";
import { jury, labels, panel, survey } from "./poll/index.ts";
import { review } from "./review/index.ts";

/** Every kind of run. Nothing else asks which kind a run is. */
export const KINDS = { audit, "item-jury": itemJury, panel, jury, fanout, council, review };

/** What `moot new` starts, by name. */
export const STARTERS = { panel, survey, jury, labels, fanout, council } satisfies Record<string, Starter>;

export type KindName = keyof typeof KINDS;

type AnyKind = (typeof KINDS)[KindName];
type AllOf<U> = (U extends unknown ? (part: U) => void : never) extends (all: infer I) => void ? I : never;

/** The options of all kinds. */
export type KindOptions = AllOf<ReturnType<AnyKind["options"]>>;

/** The summary of a run of any kind. */
export type RunSummary = Partial<AllOf<ReturnType<Awaited<ReturnType<AnyKind["results"]>>["summarize"]>>> & BaseSummary;

export const allKinds = (): Kind[] => Object.values(KINDS) as Kind[];

export function kindOf({ kind }: { kind: string }): Kind {
  if (Object.hasOwn(KINDS, kind)) return KINDS[kind as KindName] as Kind;
  throw new MootError("refused", `This Moot knows no kind of run called ${quoted(kind)}. Upgrade Moot to open it.`);
}

export const procedureOf = (study: Study): Procedure => withAddedJobs(kindOf(study.manifest).procedure(study));

export const { readRun, withRun } = createRunStore(procedureOf);
