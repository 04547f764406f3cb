import type { Job } from "../../engine/jobs.ts";
import type { State } from "../../engine/state.ts";
import type { Study } from "../../engine/study.ts";
import { stanceKey } from "../../spec/council.ts";
import type { Council } from "./definition.ts";
import type { Notes, Pass, Vote } from "./notes.ts";

export type CouncilStudy = Study<Council>;

/** More than half the roster, and two at least. */
export const quorumOf = ({ cards }: CouncilStudy): number => Math.max(2, Math.floor(cards.length / 2) + 1);

/** A stage is a round or, where there is an orchestrator, its pass after that round. */
export function stageOf({ definition }: CouncilStudy, stage: number): { round: number; isPass: boolean } {
  if (!definition.orchestrator) return { round: stage + 1, isPass: false };
  return { round: Math.floor(stage / 2) + 1, isPass: stage % 2 === 1 };
}

export const voteId = (agent: string, round: number): string => `${agent}.r${round}`;

export const roundJobs = ({ cards }: CouncilStudy, round: number): Job[] =>
  cards.map((card, index) => ({ id: voteId(card.id, round), card, index, variant: 0, round, repeat: 0 }));

export const passId = (round: number): string => `orchestrator.after-r${round}`;

export const passJobs = ({ definition: { orchestrator } }: CouncilStudy, round: number): Job[] =>
  orchestrator ? [{ id: passId(round), card: orchestrator, index: 0, variant: 0, round, repeat: 0 }] : [];

export const passOf = (state: State, round: number): Pass | undefined =>
  state.jobs.get(passId(round))?.answer as Pass | undefined;

/** In roster order. */
export const votesOf = (study: CouncilStudy, state: State, round: number): Vote[] =>
  roundJobs(study, round).flatMap(({ id, card }) => {
    const notes = state.jobs.get(id)?.answer as Notes | undefined;
    return notes ? [{ agent: card.id, round, ...notes }] : [];
  });

/** 1 to `last`. */
export const upTo = (last: number): number[] => Array.from({ length: last }, (_, i) => i + 1);

export const votesUpTo = (study: CouncilStudy, state: State, last: number): Vote[] =>
  upTo(last).flatMap((round) => votesOf(study, state, round));

/** Whether no round follows: it is the last planned, or the same agents hold the same stances as in the one before. */
export function isFinal(study: CouncilStudy, state: State, round: number): boolean {
  const { rounds, untilSettled } = study.definition;
  const stances = (at: number): string =>
    JSON.stringify(votesOf(study, state, at).map(({ agent, stance }) => [agent, stanceKey(stance)]));
  return round >= rounds || (untilSettled && round > 1 && stances(round) === stances(round - 1));
}

/** The last round that was held: the open one counts once anything has come of it. */
export function lastRound(study: CouncilStudy, state: State): number {
  const { round } = stageOf(study, state.stage);
  return round > 1 && !roundJobs(study, round).some(({ id }) => state.jobs.has(id)) ? round - 1 : round;
}
