import { sum, tidied } from "../../../analysis/describe.ts";
import type { AnswerValue, Scoring } from "../../../engine/fields/field-type.ts";
import type { Method } from "../../../engine/shares.ts";
import { netValue, type SurveyQuestion, shareOf } from "./question.ts";

/** How a question's answers become the scores that are tested. A text has none. */
export function questionScoring(question: SurveyQuestion, method: Method): Scoring | undefined {
  const { type, options, top = ["yes"], min, max } = question;
  const measure = method === "shares" ? "share" : "rate";
  const total = (value: AnswerValue, among: string[], worth = (_option: string): number => 1): number =>
    tidied(sum(among.map((option) => worth(option) * shareOf(question, method, value, option))));
  switch (type) {
    case "text":
      return undefined;
    case "number":
      return { measure: "mean", score: Number, min, max };
    case "nps":
      return { measure: "mean", score: (value) => total(value, options, netValue), min: -100, max: 100 };
    case "yesno":
    case "scale":
      return { measure, score: (value) => total(value, top) };
    default:
      return {
        measure,
        options,
        isIndependent: type === "multi",
        score: (value, option = "") => shareOf(question, method, value, option),
      };
  }
}
