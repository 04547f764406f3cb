import { agentsOf, type Merge, type Point } from "../../analysis/merge/merge.ts";
import { isUnfinished } from "../../engine/procedure.ts";
import { isSettled, reasonOf, type State } from "../../engine/state.ts";
import { stanceKey } from "../../spec/council.ts";
import type { Council } from "./definition.ts";
import { type CouncilFollowUp, followUpAnswers } from "./follow-up.ts";
import { type Gate, gate } from "./gate.ts";
import { CONFIDENCE, type Confidence, leaderOf, type Side, sidesOf, type Vote } from "./notes.ts";
import { type Merging, mergingOf, statementsOf } from "./points.ts";
import { councilProcedure } from "./procedure.ts";
import { type Questions, questionsOf } from "./questions.ts";
import {
  type CouncilStudy,
  isFinal,
  lastRound,
  passJobs,
  quorumOf,
  roundJobs,
  upTo,
  votesOf,
  votesUpTo,
} from "./rounds.ts";

interface Absence {
  agent: string;
  round: number;
  reason: string;
}

/** A side that did not win, in the words of its most confident agent. */
export interface Dissent extends Side {
  recommendation: string;
  reason: string | null;
}

/** Where one agent ended, in its own words. */
export type Position = Pick<Vote, "agent" | "round" | "stance" | "recommendation" | "reasoning">;

export interface Move {
  agent: string;
  round: number;
  from: string;
  to: string;
  why: string;
}

/** synthesis.json. It depends on the answers alone, and "final" means those of the last round held. */
export interface Synthesis extends Questions, Pick<Council, "topic" | "rounds" | "goal" | "decision" | "diff"> {
  schemaVersion: 1;
  outcome: "consensus" | "verdict" | "tie" | "no-majority" | "no-quorum" | "unfinished";
  /** False while an agent that may yet answer could change the result. */
  complete: boolean;
  /** The stance with the most final votes. Without decision words, it needs more than half the roster. */
  verdict: string | null;
  consensus: boolean;
  gate?: { failOn: string[]; result: Gate };
  agents: string[];
  agentCount: number;
  quorum: number;
  resolveMode: Council["resolve"];
  roundCount: number;
  stanceTally: Side[];
  firstRoundTally: Side[];
  moves: Move[];
  topRecommendation: string | null;
  topRecommendationBy: string | null;
  topRecommendationBasis: string[];
  /** Without a verdict, every side. */
  dissent: Dissent[];
  /** Each agent's latest answer: the largest side first, and last those that have no final vote. */
  positions: Position[];
  overallConfidence: Confidence | null;
  failed: Absence[];
  /** Passes that brought no directive, so that code wrote it. */
  orchestratorFailed: Absence[];
  /** Each of these three lists is ordered by how many agents made the point. */
  risks: Point[];
  objections: Point[];
  reasoning: Point[];
  sharedRisks: string[];
  sharedReasoning: string[];
  keyObjections: string[];
  /** Who said which statements make the same point: a model, or code that compares their words. */
  mergedBy: Merging["by"];
  followUps: CouncilFollowUp[];
  votes: Pick<Vote, "agent" | "round" | "stance" | "confidence" | "recommendation">[];
  /** What was found wrong in the run's folder. */
  warnings: string[];
  disclosure: string;
}

const only = <K extends keyof Vote>(vote: Vote, ...keys: K[]): Pick<Vote, K> =>
  Object.fromEntries(keys.map((key) => [key, vote[key]])) as Pick<Vote, K>;

const confidenceOf = ({ confidence }: Vote): number => CONFIDENCE.indexOf(confidence);

const onSide = (votes: readonly Vote[], side?: Side): Vote[] =>
  votes.filter(({ agent }) => side?.agents.includes(agent));

/** The most confident first; equals in the order of the roster. */
const byConfidence = (votes: readonly Vote[]): Vote[] => votes.toSorted((a, b) => confidenceOf(b) - confidenceOf(a));

function pointsOf(votes: readonly Vote[], field: "reasoning" | "objections" | "risks", merge: Merge): Point[] {
  return merge(statementsOf(votes, field)).sort((a, b) => agentsOf(b).length - agentsOf(a).length);
}

const textsOf = (points: readonly Point[]): string[] => points.map(({ text }) => text);
const sharedOf = (points: readonly Point[]): string[] => textsOf(points.filter((point) => agentsOf(point).length > 1));

export const movesOf = (votes: readonly Vote[]): Move[] =>
  votes.flatMap(({ agent, round, stance: to, changesFromPriorRound, recommendation }) => {
    const from = votes.findLast((vote) => vote.agent === agent && vote.round < round)?.stance ?? to;
    const why = changesFromPriorRound.join(" ") || recommendation;
    return stanceKey(from) === stanceKey(to) ? [] : [{ agent, round, from, to, why }];
  });

