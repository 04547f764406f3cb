import type { Job } from "../../engine/jobs.ts";
import { isStageSettled, type ModelWish, type Procedure } from "../../engine/procedure.ts";
import type { State } from "../../engine/state.ts";
import { agentPart, orchestratorPart, sharedPart } from "./briefs.ts";
import { notesSchema, PASS_SCHEMA } from "./notes.ts";
import { pointsSubject } from "./points.ts";
import { type CouncilStudy, isFinal, passId, passJobs, quorumOf, roundJobs, stageOf, votesOf } from "./rounds.ts";

export function councilProcedure(study: CouncilStudy): Procedure {
  const schema = notesSchema(study.definition.words);
  let shared: ReturnType<typeof sharedPart> | undefined;
  const isPass = (job: Job): boolean => job.id === passId(job.round);

  /** Where the open stage leads once it is settled. A failed pass never stops the run: code writes the directive. */
  function outlook(state: State): "next" | "end" | "no-quorum" {
    const { round, isPass } = stageOf(study, state.stage);
    if (isPass) return "next";
    if (votesOf(study, state, round).length < quorumOf(study)) return "no-quorum";
    return isFinal(study, state, round) ? "end" : "next";
  }

  const procedure: Procedure = {
    jobs(stage) {
      const { round, isPass } = stageOf(study, stage);
      // No pass follows the last round.
      if (round + Number(isPass) > study.definition.rounds) return [];
      return (isPass ? passJobs : roundJobs)(study, round);
    },
    continues: (state) => outlook(state) === "next",
    complete: (state) => outlook(state) === "end" && isStageSettled({ procedure, state }),
    nameStage(stage) {
      const { round, isPass } = stageOf(study, stage);
      return `${isPass ? "after " : ""}round ${round}`;
    },
    isOptional: isPass,
    modelWish: ({ card }) => card as ModelWish,
    sorting: {
      isDefault: study.definition.resolve === "orchestrator",
      card: study.definition.orchestrator,
      subjects: (state) => [pointsSubject(study, state, procedure.complete(state))],
    },
    isGate: study.definition.failOn.length > 0,
    answerSchema: (job) => (isPass(job) ? PASS_SCHEMA : schema),
    brief(job, state) {
      shared ??= sharedPart(study);
      return { ...shared, own: (isPass(job) ? orchestratorPart : agentPart)(study, state, job) };
    },
  };
  return procedure;
}
