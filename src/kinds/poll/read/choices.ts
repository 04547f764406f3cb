import { frequencies } from "../../../analysis/describe.ts";
import type { State } from "../../../engine/state.ts";
import { isNumber, parseGrouping } from "../../../spec/cut.ts";
import { plainAmounts } from "../../../spec/table/amounts.ts";
import type { Choices, Facet } from "../../reading.ts";
import { fieldLabel } from "../../told.ts";
import type { Poll } from "../definition.ts";
import { comparedPrice } from "../offers.ts";
import { QUESTION_TYPES } from "../survey/question.ts";
import { answersByVariant, given, shownAnswers, valuesOf } from "../tally/answers.ts";
import { traitsIn, traitText } from "../tally/cut.ts";
import { MOST_VALUES } from "../tally/groups.ts";
import { themeLabel } from "../view/themes.ts";
import { type Readable, readablesOf } from "./questions.ts";
import { distinct, priceOf, versionOf } from "./scope.ts";

const VALUES_OFFERED = 200;
const STEPS = 10;

const equalTo = (field: string, values: string[]): Facet["values"] =>
  values.map((value) => ({ label: value, where: `${field}=${value}` }));

const limitsAt = (field: string, limits: unknown[]): Facet["values"] => [
  ...limits.map((limit) => ({ label: `under ${limit}`, where: `${field}<${limit}` })),
  ...limits.map((limit) => ({ label: `${limit} or more`, where: `${field}>=${limit}` })),
];

/** The commonest values; or, for a number with many, limits at even steps through the cards. */
function valuesOffered(field: string, held: string[]): Facet["values"] {
  const amounts = plainAmounts(held).filter(Boolean);
  const times = [...frequencies(held)].filter(([value]) => value !== "");
  if (times.length > MOST_VALUES && amounts.every(isNumber)) {
    const sorted = Float64Array.from(amounts, Number).sort();
    const steps = Array.from({ length: STEPS }, (_, i) => sorted[Math.floor((i * sorted.length) / STEPS)]);
    return limitsAt(field, [...new Set([...steps, sorted.at(-1)])].slice(1));
  }
  const commonest = times.sort((a, b) => b[1] - a[1]).slice(0, VALUES_OFFERED);
  return equalTo(field, commonest.map(([value]) => value).sort(new Intl.Collator("en", { numeric: true }).compare));
}

/** Where the report has bands, the limits are theirs. */
function traitFacets({ cards, definition }: Poll): Facet[] {
  const groupings = definition.tally.groupBy.map(parseGrouping);
  return traitsIn(cards).map((field) => {
    const held = cards.map((card) => traitText(card[field]));
    const starts = groupings.find((grouping) => grouping.field === field)?.starts;
    return { field, label: fieldLabel(field), values: starts ? limitsAt(field, starts) : valuesOffered(field, held) };
  });
}

/** Under shares a card gives many answers, so an answer can choose whom to ask but cannot cut the count. */
function answerFacets(study: Poll, state: State, questions: Readable[]): Facet[] {
  const { answer, method, questions: asked } = study.definition;
  const isAskOnly = method === "shares";
  const numbersOf = (id: string): string[] =>
    shownAnswers(study, answersByVariant(study, state)).flatMap((variant) => given(valuesOf(variant, id)).map(String));
  return questions.flatMap(({ id, label, options, shareOf }) => {
    const isRanking = asked?.some((own) => own.id === id && own.type === "rank");
    if (!shareOf || !Object.hasOwn(answer.fields, id) || (isAskOnly && (isRanking || !options.length))) return [];
    const field = `answer.${id}`;
    const values = options.length ? equalTo(field, options) : valuesOffered(field, numbersOf(id));
    return { field, label, isAskOnly, values };
  });
}

export function pollChoices(study: Poll, state: State): Choices {
  const { variants } = study.manifest;
  const questions = readablesOf(study, state);
  const compared = comparedPrice(study.manifest);
  return {
    facets: [...traitFacets(study), ...answerFacets(study, state, questions)].filter(({ values }) => values.length > 1),
    followUpTypes: QUESTION_TYPES,
    questions: questions.map(({ id, label, options, themes }) => {
      return { id, label, options, themes: themes.map((name) => ({ name, label: themeLabel(name) })) };
    }),
    variants: variants.length > 1 ? distinct(variants.map(versionOf)) : [],
    variantsAre: study.manifest.ladder && !compared ? "prices" : "versions",
    prices: compared && distinct(variants.map((variant) => priceOf(study, variant))),
    comparedPrice: compared?.name,
  };
}
