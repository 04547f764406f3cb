import { agentsOf, type Point } from "../../analysis/merge/merge.ts";
import type { Chart, GridCell } from "../../render/chart.ts";
import { type Block, heading, list, notice, paragraph, type ReportContent, table } from "../../render/doc.ts";
import { stanceKey } from "../../spec/council.ts";
import { capitalized, clip, count, either, spokenName, withStop } from "../../text/words.ts";
import { changeNotices, unreadFiles } from "../change/change.ts";
import { layoutLead, rosterText } from "./lead.ts";
import type { Side } from "./notes.ts";
import { upTo } from "./rounds.ts";
import type { Position, Synthesis } from "./synthesis.ts";

const roleOf = (agent: string): string => capitalized(spokenName(agent));

const votesIn = (sides: readonly Side[]): number => sides.reduce((sum, side) => sum + side.count, 0);

function outcomeText({ outcome, verdict, stanceTally, agentCount, quorum, roundCount, rounds }: Synthesis): string {
  const most = stanceTally[0]?.count ?? 0;
  const answered = votesIn(stanceTally);
  const turnout = `${answered} of ${agentCount} agents answered in round ${roundCount}`;
  const tied = stanceTally.filter((side) => side.count === most).map(({ stance }) => stance);
  switch (outcome) {
    case "consensus":
      return `Verdict: ${verdict}, by consensus of all ${agentCount} agents.`;
    case "verdict":
      return `Verdict: ${verdict}, with ${most} of ${answered} votes${answered < agentCount ? ` (${turnout})` : ""}.`;
    case "tie":
      return `No verdict: a tie between ${either(tied, "and")}, with ${count(most, "vote")} each.`;
    case "no-majority": {
      const stances = stanceTally.map((side) => `"${side.stance}" (${side.count})`).join(", ");
      return `No verdict: no stance has a majority of the ${agentCount} agents. They said ${stances}.`;
    }
    case "no-quorum":
      return `No verdict: ${turnout}, and the quorum is ${quorum}.`;
    case "unfinished":
      return `No verdict yet: ${turnout} of ${rounds}.`;
  }
}

/** The result in one sentence. A quorum can give a verdict before the last agent has answered. */
export function finding(synthesis: Synthesis): string {
  const text = outcomeText(synthesis);
  if (synthesis.complete) return text;
  return `Unfinished, with answers still owed. ${synthesis.outcome === "unfinished" ? "" : "So far: "}${text}`;
}

function gateNotice({ gate, diff, stanceTally, verdict }: Synthesis): string[] {
  if (!gate) return [];
  if (gate.result === "undecided" && unreadFiles(diff).length) return ["Gate undecided: some code was not read."];
  const words = either(gate.failOn);
  const against = stanceTally.filter(({ stance }) => gate.failOn.includes(stance));
  const share = `${votesIn(against)} of ${votesIn(stanceTally)} votes went to ${words}`;
  const texts = {
    pass: `Gate passed: ${share}.`,
    blocked: `Gate blocked: ${verdict && gate.failOn.includes(verdict) ? `the verdict is ${verdict}` : share}.`,
    undecided: `Gate undecided: with the missing votes, ${words} could still block.`,
  };
  return [texts[gate.result]];
}

/** A pull request moves on, so a comment on it says which commit it is about. */
const reviewed = ({ diff }: Synthesis): Block[] =>
  diff ? [paragraph(`Reviewed: ${diff.headCommit.slice(0, 12)}, against ${diff.base}.`)] : [];

const absences = ({ failed, orchestratorFailed }: Synthesis): string[] => [
  ...failed.map(({ agent, round, reason }) => `${agent} has no vote in round ${round}: ${clip(reason, 160)}`),
  ...orchestratorFailed.map(
    ({ round, reason }) =>
      `The orchestrator failed after round ${round}, so code wrote the directive: ${clip(reason, 300)}`,
  ),
];

/** What limits the result, apart from absences. It stands directly under the verdict. */
function cautions(synthesis: Synthesis): string[] {
  const { diff, warnings } = synthesis;
  return [...gateNotice(synthesis), ...(diff ? changeNotices(diff) : []), ...warnings];
}

const isEmpty = (block: Block): boolean =>
  (block.type === "list" && block.items.length === 0) || (block.type === "table" && block.rows.length === 0);

