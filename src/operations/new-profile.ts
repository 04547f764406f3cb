import { randomInt } from "node:crypto";
import { startDispatch } from "../dispatch/dispatch.ts";
import { Purse } from "../dispatch/purse.ts";
import { MootError } from "../error.ts";
import { audienceBrief, audienceForm, draftProblems, profileFrom } from "../intake/audience.ts";
import { pollJobs } from "../plan/jobs.ts";
import type { Procedure } from "../plan/procedure.ts";
import { respondentName } from "../plan/provenance.ts";
import { apply, type Entry, emptyState, reasonOf } from "../plan/state.ts";
import type { Draft } from "../plan/study.ts";
import type { Config } from "../spec/config.ts";
import type { Profile } from "../spec/profile.ts";
import { loadConfig } from "../store/config.ts";
import type { OpenRun } from "../store/run.ts";
import { runFolder } from "../store/runs.ts";
import type { Context } from "./context.ts";
import { proposalOf } from "./draft.ts";
import type { DriveInput } from "./drive-input.ts";
import { clear } from "./driving.ts";
import { newRoute } from "./route.ts";
import { withCrew } from "./run.ts";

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
function judged(audience: string, entry: Entry): Entry {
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
    form: () => audienceForm,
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
export async function draftProfile(audience: string, flags: DriveInput, context: Context): Promise<DraftedProfile> {
  const config = loadConfig(context);
  const route = newRoute(flags, config);
  const run = draftingRun(audience, config, context);
  const { paused } = await withCrew(run, route, config.user, context, async (crew) => {
    const work = await clear(run, crew, route, context);
    const purse = route.maxCost === undefined ? undefined : new Purse(route.maxCost, 0);
    const dispatch = startDispatch({ ...crew, run, purse, signal: context.signal, onSettled: () => {} });
    await work(dispatch);
    return dispatch;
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
