import { sum } from "../../analysis/describe.ts";
import type { Procedure } from "../../engine/procedure.ts";
import { templateBriefs } from "./briefs.ts";
import type { Poll } from "./definition.ts";
import { pollJobs } from "./jobs.ts";
import { pollSubjects } from "./open/fields.ts";
import type { PollTraits } from "./traits.ts";

export function pollProcedure(study: Poll, { writesFiles, defaultModels, isSample = false }: PollTraits): Procedure {
  return {
    jobs: (stage) => (stage === 0 ? pollJobs(study) : []),
    continues: () => false,
    complete: ({ respondents }) =>
      sum([...respondents.values()].map(({ answers }) => answers)) === study.manifest.calls,
    answerSchema: () => study.definition.answer,
    brief: templateBriefs(study),
    sorting: writesFiles ? undefined : { isDefault: isSample, subjects: (state) => pollSubjects(study, state) },
    writesFiles,
    defaultModels,
  };
}