/** Nothing at all if it has no content. */
function section(title: string, ...blocks: Block[]): Block[] {
  const filled = blocks.filter((block) => !isEmpty(block));
  return filled.length ? [heading(2, title), ...filled] : [];
}

/** An agent that did not make a point in the last round may have dropped it, so that is dated. */
function attributed(points: readonly Point[], lastRound: number): Block {
  const voices = (point: Point): string => {
    const agents = agentsOf(point);
    const rounds = agents.map((agent) =>
      Math.max(...point.raisedBy.filter((said) => said.agent === agent).map(({ round }) => round)),
    );
    const latest = Math.max(...rounds);
    const names = agents.map(
      (agent, i) => spokenName(agent) + (rounds[i] === latest ? "" : ` until round ${rounds[i]}`),
    );
    return names.join(", ") + (latest < lastRound ? `; last raised in round ${latest}` : "");
  };
  return list(points.map((point) => `${point.text} (${voices(point)})`));
}

const isShared = (point: Point): boolean => agentsOf(point).length > 1;
const isUnshared = (point: Point): boolean => !isShared(point);

/** Agents that cast one vote may mean different things by it, so each speaks for itself. */
function positionBlocks({ agent, stance, recommendation, reasoning }: Position): Block[] {
  return [heading(3, `${roleOf(agent)}: ${stance}`), paragraph(recommendation), list(reasoning)];
}

function positionSections({ verdict, positions, dissent, roundCount }: Synthesis): Block[] {
  const dissenters = dissent.flatMap(({ agents }) => agents);
  const final = positions.filter(({ round }) => round === roundCount);
  const winners = final.filter(({ agent }) => !dissenters.includes(agent));
  const others = final.filter(({ agent }) => dissenters.includes(agent));
  const earlier = positions.filter(({ round }) => round < roundCount);
  return [
    ...section("Recommendation", ...winners.flatMap(positionBlocks)),
    ...section(verdict === null ? "The sides" : "Dissent", ...others.flatMap(positionBlocks)),
    ...section(`Last heard before round ${roundCount}, and not counted`, ...earlier.flatMap(positionBlocks)),
  ];
}

/** A row for each agent and a column for each round. A page draws it as a grid, coloured by stance. */
function votesTable({ agents, votes, stanceTally, roundCount }: Synthesis): Block {
  // Each stance once, those of the last round first.
  const all = [...stanceTally, ...votes].map(({ stance }) => stance);
  const legend = all.filter((stance, i) => all.findIndex((other) => stanceKey(other) === stanceKey(stance)) === i);
  const cellOf = (agent: string, round: number): GridCell | undefined => {
    const vote = votes.find((vote) => vote.agent === agent && vote.round === round);
    if (!vote) return undefined;
    return { text: vote.stance, note: vote.confidence, series: legend.map(stanceKey).indexOf(stanceKey(vote.stance)) };
  };
  const columns = upTo(roundCount).map((round) => `Round ${round}`);
  const rows = agents.map((agent) => ({
    label: roleOf(agent),
    cells: upTo(roundCount).map((round) => cellOf(agent, round)),
  }));
  const caption = "Each agent's stance in each round, with its own confidence beneath.";
  const chart: Chart = { type: "grid", columns, rows, empty: "no vote", caption, legend };
  const textOf = (cell?: GridCell): string => (cell ? `${cell.text} (${cell.note})` : "no vote");
  const texts = rows.map(({ label, cells }) => [label, ...cells.map(textOf)]);
  return table(["Agent", ...columns], texts, { charts: [chart] });
}

function votesSection(synthesis: Synthesis): Block[] {
  const { votes, moves, roundCount, rounds, outcome, overallConfidence } = synthesis;
  if (votes.length === 0) return [];
  const settled = roundCount < rounds && outcome !== "unfinished" && outcome !== "no-quorum";
  const early = settled ? ` No stance moved in round ${roundCount} of ${rounds}, so the rest was skipped.` : "";
  const moved = moves.map(
    ({ agent, round, from, to, why }) => `${roleOf(agent)} moved from ${from} to ${to} in round ${round}: ${why}`,
  );
  const confidence = `The agents' own confidence, averaged over all sides and rounds: ${overallConfidence}.${early}`;
  return section("Votes", votesTable(synthesis), list(moved), paragraph(confidence));
}

