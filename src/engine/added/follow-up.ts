import { oneLine } from "../../text/escape.ts";
import { paragraphs } from "../../text/words.ts";
import { type AnswerSchema, storedName } from "../answer-schema.ts";
import type { Brief } from "../call.ts";
import type { RecordEvent } from "../events.ts";
import type { Answer } from "../fields/field-type.ts";
import type { AddedTask, Job } from "../jobs.ts";
import { type Procedure, stagedJobs } from "../procedure.ts";
import { askingAgain, recordsOf, type State } from "../state.ts";
import { nextNumber } from "./numbers.ts";

// A question that is put later to those who have answered, each of whom is reminded of what it said.

/** A follow-up, as the journal holds it. `Q` is what its kind needs to count it. */
export interface FollowUp<Q = unknown> extends Pick<AddedTask, "schema" | "optionOrder"> {
  number: number;
  ask: string;
  /** The filters, as they were typed. */
  where: string[];
  /** The jobs whose givers are asked, each with the part of its card that the question is for. */
  asked: [job: string, weight: number][];
  question: Q;
}

/** The field that holds the answer to any follow-up. */
export const ANSWER = "answer";

const FOLLOW_UP_RECORD = "follow-up:";

export const followUpsOf = <Q>(state: State): FollowUp<Q>[] => recordsOf(state, FOLLOW_UP_RECORD);

export const followUpId = (job: string, { number }: FollowUp): string => `${job}+${number}`;

/** A question that the run already has is carried on: it goes to those who have given it no valid answer, and to nobody else. */
export function newFollowUp(state: State, asking: Omit<FollowUp, "number">): RecordEvent[] {
  const wording = ({ ask, where, schema, question }: typeof asking): string =>
    JSON.stringify([ask, where.toSorted(), schema.fields, question]);
  const same = followUpsOf(state).find((earlier) => wording(earlier) === wording(asking));
  const asked = [...new Map([...(same?.asked ?? []), ...asking.asked])];
  const failed =
    same &&
    askingAgain(
      state,
      asked.map(([job]) => followUpId(job, same)),
    );
  const again = failed ? [failed] : [];
  if (asked.length === same?.asked.length) return again;
  const number = same?.number ?? nextNumber(state, FOLLOW_UP_RECORD, /\+(\d+)$/);
  return [...again, { type: "record", key: FOLLOW_UP_RECORD + number, value: { ...(same ?? asking), asked, number } }];
}

function recall(schema: AnswerSchema, answer: Answer = {}): string[] {
  return Object.entries(schema.fields).flatMap(([name, { description }]) => {
    const value = answer[storedName(schema, name)];
    if (value === undefined) return [];
    return [`- "${name}"${description ? ` (${oneLine(description)})` : ""}: ${JSON.stringify(value)}`];
  });
}

/** The job's own brief again, with what it answered then and to earlier follow-ups. */
function briefFor(procedure: Procedure, state: State, job: Job, followUp: FollowUp, answerPath?: string): Brief {
  const first = procedure.brief(job, state, answerPath);
  const schema = procedure.answerSchema(job);
  const since = followUpsOf(state).filter(({ number }) => number < followUp.number);
  const said = [
    ...recall(schema, state.jobs.get(job.id)?.answer),
    ...since.flatMap((earlier) => recall(earlier.schema, state.jobs.get(followUpId(job.id, earlier))?.answer)),
  ];
  const own = paragraphs(
    first.own.trimEnd(),
    "# What you answered",
    `That is done, and the form that it asked for no longer applies. You gave these answers${schema.guidance ? ", for 100 people like this one" : ""}:`,
    said.join("\n"),
    "# One more question",
    `Keep those answers in mind, and answer only this: ${followUp.ask}`,
  );
  return { ...first, own };
}

export function* followUpJobs(procedure: Procedure, state: State): Generator<Job> {
  for (const followUp of followUpsOf(state)) {
    const { schema, optionOrder } = followUp;
    const asked = new Map(followUp.asked);
    for (const job of stagedJobs({ procedure, state })) {
      if (!asked.has(job.id)) continue;
      const brief = (answerPath?: string): Brief => briefFor(procedure, state, job, followUp, answerPath);
      yield { ...job, id: followUpId(job.id, followUp), added: { schema, optionOrder, brief, isOptional: false } };
    }
  }
}
