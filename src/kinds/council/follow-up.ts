import { randomStream, shuffled } from "../../analysis/random.ts";
import { ANSWER, type FollowUp, followUpId, followUpsOf } from "../../engine/added/follow-up.ts";
import type { AnswerSchema } from "../../engine/answer-schema.ts";
import { optionCalled, YES_NO } from "../../engine/conditions.ts";
import type { Field } from "../../engine/fields/index.ts";
import { reasonOf, type State } from "../../engine/state.ts";
import { MootError } from "../../error.ts";
import { parseFilter, splitValues } from "../../spec/cut.ts";
import { invalidInput } from "../../spec/source.ts";
import { either, quoted, some, suggestion } from "../../text/words.ts";
import type { FollowUpInput } from "../kind.ts";
import type { Choices } from "../reading.ts";
import { fieldLabel } from "../told.ts";
import { type Side, sidesOf, type Vote } from "./notes.ts";
import { councilProcedure } from "./procedure.ts";
import { type CouncilStudy, lastRound, voteId, votesOf } from "./rounds.ts";

const TEXT_MAX = 2000;
const TYPES: FollowUpInput["type"][] = ["text", "yesno", "choice"];

function passes(typed: string, votes: Vote[]): (vote: Vote) => boolean {
  const { field, sign, value } = parseFilter(typed);
  if ((field !== "agent" && field !== "stance") || !["=", "!="].includes(sign))
    throw invalidInput(`--where ${quoted(typed)} must name a stance or an agent, as in stance=Reject or agent=a,b.`);
  const known = [...new Set(votes.map((vote) => vote[field]))];
  const words = splitValues(value, (word) => optionCalled(word, known) !== undefined);
  const unknown = words.find((word) => !optionCalled(word, known));
  if (unknown !== undefined) {
    const advice = suggestion(unknown, known) || ` There is ${some(known.map(quoted))}.`;
    throw invalidInput(`No final vote has the ${field} ${quoted(unknown)}.${advice}`);
  }
  return (vote) => words.some((word) => optionCalled(word, [vote[field]])) !== (sign === "!=");
}

function schemaOf(ask: string, options: string[]): AnswerSchema {
  const text = (description: string): Field => ({ type: "string", min: 1, max: TEXT_MAX, description });
  const fields: Record<string, Field> = options.length
    ? { why: text("Why, in a sentence or two."), [ANSWER]: { type: "enum", values: options, description: ask } }
    : { [ANSWER]: text(`${ask} Answer in a few sentences.`) };
  return { fields, required: Object.keys(fields), lenient: true };
}

/** Puts a question to the members that have a final vote. */
export function councilFollowUp(study: CouncilStudy, state: State, input: FollowUpInput): Omit<FollowUp, "number"> {
  const { question: ask, where, type, variant } = input;
  if (!councilProcedure(study).complete(state))
    throw new MootError("refused", `${study.manifest.id} has not reached its end. Finish it, and then ask.`);
  if (variant || !TYPES.includes(type))
    throw invalidInput("A council answers in words, with --type yesno, or from each --option. It has no variants.");
  const votes = votesOf(study, state, lastRound(study, state));
  const filters = where.map((typed) => passes(typed, votes));
  const asked = votes.filter((vote) => filters.every((filter) => filter(vote)));
  if (asked.length === 0) throw invalidInput(`No member has ${either(where, "and")}. Loosen --where.`);
  const options = type === "yesno" ? YES_NO : (input.options ?? []);
  const order = shuffled(options, randomStream(`${study.manifest.seed}:${ask}`));
  return {
    ask,
    where,
    schema: schemaOf(ask, options),
    optionOrder: options.length ? { [ANSWER]: order } : {},
    asked: asked.map(({ agent, round }) => [voteId(agent, round), 1]),
    question: null,
  };
}

export function councilChoices(study: CouncilStudy, state: State): Choices {
  if (!councilProcedure(study).complete(state)) return { facets: [], followUpTypes: [] };
  const votes = votesOf(study, state, lastRound(study, state));
  const facet = (field: "stance" | "agent", label: string) => {
    const values = [...new Set(votes.map((vote) => vote[field]))];
    const choices = values.map((value) => ({ label: fieldLabel(value), where: `${field}=${value}` }));
    return { field, label, isAskOnly: true, values: choices };
  };
  return { facets: [facet("stance", "Final stance"), facet("agent", "Role")], followUpTypes: TYPES };
}

export interface CouncilFollowUp extends Pick<FollowUp, "ask" | "where"> {
  /** Where there were options: who chose which, the most chosen first. */
  sides?: Side[];
  answers: { agent: string; answer: string; why?: string }[];
  missing: { agent: string; reason: string }[];
}

export function followUpAnswers(state: State): CouncilFollowUp[] {
  return followUpsOf(state).map((followUp) => {
    const { ask, where, schema } = followUp;
    const jobs = followUp.asked.map(([id]) => ({
      agent: id.slice(0, id.lastIndexOf(".")),
      job: state.jobs.get(followUpId(id, followUp)),
    }));
    const answers = jobs.flatMap(({ agent, job }) =>
      job?.answer ? [{ agent, answer: job.answer[ANSWER] as string, why: job.answer.why as string | undefined }] : [],
    );
    const missing = jobs.flatMap(({ agent, job }) => (job?.answer ? [] : [{ agent, reason: reasonOf(job, state) }]));
    const votes = answers.map(({ agent, answer }) => ({ agent, stance: answer }));
    return { ask, where, sides: schema.fields.why && sidesOf(votes), answers, missing };
  });
}
