import type { Answer, AnswerValue } from "../../../engine/fields/field-type.ts";
import type { Subject } from "../../../engine/procedure.ts";
import { REASONS } from "../../../engine/shares.ts";
import type { JobState, State } from "../../../engine/state.ts";
import { either } from "../../../text/words.ts";
import type { Definition, Poll } from "../definition.ts";
import { weigher } from "../survey/weights.ts";
import { answersByVariant, shownAnswers } from "../tally/answers.ts";
import { leadingField, proseFields, rateField, scoringOf } from "../tally/fields.ts";
import { askOf } from "../tally/words.ts";
import { type AnsweredFollowUp, answeredFollowUps } from "./follow-up.ts";

// Where a poll's answers are in words: the reasons on each side, text questions and follow-ups.

/** What one card said, and how much of the card it speaks for. */
export interface Said {
  texts: string[];
  weight: number;
}

export interface OpenField {
  id: string;
  /** The question in its own words. For reasons, it is the question that they explain. */
  ask: string;
  /** Given for reasons: whose they are. */
  reasonsOf?: "yes" | "no" | "most" | "others" | "all";
  saidIn(job: JobState | undefined): Said | undefined;
  /** The part of the cards still to answer that will have something to say. */
  reach: number;
}

/** The names by which a definition's text field is taken to explain its vote. */
const EXPLAINS = /reason|why|because|reaction|rationale|finding|explanation|comment/i;

function said(value: AnswerValue | undefined, weight: number): Said | undefined {
  const texts = [value ?? []].flat().map((text) => String(text).trim());
  const kept = texts.filter(Boolean);
  return kept.length && weight > 0 ? { texts: kept, weight } : undefined;
}

const fromField =
  (field: string, weightOf: (answer: Answer) => number): OpenField["saidIn"] =>
  (job) =>
    job?.answer?.[field] === undefined ? undefined : said(job.answer[field], weightOf(job.answer));

/** The part of a card that says yes to the rate. Nothing where the run has none. */
export function yesPart(definition: Definition): ((answer: Answer) => number) | undefined {
  const field = rateField(definition);
  const scoring = field === undefined ? undefined : scoringOf(definition, field);
  if (!field || !scoring) return undefined;
  return (answer) => (answer[field] === undefined ? Number.NaN : scoring.score(answer[field]));
}

function sidedReasons(
  ask: string,
  fields: readonly string[],
  reach: number,
  yes?: (answer: Answer) => number,
): OpenField[] {
  const [forField = "", againstField = forField] = fields;
  return [
    { id: REASONS.rate[0], ask, reasonsOf: "yes", reach, saidIn: fromField(forField, yes ?? (() => 1)) },
    {
      id: REASONS.rate[1],
      ask,
      reasonsOf: "no",
      reach,
      saidIn: fromField(againstField, (answer) => 1 - (yes?.(answer) ?? 0)),
    },
  ];
}

/** The reasons, and the fields that hold them. A card that votes is on one side, and one that gives shares on both. */
function reasonsIn(definition: Definition): [OpenField[], readonly string[]] {
  const { answer, questions = [], method } = definition;
  const rate = rateField(definition);
  const lead = (method === "shares" ? answer.lead : (rate ?? leadingField(definition)?.field)) ?? "";
  const ask = askOf(definition, lead);
  const isOwn = (name: string): boolean =>
    answer.fields[name] !== undefined && !questions.some(({ id }) => id === name);
  if (method === "shares" && REASONS.rate.every(isOwn))
    return [sidedReasons(ask, REASONS.rate, 1, lead === rate ? yesPart(definition) : undefined), REASONS.rate];
  if (method === "shares") {
    const own = (id: string, reasonsOf: "most" | "others"): OpenField => ({
      id,
      ask,
      reasonsOf,
      reach: 1,
      saidIn: fromField(id, () => 1),
    });
    const [most, others] = REASONS.choice;
    return REASONS.choice.every(isOwn) ? [[own(most, "most"), own(others, "others")], REASONS.choice] : [[], []];
  }
  const field = proseFields(definition).find((name) => isOwn(name) && EXPLAINS.test(name));
  if (!field || !lead) return [[], []];
  if (rate) {
    // A study may have a field of its own by the name that a side would get.
    const isTaken = REASONS.rate.some((name) => name !== field && answer.fields[name]);
    const sides = sidedReasons(ask, [field], 0.5, yesPart(definition));
    return [isTaken ? sides.map((side) => ({ ...side, id: `${field}.${side.reasonsOf}` })) : sides, [field]];
  }
  return [[{ id: field, ask, reasonsOf: "all", reach: 1, saidIn: fromField(field, () => 1) }], [field]];
}

export function openFields(definition: Definition, followUps: AnsweredFollowUp[]): OpenField[] {
  const { answer, questions = [], method = "votes" } = definition;
  const [reasons, taken] = reasonsIn(definition);
  const texts = questions.filter(({ type }) => type === "text").map(({ id }) => id);
  const prose = questions.length ? texts : proseFields(definition);
  const lists = Object.keys(answer.fields).filter((name) => answer.fields[name]?.type === "list");
  const asked = [...prose, ...lists].filter((name) => !taken.includes(name));
  const fields = asked.map((id): OpenField => {
    const question = questions.find((own) => own.id === id);
    const weightOf = question ? weigher(question, questions, method) : () => 1;
    return { id, ask: askOf(definition, id), reach: 1, saidIn: fromField(id, weightOf) };
  });
  const later = followUps
    .filter(({ question }) => question.type === "text")
    .map(({ id, question: { ask }, replies }): OpenField => {
      return { id, ask, reach: 0, saidIn: (job) => said(replies.get(job)?.value, replies.get(job)?.weight ?? 0) };
    });
  return [...reasons, ...fields, ...later];
}

function aboutText({ questions }: Definition, { ask, reasonsOf }: OpenField): string {
  const top = questions?.find((question) => question.ask === ask)?.top;
  const yes = top ? either(top.map((option) => `“${option}”`)) : "favourably";
  const texts = {
    yes: `the reasons of people who answered ${yes} to this question`,
    no: `the reasons of people who did not answer ${yes} to this question`,
    most: "the reasons of people who gave the commonest answer to this question",
    others: "the reasons of people who gave a less common answer to this question",
    all: "the reasons that people gave for their answers to this question",
  };
  return `${reasonsOf ? texts[reasonsOf] : "answers to this question"}: “${ask}”`;
}

/** The texts that a tally counts, for sorting. Every version shares its themes, so that they can be compared. */
export function pollSubjects(study: Poll, state: State): Subject[] {
  const variants = shownAnswers(study, answersByVariant(study, state));
  const jobs = variants.flatMap(({ counted }) => counted);
  const owed = variants.flatMap((variant) => variant.owed).filter(Boolean).length;
  const followUps = answeredFollowUps(state);
  return openFields(study.definition, followUps).map((question) => {
    const replies = followUps.find(({ id }) => id === question.id)?.replies.values() ?? [];
    return {
      id: question.id,
      about: aboutText(study.definition, question),
      grain: "themes",
      texts: jobs.flatMap((job) => question.saidIn(job)?.texts ?? []),
      awaited: Math.ceil(owed * question.reach) + [...replies].filter(({ isOwed }) => isOwed).length,
    };
  });
}
