import { sum } from "./describe.ts";
import { clearestOf, gapSize, type Measure, type Pair, testFields, type VariantScores } from "./pairs.ts";

export interface Ranking {
  pairs: Pair[];
  /** The variant that the test puts above every other, if there is one. An enum field has none. */
  winner: string | null;
  /** The place in `pairs` of the leader and its closest rival, on whom the verdict turns. */
  deciding: number;
}

export const decidingPair = ({ pairs, deciding }: Ranking): Pair => pairs[deciding] as Pair;

export const rank = (sides: readonly VariantScores[], measure: Measure, margin?: number): Ranking =>
  rankSides(sides, testFields([{ sides, measure, margin }]).flat());

export function rankSides(sides: readonly VariantScores[], pairs: Pair[]): Ranking {
  const records = sides.map(({ name }) => {
    const own = pairs.filter(({ a, b }) => a === name || b === name);
    const leads = own.map(({ b, difference }) => (b === name ? 1 : -1) * (difference ?? 0));
    const won = own.filter((pair) => pair.verdict !== "too-close" && pair[pair.verdict] === name);
    const rivals = own.filter((pair) => !won.includes(pair));
    const [hardest] = rivals.toSorted((x, y) => y.unadjustedP - x.unadjustedP || gapSize(x) - gapSize(y));
    // A winner's closest rival is the runner-up, whichever gap was the surest.
    const closest = hardest ?? (own.toSorted((x, y) => gapSize(x) - gapSize(y))[0] as Pair);
    const lost = rivals.filter(({ verdict }) => verdict !== "too-close").length;
    return { name, closest, lost, notWon: rivals.length, lead: sum(leads) };
  });
  const [leader] = records.sort(
    (x, y) => x.lost - y.lost || Number(x.notWon > 0) - Number(y.notWon > 0) || y.lead - x.lead,
  );
  const winner = leader?.notWon === 0 ? leader.name : null;
  return { pairs, winner, deciding: pairs.indexOf(leader?.closest as Pair) };
}

/** Nothing says that one option is better than another, so no variant wins: the clearest gap in a share decides. */
export function rankOptions(pairs: Pair[]): Ranking {
  return { pairs, winner: null, deciding: pairs.indexOf(clearestOf(pairs) as Pair) };
}
