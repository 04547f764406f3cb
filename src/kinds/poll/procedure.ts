import { pollJobs } from "../../engine/jobs.ts";
import type { Procedure } from "../../engine/procedure.ts";
import type { Poll } from "../../engine/study.ts";
import { templateBriefs } from "./briefs.ts";

export function pollProcedure(study: Poll): Procedure {
  return {
    jobs: (stage) => (stage === 0 ? pollJobs(study) : []),
    continues: () => false,
    complete: ({ respondents }) =>
      [...respondents.values()].reduce((sum, { answers }) => sum + answers, 0) === study.manifest.calls,
    answerSchema: () => study.definition.answer,
    brief: templateBriefs(study),
  };
}
