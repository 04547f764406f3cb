import { middleOf } from "../../../analysis/describe.ts";
import { randomStream, shuffled } from "../../../analysis/random.ts";
import { ANSWER, type FollowUp } from "../../../engine/added/follow-up.ts";
import type { Condition } from "../../../engine/answer-schema.ts";
import { optionCalled } from "../../../engine/conditions.ts";
import { askedAsShares } from "../../../engine/shares.ts";
import type { State } from "../../../engine/state.ts";
import { MootError } from "../../../error.ts";
import { parseFilter } from "../../../spec/cut.ts";
import { invalidInput } from "../../../spec/source.ts";
import { either, quoted, some, suggestion } from "../../../text/words.ts";
import type { FollowUpInput } from "../../kind.ts";
import type { Poll } from "../definition.ts";
import { pollJobs } from "../jobs.ts";
import { shownVariants, variantNames } from "../offers.ts";
import { askedField, questionOf } from "../survey/compile.ts";
import type { WrittenQuestion } from "../survey/file.ts";
import type { SurveyQuestion } from "../survey/question.ts";
import { weigher } from "../survey/weights.ts";
import { answersByVariant, type VariantAnswers } from "../tally/answers.ts";
import { filterTest, passing, traitsIn, unknownField } from "../tally/cut.ts";
import { questionsIn } from "../tally/fields.ts";

/** The places of the variants that are asked about. Of a ladder's prices that is the middle one, unless one is named. */
function variantsAsked({ manifest }: Poll, typed?: string[]): number[] {
  const shown = shownVariants(manifest);
  const isLadderAlone = manifest.ladder && shown.length === manifest.variants.length;
  if (!typed) return isLadderAlone ? [middleOf(shown)] : shown;
  const names = variantNames(manifest);
  const known = shown.map((place) => names[place] as string).filter(Boolean);
  return typed.map((name) => {
    const found = optionCalled(name, known);
    if (found !== undefined) return names.indexOf(found);
    const advice = known.length ? ` It has ${some(known.map(quoted))}.` : " Leave out --variant.";
    throw invalidInput(`The run has no variant ${quoted(name)}.${suggestion(name, known) || advice}`);
  });
}

const hasChoices = ({ type, options }: SurveyQuestion): boolean => options.length > 0 && type !== "rank";

function optionsPassing(typed: string, question: SurveyQuestion): string[] {
  const { id, type, options } = question;
  if (!hasChoices(question))
    throw invalidInput(`Under shares, --where takes a question with options to choose from, which ${id} is not.`);
  if (type === "multi" && parseFilter(typed).sign !== "=")
    throw invalidInput(`Name what was ticked, as in --where ${quoted(`${id}=${options[0]}`)}.`);
  const passes = filterTest({ field: id, options, held: [options] }, typed);
  return options.filter((option) => passes([option]));
}

/** Under shares, a filter on an answer picks a part of every card. Any other filter picks cards. */
function splitFilters({ definition, cards }: Poll, where: string[]): { condition: Condition; others: string[] } {
  const questions = definition.method === "shares" ? questionsIn(definition) : [];
  const usable = questions.filter(hasChoices).map(({ id }) => id);
  const traits = Object.keys(cards[0] ?? {}).map((trait) => trait.toLowerCase());
  const condition: Condition = {};
  const others: string[] = [];
  for (const typed of where) {
    const { field } = parseFilter(typed);
    const name = field.toLowerCase();
    const question = questions.find(({ id }) => id.toLowerCase() === name.replace(/^answer\./, ""));
    if (usable.length && !question && !traits.includes(name)) throw unknownField(field, traitsIn(cards), usable);
    if (!question || traits.includes(name)) others.push(typed);
    else if (Object.hasOwn(condition, question.id))
      throw invalidInput(`--where names ${question.id} twice. Give its answers once, with commas between them.`);
    else condition[question.id] = optionsPassing(typed, question);
  }
  return { condition, others };
}

function askingOf({ manifest, definition }: Poll, question: SurveyQuestion): Pick<FollowUp, "schema" | "optionOrder"> {
  const method = definition.method ?? "votes";
  const asked = { fields: { [ANSWER]: askedField(question, method) }, required: [ANSWER] };
  const isRotated = ["choice", "multi", "rank"].includes(question.type);
  const order = shuffled(question.options, randomStream(`${manifest.seed}:options:${question.ask}`));
  return {
    schema: method === "shares" ? askedAsShares(asked) : asked,
    optionOrder: isRotated ? { [ANSWER]: order } : {},
  };
}

/** Puts a question to the cards that have answered and that pass the filters, once for each version that they saw. */
export function pollFollowUp(
  study: Poll,
  state: State,
  input: FollowUpInput,
): Omit<FollowUp<SurveyQuestion>, "number"> {
  const { question: ask, type, options, where } = input;
  const { definition } = study;
  const { condition, others } = splitFilters(study, where);
  const plain = questionOf({ id: "", ask, type, options } as WrittenQuestion, []);
  const question = Object.keys(condition).length ? { ...plain, if: condition } : plain;
  const weightOf = weigher(question, [...questionsIn(definition), question], definition.method);
  const all = answersByVariant(study, state);
  const places = variantsAsked(study, input.variant);
  const filters = all.map((variant, place) =>
    places.includes(place) ? others.map((typed) => passing(study, [variant], typed)) : undefined,
  );
  const asked: FollowUp["asked"] = [];
  for (const { id, index, variant } of pollJobs(study)) {
    const job = (all[variant] as VariantAnswers).counted[index];
    if (!job?.answer || job !== state.jobs.get(id) || !filters[variant]?.every((passes) => passes[index])) continue;
    const weight = weightOf(job.answer);
    if (weight > 0) asked.push([id, weight]);
  }
  if (asked.length) return { ask, where, ...askingOf(study, question), asked, question };
  if (where.length) throw invalidInput(`No card that has answered has ${either(where, "and")}. Loosen --where.`);
  throw new MootError("refused", `No card of ${study.manifest.id} has answered yet. Finish the run, and then ask.`);
}
