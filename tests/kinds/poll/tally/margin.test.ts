import { expect, test } from "vitest";
import { auditKey } from "../../../../src/engine/audit.ts";
import { computeTally } from "../../../../src/kinds/poll/tally/tally.ts";
import { PANEL } from "../../../../src/kinds/poll/traits.ts";
import { fractions } from "../../../analysis/coverage.ts";
import { poll } from "./poll.ts";

const RUNS = 400;

/** How often two pitches have a winner. The second is `gap` points ahead, and each answer is up to `noise` points off. */
function winners({ cards, noise, gap, rewording }) {
  const random = fractions(JSON.stringify([cards, noise, gap, rewording]));
  const audits = rewording ? { [auditKey({ backend: "test", model: "one" })]: { rewording } } : {};
  const setup = { variants: ["a.md", "b.md"], change: { method: "shares", tally: { rate: "buys" } }, audits };
  const reply = ({ i, variant }) => ({
    buys: Math.round(25 + 3 * (i % 12) + gap * variant + noise * (2 * random() - 1)),
  });
  let won = 0;
  for (let run = 0; run < RUNS; run++) {
    const { study, state } = poll(cards, reply, setup);
    if (computeTally(study, state, PANEL).comparison.winner) won += 1;
  }
  return won / RUNS;
}

const PANELS = [
  { cards: 3, noise: 10 },
  { cards: 12, noise: 1 },
  { cards: 12, noise: 20 },
  { cards: 48, noise: 5 },
];

test.each(PANELS)("identical or merely reworded pitches have a winner in at most 1 run in 20: %j", (panel) => {
  expect(winners({ ...panel, gap: 0 })).toBeLessThanOrEqual(0.05);
  expect(winners({ ...panel, gap: 3 })).toBeLessThanOrEqual(0.05);
  expect(winners({ ...panel, gap: 11, rewording: 0.11 })).toBeLessThanOrEqual(0.05);
});

test("without the audit that rewording would win, and with it a real gap still does", () => {
  const panel = { cards: 12, noise: 5 };
  expect(winners({ ...panel, gap: 11 })).toBeGreaterThan(0.95);
  expect(winners({ ...panel, gap: 18, rewording: 0.11 })).toBeGreaterThan(0.95);
});
