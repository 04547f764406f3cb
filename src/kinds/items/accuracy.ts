import { mcNemar } from "../../analysis/rates.ts";
import type { ItemVerdict } from "./definition.ts";
import { standingOf } from "./voting.ts";

export interface Score {
  right: number;
  of: number;
  /** Null where no item could be scored. */
  accuracy: number | null;
}

export interface Accuracy {
  /** The items with a gold label. */
  labelled: number;
  /** Out of those that are not short of votes. An item with no majority counts as wrong. */
  majority: Score;
  /** Each out of the majority's items on which that juror voted. */
  jurors: (Score & { id: string })[];
  /** The best juror, if that one alone was right more often than the majority. `p` allows for its being the best of several. */
  better: { juror: string; p: number; couldBeChance: boolean } | null;
}

const SIGNIFICANCE = 0.05;

const isRight = ({ verdict, gold }: ItemVerdict): boolean => verdict === gold;

function scoreOf(items: ItemVerdict[], test: (item: ItemVerdict) => boolean): Score {
  const right = items.filter(test).length;
  return { right, of: items.length, accuracy: items.length ? right / items.length : null };
}

/** A juror's score, and how often it was right where the majority was not, and the reverse. */
function recordOf(
  id: string,
  settled: ItemVerdict[],
): { score: Accuracy["jurors"][number]; won: number; lost: number } {
  const judged = settled.filter(({ votes }) => Object.hasOwn(votes, id));
  const knew = ({ votes, gold }: ItemVerdict): boolean => votes[id] === gold;
  return {
    score: { id, ...scoreOf(judged, knew) },
    won: judged.filter((item) => knew(item) && !isRight(item)).length,
    lost: judged.filter((item) => !knew(item) && isRight(item)).length,
  };
}

export function accuracyOf(items: ItemVerdict[], jurorIds: string[]): Accuracy | undefined {
  const labelled = items.filter(({ gold }) => gold !== undefined);
  if (labelled.length === 0) return undefined;
  const settled = labelled.filter(({ votes }) => standingOf(Object.values(votes), jurorIds.length).isSettled);
  const records = jurorIds.map((id) => recordOf(id, settled));
  const majority = scoreOf(settled, isRight);
  const accuracy = { labelled: labelled.length, majority, jurors: records.map(({ score }) => score) };
  const [best] = records
    .filter(({ score, won, lost }) => won > lost && Number(score.accuracy) > Number(majority.accuracy))
    .sort((a, b) => b.won - b.lost - (a.won - a.lost));
  if (!best) return { ...accuracy, better: null };
  const p = Math.min(1, records.length * mcNemar(best.won, best.lost));
  return { ...accuracy, better: { juror: best.score.id, p, couldBeChance: p >= SIGNIFICANCE } };
}
