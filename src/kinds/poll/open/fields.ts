import type { SortedSubject } from "../../../engine/added/piles.ts";
import type { Answer } from "../../../engine/fields/field-type.ts";
import type { Subject } from "../../../engine/procedure.ts";
import { REASONS } from "../../../engine/shares.ts";
import type { JobState, State } from "../../../engine/state.ts";
import { either } from "../../../text/words.ts";
import type { Definition, Poll } from "../definition.ts";
import { type Observation, type Observer, observerOf, weigher } from "../survey/weights.ts";
import { answersByVariant } from "../tally/answers.ts";
import { leadingField, proseFields, rateField, scoringOf } from "../tally/fields.ts";
import { askOf } from "../tally/words.ts";
import { type AnsweredFollowUp, answeredFollowUps } from "./follow-up.ts";

// Where a poll's answers are in words: the reasons on each side, text questions and follow-ups.

export interface OpenField {
  id: string;
  /** The question in its own words. For reasons, it is the question that they explain. */
  ask: string;
  /** Given for reasons: whose they are. */
  reasonsOf?: "yes" | "no" | "most" | "others" | "all";
  observe(job: JobState | undefined): (Observation & { value: string[] }) | undefined;
  /** The part of the cards still to answer that will have something to say. */
  reach: number;
}

/** The names by which a definition's text field is taken to explain its vote. */
const EXPLAINS = /reason|why|because|reaction|rationale|finding|explanation|comment/i;

/** Reads a text, or a list of them. One that is blank is no answer. */
function textsIn(observe: Observer): OpenField["observe"] {
  return (job) => {
    const { value = [], weight = 0 } = observe(job) ?? {};
    const texts = [value].flat().map((text) => String(text).trim());
    return texts.some(Boolean) ? { value: texts.filter(Boolean), weight } : undefined;
  };
}

/** The part of a card that says yes to the rate. Nothing where the run has none. */
export function yesPart(definition: Definition): ((answer: Answer) => number) | undefined {
  const field = rateField(definition);
  const scoring = field === undefined ? undefined : scoringOf(definition, field);
  if (!field || !scoring) return undefined;
  return (answer) => (answer[field] === undefined ? Number.NaN : scoring.score(answer[field]));
}

/** The field whose answers the reasons explain. */
function leadOf(definition: Definition): string | undefined {
  if (definition.method === "shares") return definition.answer.lead;
  return rateField(definition) ?? leadingField(definition)?.field;
}

/** Reasons, and the field that holds them. */
interface Reasons extends Pick<OpenField, "id" | "reasonsOf"> {
  field: string;
  weightOf?(answer: Answer): number;
}

/** A card that votes is on one side, and one that gives shares on both. */
function reasonsIn(definition: Definition): Reasons[] {
  const { answer, questions = [], method } = definition;
  const isOwn = (name: string): boolean =>
    answer.fields[name] !== undefined && !questions.some(({ id }) => id === name);
  const lead = leadOf(definition);
  const yes = lead === rateField(definition) ? yesPart(definition) : undefined;
  const no = yes && ((said: Answer): number => 1 - yes(said));
  const [whyYes, whyNo] = REASONS.rate;
  const [whyMost, whyOthers] = REASONS.choice;
  if (method === "shares" && REASONS.rate.every(isOwn))
    return [
      { id: whyYes, reasonsOf: "yes", field: whyYes, weightOf: yes },
      { id: whyNo, reasonsOf: "no", field: whyNo, weightOf: no },
    ];
  if (method === "shares" && REASONS.choice.every(isOwn))
    return [
      { id: whyMost, reasonsOf: "most", field: whyMost },
      { id: whyOthers, reasonsOf: "others", field: whyOthers },
    ];
  const field = proseFields(definition).find((name) => isOwn(name) && EXPLAINS.test(name));
  if (method === "shares" || !field || !lead) return [];
  if (!yes) return [{ id: field, reasonsOf: "all", field }];
  // A study may have a field of its own by the name that a side would get.
  const isTaken = REASONS.rate.some((name) => name !== field && answer.fields[name]);
  return [
    { id: isTaken ? `${field}.yes` : whyYes, reasonsOf: "yes", field, weightOf: yes },
    { id: isTaken ? `${field}.no` : whyNo, reasonsOf: "no", field, weightOf: no },
  ];
}

export function openFields(definition: Definition, followUps: AnsweredFollowUp[]): OpenField[] {
  const { answer, questions = [], method } = definition;
  const reasons = reasonsIn(definition);
  const explaining = reasons.map(({ id, reasonsOf, field, weightOf }): OpenField => {
    const ask = askOf(definition, leadOf(definition) ?? "");
    const reach = method !== "shares" && weightOf ? 0.5 : 1;
    return { id, ask, reasonsOf, reach, observe: textsIn(observerOf(field, weightOf)) };
  });
  const texts = questions.filter(({ type }) => type === "text").map(({ id }) => id);
  const prose = questions.length ? texts : proseFields(definition);
  const lists = Object.keys(answer.fields).filter((name) => answer.fields[name]?.type === "list");
  const asked = [...prose, ...lists].filter((name) => !reasons.some(({ field }) => field === name));
  const fields = asked.map((id): OpenField => {
    const question = questions.find((own) => own.id === id);
    const weightOf = question && weigher(question, questions, method);
    return { id, ask: askOf(definition, id), reach: 1, observe: textsIn(observerOf(id, weightOf)) };
  });
  const later = followUps
    .filter(({ question }) => question.type === "text")
    .map(({ id, question: { ask }, replies }) => ({ id, ask, reach: 0, observe: textsIn((job) => replies.get(job)) }));
  return [...explaining, ...fields, ...later];
}

/** The themes of some texts, the main one first. `none` stands for a text that fits none. One that is not sorted adds nothing. */
export function themeNames({ themes, placesOf }: SortedSubject, texts: string[], none: string): string[] {
  const names = texts.flatMap((text) => {
    const places = placesOf.get(text);
    return places?.length === 0 ? [none] : (places ?? []).map((place) => themes[place]?.name as string);
  });
  return [...new Set(names)];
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

/** The texts to sort. Every version and price shares its themes, so that they can be compared. */
export function pollSubjects(study: Poll, state: State): Subject[] {
  const variants = answersByVariant(study, state);
  const jobs = variants.flatMap(({ counted }) => counted);
  const owed = variants.flatMap((variant) => variant.owed).filter(Boolean).length;
  const followUps = answeredFollowUps(state);
  return openFields(study.definition, followUps).map((question) => ({
    id: question.id,
    about: aboutText(study.definition, question),
    grain: "themes",
    texts: jobs.flatMap((job) => question.observe(job)?.value ?? []),
    awaited: Math.ceil(owed * question.reach) + (followUps.find(({ id }) => id === question.id)?.owed ?? 0),
  }));
}
