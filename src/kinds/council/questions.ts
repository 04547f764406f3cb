import type { Merge, Point, Statement } from "../../analysis/merge/merge.ts";
import type { State } from "../../engine/state.ts";
import type { Vote } from "./notes.ts";
import { passOf, upTo } from "./rounds.ts";

export interface Resolution {
  question: string;
  answer: string;
  /** The round after which the orchestrator gave the answer. */
  round: number;
}

export interface Questions {
  /** Asked in the last round. */
  openQuestions: string[];
  /** Left open in any round, and not resolved since. */
  deferredQuestions: string[];
  resolvedQuestions: Resolution[];
  /** Open or resolved, each with who asked it in which words. */
  questions: Point[];
}

type Mention = Statement & { answer?: string };

function passMentions(state: State, round: number): Mention[] {
  const { deferredQuestions = [], questionResolutions = [] } = passOf(state, round) ?? {};
  // No agent can have this name.
  const by = { agent: "(orchestrator)", round };
  return [
    ...questionResolutions.map(({ question, status, answer }) => ({
      ...by,
      text: question,
      answer: status === "deferred" ? undefined : answer,
    })),
    ...deferredQuestions.map((text) => ({ ...by, text })),
  ];
}

/** Every question as it was asked or answered, in order. */
export const mentionsOf = (votes: readonly Vote[], state: State, last: number): Mention[] =>
  upTo(last).flatMap((round): Mention[] => [
    ...votes
      .filter((vote) => vote.round === round)
      .flatMap(({ agent, openQuestions }) => openQuestions.map((text) => ({ agent, round, text }))),
    ...passMentions(state, round),
  ]);

/** Follows each question through the rounds. Its last mention says whether it is open. */
export function questionsOf(votes: readonly Vote[], state: State, last: number, merge: Merge): Questions {
  const questions = merge(mentionsOf(votes, state, last));
  const latest = questions.map(({ text, raisedBy }) => ({ ...(raisedBy.at(-1) as Mention), text }));
  const open = latest.filter(({ answer }) => answer === undefined);
  return {
    questions,
    openQuestions: open.filter(({ round }) => round === last).map(({ text }) => text),
    deferredQuestions: open.map(({ text }) => text),
    resolvedQuestions: latest.flatMap(({ text, answer, round }) =>
      answer === undefined ? [] : [{ question: text, answer, round }],
    ),
  };
}
