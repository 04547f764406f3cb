import { type Draft, FORMAT, type Manifest, type Study } from "../engine/study.ts";
import { MootError } from "../error.ts";
import type { Context } from "../runner/context.ts";
import type { Config } from "../spec/config.ts";
import type { Project } from "../store/project.ts";
import { newRunId } from "../store/runs.ts";

/** A study that is checked and has its id, and is not yet on disk. */
export interface Proposal {
  study: Study;
  notes: string[];
  config: Config;
}

interface Asked {
  approved?: boolean;
  wave?: number;
  /** The arguments that make the run again. */
  words?: string[];
  /** Given where that is not `run` or `init`. */
  verb?: string;
}

/** Gives a draft its id, and says whether its size needs approval. */
export function proposalOf(project: Project, draft: Draft, config: Config, asked: Asked = {}): Proposal {
  const { setup, notes, ...inputs } = draft;
  const { kind, pack, id: slug } = inputs.definition;
  const createdAt = new Date().toISOString();
  const approvalOverBudget = asked.approved ? "user" : "pending";
  const manifest: Manifest = {
    schemaVersion: 1,
    format: FORMAT,
    id: newRunId(project, slug, createdAt),
    kind,
    pack,
    createdAt,
    n: inputs.cards.length,
    budget: config.budget,
    wave: asked.wave ?? config.wave,
    approval: setup.calls > config.budget ? approvalOverBudget : "not-needed",
    command: asked.verb,
    arguments: asked.words ?? [],
    ...setup,
    hashes: {},
  };
  return { study: { manifest, ...inputs }, notes, config };
}

/** Over the budget, asks a person if there is one to ask. */
export async function seekApproval({ confirm }: Context, { manifest }: Study, facts: string[]): Promise<void> {
  if (manifest.approval !== "pending") return;
  const question = `This ${manifest.kind} needs ${manifest.calls} calls; the budget is ${manifest.budget}. Run it?`;
  if (await confirm?.([...facts, question].join("\n"))) manifest.approval = "user";
}

/** The same, for work by agents that is not stored until it is approved. `subject` is what the refusal calls it. */
export async function requireApproval(context: Context, study: Study, facts: string[], subject: string): Promise<void> {
  await seekApproval(context, study, facts);
  const { approval, calls, budget } = study.manifest;
  if (approval !== "pending") return;
  const need = `${subject} needs ${calls} agents and the budget is ${budget}.`;
  throw new MootError("needs-approval", `${need} If the user agrees, run the command again with --approved.`);
}