function dissentOf(final: readonly Vote[], side: Side): Dissent {
  const { recommendation, reasoning } = byConfidence(onSide(final, side))[0] as Vote;
  return { ...side, recommendation, reason: reasoning[0] ?? null };
}

function positionsOf(votes: readonly Vote[], last: number): Position[] {
  const latest = votes.filter((vote) => vote === votes.findLast(({ agent }) => agent === vote.agent));
  const final = latest.filter(({ round }) => round === last);
  const ordered = [
    ...sidesOf(final).flatMap((side) => byConfidence(onSide(final, side))),
    ...latest.filter(({ round }) => round < last),
  ];
  return ordered.map((vote) => only(vote, "agent", "round", "stance", "recommendation", "reasoning"));
}

const absences = (state: State, jobs: ReturnType<typeof roundJobs>): Absence[] =>
  jobs.flatMap(({ id, card, round }) => {
    const job = state.jobs.get(id);
    return job?.answer ? [] : [{ agent: card.id, round, reason: job ? reasonOf(job) : "no answer yet" }];
  });

function outcomeOf(study: CouncilStudy, state: State, last: number, failed: Absence[]): Synthesis["outcome"] {
  const final = votesOf(study, state, last);
  if (final.length < quorumOf(study)) {
    return roundJobs(study, last).every(({ id }) => isSettled(state.jobs.get(id))) ? "no-quorum" : "unfinished";
  }
  if (!isFinal(study, state, last)) return "unfinished";
  const sides = sidesOf(final);
  const leader = leaderOf(sides);
  // Agents that choose their own stances may split one side between its wordings, so a lead alone proves nothing.
  const isFreeText = study.definition.words.length === 0;
  const hasMajority = 2 * (leader?.count ?? 0) > study.cards.length;
  const isEvenSplit = !leader && sides.length === 2;
  if (isFreeText && !hasMajority && !isEvenSplit) return "no-majority";
  if (!leader) return "tie";
  return sides.length === 1 && failed.length === 0 ? "consensus" : "verdict";
}

function decide(study: CouncilStudy, state: State, last: number, merge: Merge) {
  const jobs = upTo(last).flatMap((round) => roundJobs(study, round));
  const failed = absences(state, jobs);
  const outcome = outcomeOf(study, state, last, failed);
  const final = votesOf(study, state, last);
  const sides = sidesOf(final);
  const winner = outcome === "consensus" || outcome === "verdict" ? sides[0] : undefined;
  const [top] = byConfidence(onSide(final, winner));
  const result = gate(study, state);
  return {
    outcome,
    verdict: winner?.stance ?? null,
    consensus: outcome === "consensus",
    gate: result && { failOn: study.definition.failOn, result },
    stanceTally: sides,
    topRecommendation: top?.recommendation ?? null,
    topRecommendationBy: top?.agent ?? null,
    topRecommendationBasis: textsOf(pointsOf(onSide(final, winner), "reasoning", merge)),
    dissent: sides.filter((side) => side !== winner).map((side) => dissentOf(final, side)),
    failed,
  };
}

export function synthesize(study: CouncilStudy, state: State): Synthesis {
  const { topic, goal, decision, diff, rounds, resolve, disclosure } = study.definition;
  const merging = mergingOf(study, state);
  const last = lastRound(study, state);
  const votes = votesUpTo(study, state, last);
  const final = votesOf(study, state, last);
  const passes = upTo(last - 1).flatMap((round) => passJobs(study, round));
  const risks = pointsOf(votes, "risks", merging.of("Risk"));
  const objections = pointsOf(votes, "objections", merging.of("Objection"));
  const reasoning = pointsOf(final, "reasoning", merging.of("Reason"));
  const meanConfidence = votes.reduce((sum, vote) => sum + confidenceOf(vote), 0) / votes.length;
  return {
    schemaVersion: 1,
    ...{ topic, goal, decision, diff, rounds, roundCount: last, resolveMode: resolve },
    agents: study.cards.map(({ id }) => id),
    agentCount: study.cards.length,
    quorum: quorumOf(study),
    complete: !isUnfinished({ procedure: councilProcedure(study), state }),
    ...decide(study, state, last, merging.of("Reason")),
    orchestratorFailed: absences(state, passes),
    firstRoundTally: sidesOf(votesOf(study, state, 1)),
    positions: positionsOf(votes, last),
    moves: movesOf(votes),
    overallConfidence: CONFIDENCE[Math.round(meanConfidence)] ?? null,
    sharedRisks: sharedOf(risks),
    sharedReasoning: sharedOf(reasoning),
    keyObjections: textsOf(objections),
    ...{ risks, objections, reasoning },
    ...questionsOf(votes, state, last, merging.of("Question")),
    mergedBy: merging.by,
    followUps: followUpAnswers(state),
    votes: votes.map((vote) => only(vote, "agent", "round", "stance", "confidence", "recommendation")),
    warnings: state.warnings,
    disclosure,
  };
}
