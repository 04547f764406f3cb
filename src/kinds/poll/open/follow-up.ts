import { ANSWER, type FollowUp, followUpId, followUpsOf } from "../../../engine/added/follow-up.ts";
import { isOwed, type JobState, type State } from "../../../engine/state.ts";
import { countQuestion, type QuestionFigures } from "../survey/figures.ts";
import type { SurveyQuestion } from "../survey/question.ts";
import type { Observation } from "../survey/weights.ts";
import type { VariantAnswers } from "../tally/answers.ts";
import type { Frame } from "../tally/groups.ts";

/** A follow-up with its answers. Each is filed under the card's first answer, so it goes wherever a cut takes that. */
export interface AnsweredFollowUp extends Pick<FollowUp<SurveyQuestion>, "where" | "question"> {
  id: string;
  /** Has an entry for each card that was asked. */
  replies: Map<JobState | undefined, Observation | undefined>;
  /** How many replies are still to come. */
  owed: number;
}

export function answeredFollowUps(state: State): AnsweredFollowUp[] {
  return followUpsOf<SurveyQuestion>(state).map((followUp) => {
    const { number, where, question, asked } = followUp;
    const replies: AnsweredFollowUp["replies"] = new Map();
    let owed = 0;
    for (const [id, weight] of asked) {
      const first = state.jobs.get(id);
      if (!first?.answer) continue;
      const reply = state.jobs.get(followUpId(id, followUp));
      const value = reply?.answer?.[ANSWER];
      replies.set(first, value === undefined ? undefined : { value, weight });
      if (isOwed(reply)) owed += 1;
    }
    return { id: `follow-up-${number}`, where, question, replies, owed };
  });
}

export interface FollowUpFigures extends QuestionFigures, Pick<FollowUp, "where"> {
  /** How many cards were asked, and how many of them have answered. */
  asked: number;
  answered: number;
}

export function followUpFigures(frame: Frame, variant: VariantAnswers, followUp: AnsweredFollowUp): FollowUpFigures {
  const { where, question, replies } = followUp;
  const asked = variant.counted.filter((job) => replies.has(job));
  const answered = asked.filter((job) => replies.get(job));
  const figures = countQuestion(frame, variant, question, (job) => replies.get(job));
  // Jurors are no sample of anyone.
  const ranges = frame.traits.isSample ? {} : { interval: undefined, intervals: undefined };
  return { where, asked: asked.length, answered: answered.length, ...figures, ...ranges };
}
