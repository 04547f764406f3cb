import type { Job } from "../../engine/jobs.ts";
import type { State } from "../../engine/state.ts";
import type { Study } from "../../engine/study.ts";
import type { Card } from "../../spec/card.ts";
import { stanceKey } from "../../spec/council.ts";
import type { Council } from "./definition.ts";
import type { Notes, Pass } from "./notes.ts";

export type CouncilStudy = Study<Council>;

/** One agent's valid answer in one round. */
export interface Vote extends Notes {
  agent: string;
  round: number;
}

/** More than half the roster, and two at least. */
export const quorumOf = ({ cards }: CouncilStudy): number => Math.max(2, Math.floor(cards.length / 2) + 1);

/** A stage is a round or, where there is an orchestrator, its pass after that round. */
export function stageOf({ definition }: CouncilStudy, stage: number): { round: number; isPass: boolean } {
  if (!definition.orchestrator) return { round: stage + 1, isPass: false };
  return { round: Math.floor(stage / 2) + 1, isPass: stage % 2 === 1 };
}

const job = (id: string, card: Card, index: number, round: number): Job => ({
  id,
  card,
  index,
  variant: 0,
  round,
  repeat: 0,
});

export const roundJobs = ({ cards }: CouncilStudy, round: number): Job[] =>
  cards.map((card, index) => job(`${card.id}.r${round}`, card, index, round));

export const passId = (round: number): string => `orchestrator.after-r${round}`;

export const passJobs = ({ definition: { orchestrator } }: CouncilStudy, round: number): Job[] =>
  orchestrator ? [job(passId(round), orchestrator, 0, round)] : [];

export const passOf = (state: State, round: number): Pass | undefined =>
  state.jobs.get(passId(round))?.answer as Pass | undefined;

/** In roster order. */
export const votesOf = (session: CouncilStudy, state: State, round: number): Vote[] =>
  roundJobs(session, round).flatMap(({ id, card }) => {
    const notes = state.jobs.get(id)?.answer as Notes | undefined;
    return notes ? [{ agent: card.id, round, ...notes }] : [];
  });

/** 1 to `last`. */
export const upTo = (last: number): number[] => Array.from({ length: last }, (_, i) => i + 1);

/** Whether no round follows: it is the last planned, or the same agents hold the same stances as in the one before. */
export function isFinal(session: CouncilStudy, state: State, round: number): boolean {
  const { rounds, untilSettled } = session.definition;
  const stances = (at: number): string =>
    JSON.stringify(votesOf(session, state, at).map(({ agent, stance }) => [agent, stanceKey(stance)]));
  return round >= rounds || (untilSettled && round > 1 && stances(round) === stances(round - 1));
}

export interface Side {
  stance: string;
  agents: string[];
  count: number;
}

/** Largest first, and equals in the order given. */
export function sidesOf(votes: readonly Pick<Vote, "agent" | "stance">[]): Side[] {
  const sides = new Map<string, Side>();
  for (const { agent, stance } of votes) {
    const side = sides.get(stanceKey(stance)) ?? { stance: stance.trim().replace(/[.。]$/, ""), agents: [], count: 0 };
    sides.set(stanceKey(stance), { ...side, agents: [...side.agents, agent], count: side.count + 1 });
  }
  return [...sides.values()].sort((a, b) => b.count - a.count);
}

/** The side with the most votes, unless another has as many. */
export const leaderOf = ([first, second]: readonly Side[]): Side | undefined =>
  first?.count === second?.count ? undefined : first;
