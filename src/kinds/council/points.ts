import { groupBy } from "../../analysis/describe.ts";
import { type Merge, merger, normalized, type Statement } from "../../analysis/merge/merge.ts";
import { typical } from "../../analysis/typical.ts";
import { sortedSubject } from "../../engine/added/piles.ts";
import type { Subject } from "../../engine/procedure.ts";
import type { State } from "../../engine/state.ts";
import { clip } from "../../text/words.ts";
import type { Vote } from "./notes.ts";
import { mentionsOf } from "./questions.ts";
import { type CouncilStudy, lastRound, votesOf, votesUpTo } from "./rounds.ts";

// Which of a council's statements make the same point: as its orchestrator proposes, or else by their wording.

const SUBJECT = "points";
/** About how many statements an agent makes in a round. */
const USUAL_STATEMENTS = 12;

export type PointKind = "Risk" | "Objection" | "Reason" | "Question";

export const statementsOf = (votes: readonly Vote[], field: "reasoning" | "objections" | "risks"): Statement[] =>
  votes.flatMap(({ agent, round, [field]: texts }) => texts.map((text) => ({ agent, round, text })));

/** By kind and wording: the line that the orchestrator reads. Members are letters, so that no role carries weight. */
function linesOf(study: CouncilStudy, state: State): Map<string, string> {
  const last = lastRound(study, state);
  const votes = votesUpTo(study, state, last);
  const lists: [PointKind, Statement[]][] = [
    ["Risk", statementsOf(votes, "risks")],
    ["Objection", statementsOf(votes, "objections")],
    ["Reason", statementsOf(votesOf(study, state, last), "reasoning")],
    ["Question", mentionsOf(votes, state, last)],
  ];
  const lines = new Map<string, string>();
  for (const [kind, statements] of lists) {
    for (const { agent, round, text } of statements) {
      const member = "ABCDE"[study.cards.findIndex(({ id }) => id === agent)];
      const by = member ? ` (${member}, round ${round})` : "";
      if (!lines.has(keyOf(kind, text))) lines.set(keyOf(kind, text), `${kind}${by}: ${text.trim()}`);
    }
  }
  return lines;
}

const keyOf = (kind: PointKind, text: string): string => `${kind} ${normalized(text)}`;

/** There is nothing to sort until the council has ended. */
export function pointsSubject(study: CouncilStudy, state: State, isComplete: boolean): Subject {
  const { topic, rounds } = study.definition;
  return {
    id: SUBJECT,
    about: `what the members of a council said on this topic: “${clip(topic, 500)}”`,
    grain: "points",
    texts: isComplete ? [...linesOf(study, state).values()] : [],
    awaited: isComplete ? 0 : study.cards.length * rounds * USUAL_STATEMENTS,
  };
}

export interface Merging {
  by: "model" | "wording";
  of(kind: PointKind): Merge;
}

/** The model's grouping counts only if it covers every statement. A point keeps a member's own words. */
export function mergingOf(study: CouncilStudy, state: State): Merging {
  const sorted = sortedSubject(state, SUBJECT);
  const lines = sorted ? linesOf(study, state) : new Map<string, string>();
  if (!sorted || [...lines.values()].some((line) => !sorted.placesOf.has(line))) {
    const merge = merger();
    return { by: "wording", of: () => merge };
  }
  const pointOf = (kind: PointKind, { text }: Statement): string => {
    const [place] = sorted.placesOf.get(lines.get(keyOf(kind, text)) ?? "") ?? [];
    return place === undefined ? keyOf(kind, text) : String(place);
  };
  return {
    by: "model",
    of: (kind) => (statements) =>
      [...groupBy(statements, (statement) => pointOf(kind, statement)).values()].map((raisedBy) => {
        const texts = raisedBy.map(({ text }) => text.trim());
        return { text: texts[typical(texts, 1)[0] as number] as string, raisedBy };
      }),
  };
}
