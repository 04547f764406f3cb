import { isUnfinished } from "../../engine/procedure.ts";
import { isSettled, reasonOf, type State } from "../../engine/state.ts";
import { stanceKey } from "../../spec/council.ts";
import { clip } from "../../text/words.ts";
import { type Side, sidesOf, type Vote } from "./notes.ts";
import { councilProcedure } from "./procedure.ts";
import { type CouncilStudy, lastRound, passOf, roundJobs, stageOf, upTo, votesOf, votesUpTo } from "./rounds.ts";
import { movesOf } from "./synthesis.ts";

/** One agent in one round. Without a vote or a failure, its answer is still to come. */
export interface Turn {
  agent: string;
  job: string;
  vote?: Vote;
  /** The same number for the same stance, in every round and in the report's grid. */
  series?: number;
  movedFrom?: string;
  failure?: string;
}

export interface Round {
  round: number;
  /** What the orchestrator asked of it. */
  directive?: string;
  sides: Side[];
  turns: Turn[];
}

/** Every round that was held or is open, as it stands. Nothing is merged. */
export function minutesOf(study: CouncilStudy, state: State): Round[] {
  const isOpen = isUnfinished({ procedure: councilProcedure(study), state });
  const last = isOpen ? Math.min(stageOf(study, state.stage).round, study.definition.rounds) : lastRound(study, state);
  const votes = votesUpTo(study, state, last);
  const moves = movesOf(votes);
  const latest = sidesOf(votesOf(study, state, lastRound(study, state)));
  const stances = [...new Set([...latest, ...votes].map(({ stance }) => stanceKey(stance)))];
  function turnOf(agent: string, round: number, job: string): Turn {
    const isOwn = (said: Pick<Vote, "agent" | "round">): boolean => said.agent === agent && said.round === round;
    const vote = votes.find(isOwn);
    if (vote)
      return { agent, job, vote, series: stances.indexOf(stanceKey(vote.stance)), movedFrom: moves.find(isOwn)?.from };
    const tried = state.jobs.get(job);
    const isOver = isSettled(tried) || round < last;
    return { agent, job, failure: isOver ? clip(reasonOf(tried, state), 300) : undefined };
  }
  return upTo(last).map((round) => ({
    round,
    directive: passOf(state, round - 1)?.directive,
    sides: sidesOf(votes.filter((vote) => vote.round === round)),
    turns: roundJobs(study, round).map(({ id, card }) => turnOf(card.id, round, id)),
  }));
}
