import { byKey } from "../../../analysis/describe.ts";
import type { AnswerSchema, Condition } from "../../../engine/answer-schema.ts";
import { optionCalled } from "../../../engine/conditions.ts";
import type { Field } from "../../../engine/fields/index.ts";
import { askedAsShares, type Method, REASONS } from "../../../engine/shares.ts";
import { either, paragraphs } from "../../../text/words.ts";
import type { Definition } from "../definition.ts";
import type { Survey, WrittenQuestion } from "./file.ts";
import { canLead, countedOptions, type SurveyQuestion } from "./question.ts";
import { pointsOf, topOf, trailingOptions } from "./scale.ts";

const TEXT_MAX = 600;
const QUOTES_KEPT = 3;
const NPS_ENDS = "0 is not at all likely, and 10 is extremely likely.";
const DISCLOSURE = "Simulated respondents are not people. Their answers can err either way; confirm with real ones.";

export function questionOf(written: WrittenQuestion, all: WrittenQuestion[]): SurveyQuestion {
  const question: SurveyQuestion = { last: [], ...written, options: countedOptions(written), if: undefined };
  if (question.type === "scale") {
    question.last = [...new Set([...trailingOptions(pointsOf(question)), ...question.last])];
    question.top ??= topOf(pointsOf(question));
  }
  const conditions = Object.entries(written.if ?? {}).map(([id, wanted]) => {
    const options = countedOptions(all.find((other) => other.id === id) as WrittenQuestion);
    return [id, [...new Set([wanted].flat().map((typed) => optionCalled(typed, options)))]];
  });
  return conditions.length ? { ...question, if: Object.fromEntries(conditions) } : question;
}

function plainField({ type, options: values, last, min, max, ask }: SurveyQuestion, method: Method): Field {
  const isShares = method === "shares";
  switch (type) {
    case "yesno":
      return { type: "boolean", description: ask };
    case "number":
      return { type: "number", min, max, description: ask };
    case "text":
      return { type: "string", max: TEXT_MAX, description: ask };
    case "nps": {
      const description = `${ask} ${NPS_ENDS}`;
      return isShares
        ? { type: "enum", values, ordered: true, description }
        : { type: "integer", min: 0, max: 10, description };
    }
    case "rank":
      return isShares
        ? { type: "enum", values, last, description: `${ask} Which would you put first?` }
        : { type, values, last, description: ask };
    case "multi":
      return { type, values, last, description: ask };
    default:
      return { type: "enum", values, last, ordered: type === "scale", description: ask };
  }
}

function whoIsAsked(condition: Condition, method: Method): string {
  const said = Object.entries(condition).map(
    ([id, options]) => `${either(options.map((option) => JSON.stringify(option)))} to "${id}"`,
  );
  const answers = said.join(" and ");
  return method === "shares"
    ? `Ask this of 100 people like them who all answered ${answers}:`
    : `Only if you answered ${answers}, and otherwise null:`;
}

/** The answer field that asks a question. */
export function askedField(question: SurveyQuestion, method: Method): Field {
  const field = plainField(question, method);
  return question.if ? { ...field, description: `${whoIsAsked(question.if, method)} ${field.description}` } : field;
}

function answerOf(questions: SurveyQuestion[], lead: SurveyQuestion | undefined, method: Method): Definition["answer"] {
  const fields = Object.fromEntries(questions.map((question) => [question.id, askedField(question, method)]));
  const ids = (list: SurveyQuestion[]): string[] => list.map(({ id }) => id);
  if (method === "shares") {
    const hasSides = lead && ["yesno", "scale", "choice", "rank", "nps"].includes(lead.type);
    const yes = lead?.type === "nps" ? ["9", "10"] : lead?.top;
    return askedAsShares({ fields, required: ids(questions) }, hasSides ? lead.id : undefined, yes);
  }
  const description = `The main reason for your answer to "${lead?.id}", in a sentence.`;
  const why: Record<string, Field> = lead ? { why: { type: "string", max: TEXT_MAX, description } } : {};
  const conditions: AnswerSchema["conditions"] = Object.fromEntries(
    questions.flatMap((question) => (question.if ? [[question.id, question.if]] : [])),
  );
  return { fields: { ...why, ...fields }, required: ids(questions.filter((question) => !question.if)), conditions };
}

/** What is shown, by name. `price` is the context that a ladder fills. */
interface SurveyContexts {
  shown: string[];
  price?: string;
}

/** The panel that asks a survey's questions. */
export function surveyDefinition(survey: Survey, { shown, price }: SurveyContexts, method: Method): Definition {
  const questions = survey.questions.map((written) => questionOf(written, survey.questions));
  const lead = questions.find((question) => (survey.primary ? question.id === survey.primary : canLead(question)));
  const answer = answerOf(questions, lead, method);
  const reasons = ["why", ...REASONS.rate, ...REASONS.choice].filter(
    (name) => answer.fields[name] && !questions.some(({ id }) => id === name),
  );
  const quotes = byKey(reasons, () => QUOTES_KEPT);
  return {
    schemaVersion: 1,
    id: "survey",
    kind: "panel",
    title: survey.title,
    method,
    units: { source: "profile", idPrefix: "R" },
    brief: { template: "survey.md", context: price ? [...shown, price] : shown },
    answer,
    tally: { primary: lead?.id, groupBy: [], counts: [], numbers: [], quotes },
    disclosure: DISCLOSURE,
    questions,
  };
}

/** The language that a survey's template asks for. */
export const languageIn = (template: string): string | undefined =>
  /^Write your own words in this language: (.*)\. Give options/m.exec(template)?.[1];

export function surveyTemplate({ language }: Survey, { shown, price }: SurveyContexts): string {
  const material = shown.map((name) => `{{context.${name}}}`);
  return `${paragraphs(
    shown.length ? "You are taking a survey, and are shown this:" : "You are taking a survey.",
    ...material,
    price && `The ${price.replaceAll("_", " ")} that you would pay is {{context.${price}}}. No other applies.`,
    "Nobody is hoping for one answer or another.",
    language &&
      `Write your own words in this language: ${language.replace(/[{}]/g, "")}. Give options exactly as they are written.`,
    "You are one of this group: {{target}}",
    "You are this person:",
    "{{card}}",
  )}\n`;
}
