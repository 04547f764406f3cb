import type { AddedTask, Job } from "../../engine/jobs.ts";
import type { ModelWish, Procedure } from "../../engine/procedure.ts";
import { isSettled, type State } from "../../engine/state.ts";
import { CHECK_SCHEMA, checkBrief, FINDINGS_SCHEMA, reviewBrief } from "./briefs.ts";
import { defectsOf, reviewJobs } from "./defects.ts";
import type { Claim, ReviewStudy } from "./definition.ts";

function checkJob(study: ReviewStudy, id: string, file: string, line: number, claims: Claim[]): Job {
  const brief = (): ReturnType<AddedTask["brief"]> => checkBrief(study, file, line, claims);
  const added = { schema: CHECK_SCHEMA, optionOrder: {}, brief, isOptional: false };
  return { id, card: { id: "check" }, index: 0, variant: 0, round: 1, repeat: 0, added };
}

/** Reviewers come first, and are the only stage. Each defect that they claim then adds a check. */
export function reviewProcedure(study: ReviewStudy): Procedure {
  const { parts, failOn } = study.definition;
  const jobs = [...reviewJobs(study)];
  // Nobody knows how many defects will be claimed. The forecast allows one for each reviewer of each part.
  const foreseen = (state: State): Job[] =>
    jobs.flatMap(({ id, round }) => {
      return isSettled(state.jobs.get(id)) ? [] : checkJob(study, `check+${id}`, parts[round - 1]?.[0] ?? "", 1, []);
    });
  return {
    jobs: (stage) => (stage === 0 ? jobs : []),
    continues: () => false,
    complete: (state) => jobs.every(({ id }) => state.jobs.get(id)?.answer),
    answerSchema: () => FINDINGS_SCHEMA,
    brief: ({ card, round }) => reviewBrief(study, card, round - 1),
    *added(state) {
      for (const { checkId, file, row, claims } of defectsOf(study, state))
        if (checkId && row) yield checkJob(study, checkId, file, row.number, claims);
    },
    foreseen,
    canSkip: true,
    asksAgain: true,
    modelWish: ({ card }) => card as ModelWish,
    isGate: failOn !== undefined,
  };
}
