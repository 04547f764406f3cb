import { agentsOf, type Point } from "../../analysis/merge/merge.ts";
import { type Doc, sideBySide, type TitledList, titledList } from "../../render/doc.ts";
import { capitalized, clip, count, either, spokenName } from "../../text/words.ts";
import { CONFIDENCE } from "./notes.ts";
import type { Synthesis } from "./synthesis.ts";

// The first screen of a council's result, around its verdict.

const MOST_SHOWN = 3;
const POINT_MAX = 240;

export function rosterText({ agents, roundCount }: Synthesis): string {
  const roles = either(agents.map(spokenName), "and");
  return `Weighed in ${count(roundCount, "round")} by ${agents.length} AI agents, in the roles of ${roles}.`;
}

/** The points that most of these agents made. */
function mainPoints(points: Point[], among: string[]): TitledList["items"] {
  const counted = points.map((point) => ({
    point,
    voices: agentsOf(point).filter((agent) => among.includes(agent)).length,
  }));
  const main = counted.filter(({ voices }) => voices > 0).sort((a, b) => b.voices - a.voices);
  return main.slice(0, MOST_SHOWN).map(({ point, voices }) => ({
    text: clip(point.text, POINT_MAX),
    figure: `${voices} of ${among.length}`,
    share: voices / among.length,
  }));
}

/** A point is worded as one of the winners put it. */
function winnersWords(points: Point[], winners: string[]): Point[] {
  return points.map((point) => {
    const own = point.raisedBy.filter(({ agent }) => winners.includes(agent)).map(({ text }) => text.trim());
    return own.includes(point.text) ? point : { ...point, text: own[0] ?? point.text };
  });
}

/** Agents list only what they still hold, so a point counts for those who made it in their latest answer. */
function stillHeld(points: Point[], positions: Synthesis["positions"]): Point[] {
  const latest = new Map(positions.map(({ agent, round }) => [agent, round]));
  return points.map((point) => ({
    ...point,
    raisedBy: point.raisedBy.filter(({ agent, round }) => latest.get(agent) === round),
  }));
}

function layoutMainPoints({ verdict, stanceTally, agents, reasoning, risks, positions }: Synthesis): Doc {
  const winners = (verdict === null ? agents : stanceTally[0]?.agents) ?? [];
  const title = verdict === null ? "Main arguments" : `Reasons for ${verdict}`;
  return sideBySide(
    { title, side: "for", items: mainPoints(winnersWords(reasoning, winners), winners) },
    { title: "Main risks", side: "against", items: mainPoints(stillHeld(risks, positions), agents) },
  );
}

function differences({ verdict, dissent, moves, votes }: Synthesis): string[] {
  const sides = dissent.map(({ agents, stance, recommendation }) => {
    return `${capitalized(either(agents.map(spokenName), "and"))} voted ${stance}: ${clip(recommendation, POINT_MAX)}`;
  });
  const movers = [...new Set(moves.map(({ agent }) => spokenName(agent)))];
  const moved = movers.length ? [`Changed their vote on the way: ${either(movers, "and")}.`] : [];
  return sides.length || verdict === null || votes.length === 0
    ? [...sides, ...moved]
    : ["Nobody who voted disagrees.", ...moved];
}

/** How sure each side's agents were of their last votes, the largest side first. */
function finalConfidence({ stanceTally, votes, roundCount }: Synthesis): string[] {
  const sides = stanceTally.map(({ stance, agents }) => {
    const own = votes.filter(({ agent, round }) => round === roundCount && agents.includes(agent));
    const levels = CONFIDENCE.flatMap((level) => {
      const times = own.filter(({ confidence }) => confidence === level).length;
      return times > 0 ? [`${times} ${level}`] : [];
    });
    return `${either(levels, "and")} for ${stance}`;
  });
  return sides.length ? [`The agents' own confidence in their last votes: ${sides.join("; ")}.`] : [];
}

function trustPoints(synthesis: Synthesis): string[] {
  const { firstRoundTally, roundCount, failed, mergedBy, votes } = synthesis;
  if (votes.length === 0) return [];
  const first = firstRoundTally.map((side) => `${side.count} for ${side.stance}`);
  const alone =
    roundCount > 1
      ? `Before they read each other, the votes were ${either(first, "and")}.`
      : "Each answered alone, without reading the others.";
  const merging = {
    model: "A model judged which statements make the same point, and code counted them.",
    wording: "Points were matched by their wording, so some that are shared count as one agent's.",
  };
  return [
    ...finalConfidence(synthesis),
    alone,
    merging[mergedBy],
    ...(failed.length ? [`Missing over all rounds: ${count(failed.length, "answer")}.`] : []),
  ];
}

export const layoutLead = (synthesis: Synthesis): Doc => [
  ...layoutMainPoints(synthesis),
  ...sideBySide(
    titledList("Who differs", differences(synthesis)),
    titledList("How far to trust it", trustPoints(synthesis)),
  ),
];
