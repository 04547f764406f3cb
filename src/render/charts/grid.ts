import { rect, text } from "@observablehq/plot";
import type { Synthesis } from "../../kinds/council/synthesis.ts";
import { stanceKey } from "../../spec/council.ts";
import type { Html } from "../html.ts";
import { COLOURS, chart, colour, INK, MUTED, shorten } from "./plot.ts";

const LABEL_WIDTH = 180;

/** Each stance once, those of the last round first. */
function stancesOf({ stanceTally, votes }: Synthesis): string[] {
  const all = [...stanceTally, ...votes].map(({ stance }) => stance);
  return all.filter((stance, i) => all.findIndex((other) => stanceKey(other) === stanceKey(stance)) === i);
}

function cellsOf({ agents, votes, roundCount }: Synthesis, stances: string[]) {
  return agents.flatMap((agent, y) =>
    Array.from({ length: roundCount }, (_, x) => {
      const vote = votes.find((one) => one.agent === agent && one.round === x + 1);
      const series = vote && stances.map(stanceKey).indexOf(stanceKey(vote.stance));
      return { x, y, stance: vote?.stance, confidence: vote?.confidence, fill: colour(series ?? COLOURS) };
    }),
  );
}

/** A row for each agent and a column for each round, coloured by stance. */
export function votesChart(synthesis: Synthesis): Html | undefined {
  const { agents, roundCount, votes } = synthesis;
  if (votes.length === 0) return undefined;
  const stances = stancesOf(synthesis);
  const cells = cellsOf(synthesis, stances);
  type Cell = (typeof cells)[number];
  const [cast, missing] = [cells.filter(({ stance }) => stance), cells.filter(({ stance }) => !stance)];
  const caption = "Each agent's stance in each round, with its own confidence beneath.";
  return chart({ caption, legend: stances.slice(0, COLOURS) }, (width) => {
    const isBeside = width > 400;
    const [marginLeft, step, above] = isBeside ? [LABEL_WIDTH, 52, 0] : [0, 80, 28];
    const room = (width - marginLeft) / roundCount - 6;
    const edges = { x1: (c: Cell) => c.x - 0.5, x2: (c: Cell) => c.x + 0.5, y1: (c: Cell) => c.y - 0.5 };
    const box = { ...edges, y2: (c: Cell) => c.y + 0.5, inset: 2, insetTop: 3 + above, insetBottom: 3, r: 6 };
    const at = (dy: number) => ({ x: "x", y: "y", dy: dy + above / 2 });
    const name = (agent: string): string => shorten(agent, isBeside ? LABEL_WIDTH - 4 : width);
    const rounds = cells.filter(({ y }) => y === 0);
    return {
      ...{ height: agents.length * step + 24, margin: 0, marginLeft, marginTop: 24 },
      x: { domain: [-0.5, roundCount - 0.5], axis: null },
      y: { domain: [agents.length - 0.5, -0.5], axis: null },
      marks: [
        text(rounds, { x: "x", frameAnchor: "top", dy: -20, text: ({ x }) => `Round ${x + 1}`, fill: MUTED }),
        text(agents, {
          y: (_, i) => i,
          frameAnchor: "left",
          dx: -marginLeft,
          dy: -0.75 * above,
          text: name,
          fill: INK,
        }),
        rect(cast, { ...box, fill: "fill", fillOpacity: 0.18, stroke: "fill" }),
        rect(missing, { ...box, fill: "none", stroke: MUTED, strokeDasharray: "3 3" }),
        text(cast, { ...at(-8), text: ({ stance }) => shorten(stance, room), fill: INK, fontWeight: 650 }),
        text(cast, { ...at(9), text: "confidence", fill: INK }),
        text(missing, { ...at(0), text: () => "no vote", fill: MUTED }),
      ],
    };
  });
}
