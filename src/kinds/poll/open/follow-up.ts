import { ANSWER, type FollowUp, followUpId, followUpsOf } from "../../../engine/added/follow-up.ts";
import type { AnswerValue } from "../../../engine/fields/field-type.ts";
import type { JobState, State } from "../../../engine/state.ts";
import { isOwed } from "../../../engine/state.ts";
import { countQuestion, type QuestionFigures } from "../survey/figures.ts";
import type { SurveyQuestion } from "../survey/question.ts";
import type { VariantAnswers } from "../tally/answers.ts";
import { given } from "../tally/answers.ts";
import type { Frame } from "../tally/figures.ts";

/** A follow-up with its answers. Each is filed under the card's first answer, so it goes wherever a cut takes that. */
export interface AnsweredFollowUp extends Pick<FollowUp<SurveyQuestion>, "where" | "question"> {
  id: string;
  replies: Map<JobState | undefined, { value?: AnswerValue; weight: number; isOwed: boolean }>;
}

export function answeredFollowUps(state: State): AnsweredFollowUp[] {
  return followUpsOf<SurveyQuestion>(state).map((followUp) => {
    const { number, where, question, asked } = followUp;
    const replies: AnsweredFollowUp["replies"] = new Map();
    for (const [id, weight] of asked) {
      const reply = state.jobs.get(followUpId(id, followUp));
      const first = state.jobs.get(id);
      if (first?.answer) replies.set(first, { value: reply?.answer?.[ANSWER], weight, isOwed: isOwed(reply) });
    }
    return { id: `follow-up-${number}`, where, question, replies };
  });
}

export interface FollowUpFigures extends QuestionFigures, Pick<FollowUp, "where"> {
  /** How many cards were asked, and how many of them have answered. */
  asked: number;
  answered: number;
}

export function followUpFigures(
  { definition, cards, groupings, traits }: Frame,
  followUps: AnsweredFollowUp[],
  { counted }: VariantAnswers,
): Record<string, FollowUpFigures> {
  const entries = followUps.map(({ id, where, question, replies }) => {
    const observations = cards.map(({ id: unit }, i) => {
      const { value, weight = 0 } = replies.get(counted[i]) ?? {};
      return value === undefined ? undefined : { unit, value, weight };
    });
    const asked = counted.filter((job) => replies.has(job)).length;
    const figures = countQuestion(question, definition.method ?? "votes", groupings, observations);
    // Jurors are no sample of anyone.
    const ranges = traits.isSample ? {} : { interval: undefined, intervals: undefined };
    return [id, { where, asked, answered: given(observations).length, ...figures, ...ranges }];
  });
  return Object.fromEntries(entries);
}
