import { groupBy, sum } from "../../../analysis/describe.ts";
import { decidingPair } from "../../../analysis/ranking.ts";
import {
  type Doc,
  details,
  type FigureCell,
  heading,
  list,
  paragraph,
  shortTable,
  table,
  traced,
} from "../../../render/doc.ts";
import { count, inQuotes, some } from "../../../text/words.ts";
import type { Objections } from "../open/objections.ts";
import type { VersionLadder } from "../tally/offers.ts";
import type { Tally } from "../tally/tally.ts";
import { layoutPairs } from "./comparison.ts";
import { inconsistentText, ladderAmounts } from "./ladder.ts";
import { shownPreferences, TOO_CLOSE, undecidedText } from "./segments.ts";
import { themeFigure, themeLabel, UNTHEMED } from "./themes.ts";
import { comparedText, whoHead } from "./wording.ts";

function bestPriceText({ version, revenue }: VersionLadder): string {
  const { a, b } = decidingPair(revenue);
  return `${version}: ${revenue.winner ?? `${TOO_CLOSE} between ${a} and ${b}`}`;
}

/** Each version's best price: for all and, in a cut or where groups differ, for each group. */
export function layoutBestPrices({ ladders = [], cut, words, groups }: Tally): Doc {
  if (!ladders[0]?.canPrice || ladders[0].n === 0) return [];
  const { n, context, segments } = ladders[0];
  const isByGroup = cut || ladders.some((ladder) => ladder.segments?.split);
  const preferences = isByGroup ? (segments?.preferences ?? []) : [];
  const rows = shownPreferences(groups, preferences).map(([name, own]) => {
    const place = preferences.indexOf(own);
    const winners = ladders.map((ladder) => ladder.segments?.preferences[place]?.winner ?? undecidedText(own.n));
    return [name, own.n, ...winners];
  });
  const title = heading(3, `The ${context} at which each version brings in most`);
  if (rows.length === 0) return [title, list(ladders.map(bestPriceText))];
  const all = ["all", n, ...ladders.map(({ revenue }) => revenue.winner ?? TOO_CLOSE)];
  const head = ["group", whoHead(words), ...ladders.map(({ version }) => version)];
  return [title, ...shortTable(head, [all, ...rows])];
}

/** A row for each theme of one version, and a column for each price. */
function objectionRows(tally: Tally, offers: Objections[]): FigureCell[][] {
  const cells = offers.flatMap((offer) => offer.themes.map((theme) => ({ offer, theme })));
  const weightOf = (row: typeof cells): number => sum(row.map(({ theme }) => theme.share ?? 0));
  const given = [...groupBy(cells, ({ theme }) => theme.name ?? UNTHEMED)].filter(([, row]) => weightOf(row) > 0);
  return given
    .sort(([, a], [, b]) => weightOf(b) - weightOf(a))
    .map(([name, row]) => [
      themeLabel(name),
      ...row.map(({ offer: { question, version, price, sorted }, theme }) =>
        traced(themeFigure(tally, theme, sorted), { question, theme: name, variant: version, price }),
      ),
    ]);
}

export function layoutObjections(tally: Tally): Doc {
  return [...groupBy(tally.objections ?? [], ({ version }) => version)].flatMap(([version, offers]) => {
    const rows = objectionRows(tally, offers);
    const title = heading(3, `Reasons against ${inQuotes(version)}, at each ${tally.comparedAt?.context}`);
    return rows.length ? [title, table(["theme", ...offers.map(({ price }) => price)], rows)] : [];
  });
}

export function offersMethod({ ladders = [], best, comparedAt }: Tally): Doc {
  const [first] = ladders;
  if (!first || !best || !comparedAt) return [];
  const { context, n, canPrice } = first;
  const base = `Demand and revenue count the ${count(n, "unit")} that one model answered for every version at every ${context}.`;
  const dropped = best.dropped.length ? ` Dropped (${best.dropped.length}): ${some(best.dropped)}.` : "";
  const inconsistent = ladders.filter((ladder) => ladder.inconsistent.length > 0);
  const oddities = inconsistent.map((ladder) => `${ladder.version}: ${inconsistentText(ladder)}`);
  const test = details("The test of the leader and its closest rival", layoutPairs([best.pair], "money", best.tests));
  return [
    heading(2, `Revenue per unit by version and ${context}`),
    ladderAmounts(first),
    paragraph(`${comparedText(comparedAt)} ${base}${dropped}`),
    oddities.length ? list(oddities) : paragraph(inconsistentText(first)),
    ...(canPrice ? [test] : []),
  ];
}

/** Says which price the sections after it are about. */
export function layoutComparedPrice({ comparedAt }: Tally): Doc {
  if (!comparedAt) return [];
  return [paragraph(`From here on, figures are for one ${comparedAt.context}, ${comparedAt.name}.`)];
}
