import { randomInt } from "node:crypto";
import { loadConfig } from "../../catalog/config.ts";
import type { RunEvent } from "../../engine/events.ts";
import type { Procedure } from "../../engine/procedure.ts";
import { respondentName } from "../../engine/provenance.ts";
import { reasonOf } from "../../engine/state.ts";
import { plainSetup } from "../../engine/study.ts";
import { MootError } from "../../error.ts";
import type { Context } from "../../runner/context.ts";
import { costCapFor, withPool } from "../../runner/drive.ts";
import type { DriveFlags } from "../../runner/flags.ts";
import { newRunOptions } from "../../runner/run-options.ts";
import { pauseOf, startSession } from "../../runner/session.ts";
import type { Config } from "../../spec/config.ts";
import type { Profile } from "../../spec/profile.ts";
import { memoryRun } from "../../store/memory-run.ts";
import type { OpenRun } from "../../store/open-run.ts";
import { proposalOf } from "../proposal.ts";
import { audienceBrief, audienceSchema, draftProblems, profileFrom } from "./audience.ts";
import { pollJobs } from "./jobs.ts";
import { PANEL } from "./traits.ts";

const JOB = "profile";

export interface DraftedProfile {
  profile: Profile;
  /** The backend and the model. */
  by: string;
}

/** An answer that makes no valid profile is an invalid reply, and so gets the engine's one repair. */
function checkedProfile(audience: string, event: RunEvent): RunEvent {
  if (event.type !== "call" || event.result.status !== "valid") return event;
  const { reply, answer } = event.result;
  const problems = draftProblems(profileFrom(audience, answer));
  return problems.length ? { ...event, result: { status: "invalid", reply, problems } } : event;
}

/** A run of one job that is kept in memory, so that it never becomes the project's `latest`. */
function draftingRun(audience: string, config: Config, context: Context): OpenRun {
  const definition = { kind: PANEL.name, id: JOB, title: "Draft a profile", disclosure: "" };
  const setup = plainSetup(randomInt(2 ** 31), 1);
  const draft = { definition, template: "", cards: [{ id: JOB }], contexts: {}, notes: [], setup };
  const { study } = proposalOf(context, draft, config);
  const procedure: Procedure = {
    jobs: (stage) => (stage === 0 ? pollJobs(study) : []),
    continues: () => false,
    complete: ({ jobs }) => jobs.get(JOB)?.answer !== undefined,
    answerSchema: () => audienceSchema,
    brief: () => audienceBrief(audience),
    defaultModels: PANEL.defaultModels,
  };
  return memoryRun(study, procedure, (event) => checkedProfile(audience, event));
}

/** Has a backend draft a profile from one sentence. */
export async function draftProfile(audience: string, flags: DriveFlags, context: Context): Promise<DraftedProfile> {
  const config = loadConfig(context);
  const options = newRunOptions(flags, config);
  const run = draftingRun(audience, config, context);
  const pause = await withPool({ run, options, user: config.user, context }, async (pool, driver) => {
    const costCap = costCapFor(run, pool, options);
    const session = startSession({ ...pool, run, costCap, signal: context.signal, onSettled: () => {} });
    await driver(session);
    return pauseOf(session);
  });
  const job = run.state.jobs.get(JOB);
  if (job?.answer && job.by) return { profile: profileFrom(audience, job.answer), by: respondentName(job.by) };
  const advice =
    "Nothing was written. Try another --backend, or leave out --draft and the backend to edit a plain profile.";
  throw new MootError("backend", `No profile could be drafted: ${pause?.message ?? reasonOf(job)}\n${advice}`);
}
