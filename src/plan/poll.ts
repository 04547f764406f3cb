import { templateBriefs } from "../brief/poll.ts";
import { pollJobs } from "./jobs.ts";
import type { Procedure } from "./procedure.ts";
import type { Poll } from "./study.ts";

export function pollProcedure(study: Poll): Procedure {
  return {
    jobs: (stage) => (stage === 0 ? pollJobs(study) : []),
    continues: () => false,
    complete: ({ respondents }) =>
      [...respondents.values()].reduce((sum, { answers }) => sum + answers, 0) === study.manifest.calls,
    form: () => study.definition.answer,
    brief: templateBriefs(study),
  };
}