const riskSections = ({ risks, roundCount }: Synthesis): Block[] => [
  ...section("Shared risks", attributed(risks.filter(isShared), roundCount)),
  ...section("Risks raised by one agent", attributed(risks.filter(isUnshared), roundCount)),
];

const objectionsSection = ({ objections, roundCount }: Synthesis): Block[] =>
  section("Objections to their own recommendations", attributed(objections, roundCount));

const argumentSections = (synthesis: Synthesis): Block[] => [
  ...section("Shared reasoning", attributed(synthesis.reasoning.filter(isShared), synthesis.roundCount)),
  ...objectionsSection(synthesis),
];

function questionSections({ deferredQuestions, resolvedQuestions }: Synthesis): Block[] {
  const resolved = resolvedQuestions.map(({ question, answer }) => `${question} Answer: ${answer}`);
  return [...section("Deferred questions", list(deferredQuestions)), ...section("Resolved questions", list(resolved))];
}

/** A row for each wording that a point's own text stands in for. */
function otherWordings(kind: string, { text, raisedBy }: Point): string[][] {
  const wordings = new Set(raisedBy.map((statement) => statement.text.trim()));
  wordings.delete(text);
  return [...wordings].map((wording) => {
    const by = agentsOf({ raisedBy: raisedBy.filter((statement) => statement.text.trim() === wording) });
    return [wording, by.map(spokenName).join(", "), `${kind}: ${clip(text, 50)}`];
  });
}

/** Merging can err, so every agent's own words can be read. Its reasons already stand under its name. */
function wordingsSection({ risks, objections, questions }: Synthesis): Block[] {
  const rows = [
    ...risks.flatMap((point) => otherWordings("Risk", point)),
    ...objections.flatMap((point) => otherWordings("Objection", point)),
    ...questions.flatMap((point) => otherWordings("Question", point)),
  ];
  return section("Merged wordings", table(["As raised", "By", "Listed under"], rows));
}

function followUpSections({ followUps }: Synthesis): Block[] {
  return followUps.flatMap(({ ask, sides = [], answers, missing }) => {
    const votes = sides.map((side) => `${side.count} for ${side.stance}`);
    const said = answers.map(
      ({ agent, answer, why }) => `${roleOf(agent)}: ${why ? `${withStop(answer)} ${why}` : answer}`,
    );
    const silent = missing.map(({ agent, reason }) => `${roleOf(agent)} has not answered: ${clip(reason, 300)}`);
    const count = votes.length ? [paragraph(`The votes: ${either(votes, "and")}.`)] : [];
    return section(`Follow-up: ${ask}`, ...count, list([...said, ...silent]));
  });
}

/** The whole synthesis, as for synthesis.md. With `brief`, for a terminal, it leaves out the supporting detail. */
export function layoutSynthesis(synthesis: Synthesis, { brief = false } = {}): Block[] {
  return [
    notice(synthesis.disclosure),
    heading(1, finding(synthesis)),
    paragraph(`Topic: ${clip(synthesis.topic, 500)}`),
    paragraph(rosterText(synthesis)),
    ...reviewed(synthesis),
    ...[...cautions(synthesis), ...absences(synthesis)].map(notice),
    ...layoutLead(synthesis),
    ...followUpSections(synthesis),
    ...positionSections(synthesis),
    ...votesSection(synthesis),
    ...riskSections(synthesis),
    ...(brief ? objectionsSection(synthesis) : argumentSections(synthesis)),
    ...questionSections(synthesis),
    ...(brief ? [] : wordingsSection(synthesis)),
  ];
}

export function councilReport(synthesis: Synthesis): ReportContent {
  const goal = synthesis.goal ? ` Goal: ${synthesis.goal}` : "";
  const absent = absences(synthesis);
  return {
    title: clip(synthesis.topic, 300),
    tested: rosterText(synthesis) + goal,
    finding: finding(synthesis),
    more: synthesis.topRecommendation ? [clip(synthesis.topRecommendation, 600)] : [],
    summary: [...reviewed(synthesis), ...cautions(synthesis).map(notice), ...layoutLead(synthesis)],
    sections: [
      ...followUpSections(synthesis),
      ...votesSection(synthesis),
      ...positionSections(synthesis),
      ...riskSections(synthesis),
      ...argumentSections(synthesis),
      ...questionSections(synthesis),
      ...wordingsSection(synthesis),
    ],
    failures: absent.length ? [list(absent)] : [],
  };
}
