import type * as z from "zod";
import type { Manifest } from "../engine/study.ts";
import type { Context, Result } from "../runner/context.ts";
import { argumentsOf } from "../spec/option.ts";
import { invalidInput } from "../spec/source.ts";
import { freeze } from "../store/frozen.ts";
import { approvalNeeded } from "../store/run.ts";
import { runFolder } from "../store/runs.ts";
import { allKinds, type KindName, type KindOptions } from "./index.ts";
import { commonOptions } from "./kind.ts";
import { type Proposal, proposalOf } from "./proposal.ts";

// The order of these keys is that of the arguments in the command that reproduces a run.
const optionsByKind = allKinds().map((kind) => kind.options());
const kindOptions: KindOptions = Object.assign({}, ...optionsByKind.toReversed());

/** What `init` and `run` take. */
export const studyOptions = { ...kindOptions, ...commonOptions() };

type StudyInput = z.output<z.ZodObject<typeof studyOptions>>;

export interface InitResult extends Result, Pick<Manifest, "seed" | "calls" | "budget" | "wave" | "approval"> {
  status: "created" | "needs-approval";
  run: string;
  kind: KindName;
  units: number;
  folder: string;
  notes: string[];
  /** With `needs-approval`: what to ask, and what to do after a yes. */
  message?: string;
}

/** Finds the kind that the input asks for, which checks it and reads its files. Nothing is written. */
export async function propose(context: Context, input: StudyInput): Promise<Proposal> {
  for (const kind of allKinds()) {
    const defined = await kind.define(input, { ...context, encoding: input.encoding });
    if (!defined) continue;
    const { draft, config, settled } = defined;
    const { approved, ...asked } = input;
    const words = argumentsOf({ ...asked, ...settled, seed: draft.setup.seed ?? undefined }, studyOptions);
    return proposalOf(context, draft, config, { approved, wave: input.wave, words });
  }
  const usages = allKinds().flatMap(({ usage }) => (usage ? `  ${usage}` : []));
  const advice = '"moot presets" lists the presets, and "moot new" starts a study of your own.';
  throw invalidInput(["Say what to run:", ...usages, advice].join("\n"));
}

/** Puts a study on disk. Over the budget, the run is recorded as refused and goes no further. */
export function createRun(context: Context, { study, notes }: Proposal): InitResult {
  const { id: run, n: units, seed, calls, budget, wave, approval } = study.manifest;
  const kind = study.manifest.kind as KindName;
  freeze(context, study);
  const facts = { run, kind, units, seed, calls, budget, wave, approval, folder: runFolder(context, run), notes };
  if (approval === "pending") return { status: "needs-approval", ...facts, message: approvalNeeded(study.manifest) };
  return { status: "created", ...facts, next: `moot briefs ${run}` };
}
