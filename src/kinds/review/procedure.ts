import type { AddedTask, Job } from "../../engine/jobs.ts";
import type { ModelWish, Procedure } from "../../engine/procedure.ts";
import { isSettled, type State } from "../../engine/state.ts";
import { type Checked, checkBrief, checkSchema, FINDINGS_SCHEMA, reviewBrief } from "./briefs.ts";
import { defectsOf, reviewJobs } from "./defects.ts";
import type { ReviewStudy } from "./definition.ts";

function checkJob(study: ReviewStudy, id: string, checked: Checked): Job {
  const brief = (): ReturnType<AddedTask["brief"]> => checkBrief(study, checked);
  const added = { schema: checkSchema(checked), optionOrder: {}, brief, isOptional: false };
  return { id, card: { id: "check" }, index: 0, variant: 0, round: 1, repeat: 0, added };
}

/** Reviewers come first, and are the only stage. Each defect that they claim then adds a check. */
export function reviewProcedure(study: ReviewStudy): Procedure {
  const { parts, failOn } = study.definition;
  const jobs = [...reviewJobs(study)];
  // Nobody knows how many defects will be claimed. The forecast allows one for each reviewer of each part.
  const foreseen = (state: State): Job[] =>
    jobs.flatMap(({ id, round }) => {
      const blank = { path: parts[round - 1]?.[0] ?? "", line: 1, claims: [], dismissedHere: [] };
      return isSettled(state.jobs.get(id)) ? [] : checkJob(study, `check+${id}`, blank);
    });
  return {
    jobs: (stage) => (stage === 0 ? jobs : []),
    continues: () => false,
    complete: (state) => jobs.every(({ id }) => state.jobs.get(id)?.answer),
    answerSchema: () => FINDINGS_SCHEMA,
    brief: ({ card, round }) => reviewBrief(study, card, round - 1),
    *added(state) {
      for (const { checkId, file, row, ...rest } of defectsOf(study, state))
        if (checkId && row) yield checkJob(study, checkId, { ...rest, path: file, line: row.number });
    },
    foreseen,
    hasLaterJobs: true,
    asksAgain: true,
    modelWish: ({ card }) => card as ModelWish,
    isGate: failOn !== undefined,
  };
}
