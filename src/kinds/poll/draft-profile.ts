import { randomInt } from "node:crypto";
import { loadConfig } from "../../catalog/config.ts";
import { pollJobs } from "../../engine/jobs.ts";
import type { Procedure } from "../../engine/procedure.ts";
import { respondentName } from "../../engine/provenance.ts";
import { apply, emptyState, type RunEvent, reasonOf } from "../../engine/state.ts";
import type { Draft } from "../../engine/study.ts";
import { MootError } from "../../error.ts";
import { withPool } from "../../operations/run.ts";
import type { Context } from "../../runner/context.ts";
import { CostCap } from "../../runner/cost-cap.ts";
import { preflight } from "../../runner/drive.ts";
import type { DriveFlags } from "../../runner/flags.ts";
import { newRunOptions } from "../../runner/run-options.ts";
import { startSession } from "../../runner/session.ts";
import type { Config } from "../../spec/config.ts";
import type { Profile } from "../../spec/profile.ts";
import type { OpenRun } from "../../store/answer-files.ts";
import { runFolder } from "../../store/runs.ts";
import { proposalOf } from "../proposal.ts";
import { audienceBrief, audienceSchema, draftProblems, profileFrom } from "./audience.ts";

const JOB = "profile";

const oneJob = (): Draft => ({
  definition: { kind: "panel", id: JOB, title: "Draft a profile", disclosure: "" },
  template: "",
  cards: [{ id: JOB }],
  contexts: {},
  notes: [],
  setup: {
    seed: randomInt(2 ** 31),
    variants: [{ name: "", files: {}, values: {} }],
    repeat: 1,
    calls: 1,
    optionOrder: {},
  },
});

/** An answer that makes no valid profile is an invalid reply, and so gets the engine's one repair. */
function judged(audience: string, entry: RunEvent): RunEvent {
  if (entry.type !== "attempt" || !entry.answer) return entry;
  const problems = draftProblems(profileFrom(audience, entry.answer));
  return problems.length ? { ...entry, answer: undefined, problems } : entry;
}

/** A run of one job that is kept in memory, so that it never becomes the project's `latest`. */
function draftingRun(audience: string, config: Config, context: Context): OpenRun {
  const { study } = proposalOf(context, oneJob(), {}, config);
  const state = emptyState();
  const procedure: Procedure = {
    jobs: (stage) => (stage === 0 ? pollJobs(study) : []),
    continues: () => false,
    complete: ({ jobs }) => jobs.get(JOB)?.answer !== undefined,
    answerSchema: () => audienceSchema,
    brief: () => audienceBrief(audience),
  };
  const folder = runFolder(context, study.manifest.id);
  return { folder, study, state, procedure, append: (entry) => apply(state, judged(audience, entry)) };
}

export interface DraftedProfile {
  profile: Profile;
  /** The backend and the model. */
  by: string;
}

/** Has a backend draft a profile from one sentence. */
export async function draftProfile(audience: string, flags: DriveFlags, context: Context): Promise<DraftedProfile> {
  const config = loadConfig(context);
  const options = newRunOptions(flags, config);
  const run = draftingRun(audience, config, context);
  const { paused } = await withPool(run, options, config.user, context, async (pool) => {
    const work = await preflight(run, pool, options, context);
    const costCap = options.maxCost === undefined ? undefined : new CostCap(options.maxCost, 0);
    const session = startSession({ ...pool, run, costCap, signal: context.signal, onSettled: () => {} });
    await work(session);
    return session;
  });
  const job = run.state.jobs.get(JOB);
  if (job?.answer && job.by) return { profile: profileFrom(audience, job.answer), by: respondentName(job.by) };
  const advice =
    "Nothing was written. Try another --backend, or leave out --draft and the backend to edit a plain profile.";
  throw new MootError(
    "backend",
    `No profile could be drafted: ${paused.aborted ? paused.reason : reasonOf(job)}\n${advice}`,
  );
}
