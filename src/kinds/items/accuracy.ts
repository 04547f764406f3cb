import { mcNemar } from "../../analysis/rates.ts";
import type { ItemVerdict } from "./definition.ts";

export interface Score {
  right: number;
  /** Null where no item could be scored. */
  accuracy: number | null;
}

export interface Accuracy {
  /** The items with a gold label. */
  labelled: number;
  /** Those of them on which every juror voted. All scores are out of these. */
  of: number;
  /** An item without a verdict counts as wrong. */
  majority: Score;
  jurors: (Score & { id: string })[];
  /** The best juror, if that one alone was right more often than the majority. `p` allows for its being the best of several. */
  better: { juror: string; p: number; couldBeChance: boolean } | null;
}

const SIGNIFICANCE = 0.05;

export function accuracyOf(items: ItemVerdict[], jurorIds: string[]): Accuracy | undefined {
  const labelled = items.filter(({ gold }) => gold !== undefined);
  if (labelled.length === 0) return undefined;
  const scored = labelled.filter(({ votes }) => Object.keys(votes).length === jurorIds.length);
  const times = (test: (item: ItemVerdict) => boolean): number => scored.filter(test).length;
  const scoreOf = (right: number): Score => ({ right, accuracy: scored.length ? right / scored.length : null });
  const majority = scoreOf(times(({ verdict, gold }) => verdict === gold));
  const jurors = jurorIds.map((id) => ({ id, ...scoreOf(times(({ votes, gold }) => votes[id] === gold)) }));
  const accuracy = { labelled: labelled.length, of: scored.length, majority, jurors };
  const best = jurors.reduce((leader, juror) => (juror.right > leader.right ? juror : leader));
  if (best.right <= majority.right) return { ...accuracy, better: null };
  const onlyJuror = times(({ votes, verdict, gold }) => votes[best.id] === gold && verdict !== gold);
  const onlyMajority = onlyJuror - (best.right - majority.right);
  const p = Math.min(1, jurors.length * mcNemar(onlyJuror, onlyMajority));
  return { ...accuracy, better: { juror: best.id, p, couldBeChance: p >= SIGNIFICANCE } };
}
