import type { Job } from "../../engine/jobs.ts";
import type { Procedure } from "../../engine/procedure.ts";
import { templateBriefs } from "../poll/briefs.ts";
import { PANEL } from "../poll/traits.ts";
import { type AuditStudy, jobId } from "./definition.ts";

export function auditProcedure(study: AuditStudy): Procedure {
  const { manifest, definition, cards } = study;
  const questions = new Map(definition.questions.map((question) => [question.variant, question]));
  const controlBrief = templateBriefs({ ...study, manifest: { ...manifest, audience: undefined } });
  const questionBrief = templateBriefs({ ...study, template: definition.questionTemplate });

  /** Jobs that show the same text are neighbours, so that it is read once. */
  function* jobs(): Generator<Job> {
    for (const variant of manifest.variants.keys()) {
      for (const [index, card] of cards.entries()) {
        const answersQuestions = index >= definition.controlCards;
        if (answersQuestions === questions.has(variant))
          yield { id: jobId(card.id, variant), card, index, variant, round: 1, repeat: 0 };
      }
    }
  }

  return {
    jobs: (stage) => (stage === 0 ? jobs() : []),
    continues: () => false,
    complete: (state) => [...jobs()].every(({ id }) => state.jobs.get(id)?.answer),
    answerSchema: ({ variant }) => (questions.get(variant) ?? definition).answer,
    brief: (job, ...rest) => (questions.has(job.variant) ? questionBrief : controlBrief)(job, ...rest),
    defaultModels: PANEL.defaultModels,
    hasOneModel: true,
  };
}
