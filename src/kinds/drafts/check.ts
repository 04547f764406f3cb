import * as z from "zod";
import { findAgent } from "../../catalog/find.ts";
import { MootError, type PlacedProblem, unlessRefused } from "../../error.ts";
import { decisionWords } from "../../spec/council.ts";
import { check } from "../../spec/problems.ts";
import { MAX_VARIANTS } from "../../spec/variants.ts";
import type { Project } from "../../store/project.ts";
import { withoutFlags } from "../../text/flagless.ts";
import { councilOptions } from "../council/options.ts";
import { surveyDefinition } from "../poll/survey/compile.ts";
import { MAX_QUESTIONS, parseSurvey } from "../poll/survey/file.ts";
import { rateField } from "../poll/tally/fields.ts";
import type { CouncilForm, StudyForm, SurveyForm } from "./form.ts";
import { surveyOf } from "./survey-form.ts";

/** `field` is the place in the study's file, joined by full stops: `questions.0.ask`. */
export interface FieldProblem {
  field: string;
  message: string;
}

/** By place: what its messages start with, or a whole sentence where they would speak of ids, keys or flags. */
const WORDING: [RegExp, string][] = [
  [/^questions\.\d+\.if/, "Choose an earlier question that has answers to pick from, and tick at least one."],
  [/^questions\.\d+\.last$/, "Leave two options or more that are not kept last."],
  [/^questions\.\d+\.options$/, "The list of options"],
  [/^questions$/, `Ask 1 to ${MAX_QUESTIONS} questions.`],
  [/^population\.columns$/, "Tick at least one column."],
  [/^ladder\.[^.]+$/, "The list of prices"],
  [/^variants\.[^.]+$/, `Compare ${MAX_VARIANTS} versions at most.`],
  [/^primary$/, "To compare versions at several prices, lead with a yes or no question, or a scale."],
  [/^agents$/, "Choose 2 to 5 roles."],
];

function inPlainWords({ path, message }: PlacedProblem): FieldProblem {
  const field = path.join(".");
  const [, start = "This"] = WORDING.find(([place]) => place.test(field)) ?? [];
  return { field, message: start.endsWith(".") ? start : `${start} ${withoutFlags(message)}` };
}

function surveyProblems(form: SurveyForm): PlacedProblem[] {
  try {
    const survey = parseSurvey({ name: "study.json", text: JSON.stringify(surveyOf(form)) });
    const needsDemand = survey.variants && survey.ladder;
    const hasDemand = rateField(surveyDefinition(survey, { shown: [] }, survey.method));
    return needsDemand && !hasDemand ? [{ path: ["primary"], message: "gives no measure of demand." }] : [];
  } catch (error) {
    if (error instanceof MootError && error.problems) return error.problems;
    throw error;
  }
}

const isRole = (project: Project, name: string): boolean => Boolean(unlessRefused(() => findAgent(project, name)));

function* councilProblems(project: Project, { topic, agents, rounds, docs, decision }: CouncilForm) {
  const { problems = [] } = check(z.object(councilOptions()), { topic, agents, rounds });
  yield* problems as PlacedProblem[];
  const empty = "must not be empty.";
  if (!topic.trim()) yield { path: ["topic"], message: empty };
  for (const [i, { file, text }] of docs.entries())
    if (!file && !text.trim()) yield { path: ["docs", i], message: empty };
  for (const [i, name] of agents.entries())
    if (!isRole(project, name))
      yield { path: ["agents", i], message: `council has a role that is gone: ${name}. Untick it.` };
  if (decision.trim() && decisionWords(decision).length === 0)
    yield { path: ["decision"], message: "must be two or more short stances, with a / between them." };
}

/** What the command line would refuse in this study, short of reading its files. */
export function problemsOf(project: Project, form: StudyForm): FieldProblem[] {
  const problems = form.kind === "survey" ? surveyProblems(form) : [...councilProblems(project, form)];
  return problems.map(inPlainWords);
}

export function refuseUnfinished(project: Project, form: StudyForm): void {
  const problems = problemsOf(project, form);
  if (problems.length === 0) return;
  const placed = problems.map(({ field, message }) => ({ path: field.split("."), message }));
  throw new MootError("invalid-input", "The study is not finished. Fix what is marked in it.", { problems: placed });
}
