import type { Job } from "../../engine/jobs.ts";
import type { ModelWish, Procedure } from "../../engine/procedure.ts";
import { isStageSettled } from "../../engine/procedure.ts";
import type { State } from "../../engine/state.ts";
import { agentPart, orchestratorPart, sharedPart } from "./briefs.ts";
import { notesSchema, PASS_SCHEMA } from "./notes.ts";
import { type CouncilStudy, isFinal, passId, passJobs, quorumOf, roundJobs, stageOf, votesOf } from "./rounds.ts";

export function councilProcedure(session: CouncilStudy): Procedure {
  const form = notesSchema(session.definition.words);
  let shared: string | undefined;
  const isPass = (job: Job): boolean => job.id === passId(job.round);

  /** Where the open stage leads once it is settled. A failed pass never stops the run: code writes the directive. */
  function outlook(state: State): "next" | "end" | "no-quorum" {
    const { round, isPass } = stageOf(session, state.stage);
    if (isPass) return "next";
    if (votesOf(session, state, round).length < quorumOf(session)) return "no-quorum";
    return isFinal(session, state, round) ? "end" : "next";
  }

  const procedure: Procedure = {
    jobs(stage) {
      const { round, isPass } = stageOf(session, stage);
      // No pass follows the last round.
      if (round + Number(isPass) > session.definition.rounds) return [];
      return (isPass ? passJobs : roundJobs)(session, round);
    },
    continues: (state) => outlook(state) === "next",
    complete: (state) => outlook(state) === "end" && isStageSettled({ procedure, state }),
    nameStage(stage) {
      const { round, isPass } = stageOf(session, stage);
      return `${isPass ? "after " : ""}round ${round}`;
    },
    isOptional: isPass,
    modelWish: ({ card }) => card as ModelWish,
    isGate: session.definition.failOn.length > 0,
    answerSchema: (job) => (isPass(job) ? PASS_SCHEMA : form),
    brief(job, state) {
      shared ??= sharedPart(session);
      return { shared, own: (isPass(job) ? orchestratorPart : agentPart)(session, state, job) };
    },
  };
  return procedure;
}
