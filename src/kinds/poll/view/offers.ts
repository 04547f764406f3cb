import { type Doc, details, heading, list, paragraph, shortTable, table } from "../../../render/doc.ts";
import { count, some } from "../../../text/words.ts";
import type { VersionLadder } from "../tally/offers.ts";
import type { Preference } from "../tally/segments.ts";
import type { Tally } from "../tally/tally.ts";
import { layoutPairs } from "./comparison.ts";
import { inconsistentText, ladderCharts, ladderRule, rungHead, rungRows } from "./ladder.ts";
import { groupName } from "./wording.ts";

const TOO_CLOSE = "too close to call";

/** Each version's best price: for all and, in a cut or where groups differ, for each group. */
function layoutBestPrices(ladders: VersionLadder[], { cut }: Tally): Doc {
  const { n, context, segments } = ladders[0] as VersionLadder;
  const isByGroup = cut || ladders.some((ladder) => ladder.segments?.split);
  const groups: Preference[] = isByGroup ? (segments?.preferences ?? []) : [];
  const rows = groups.map(({ by, value, n }, i) => {
    const winners = ladders.map((ladder) => ladder.segments?.preferences[i]?.winner ?? TOO_CLOSE);
    return [groupName(by, value), n, ...winners];
  });
  const all = ["all", n, ...ladders.map(({ revenue }) => revenue.winner ?? TOO_CLOSE)];
  const head = ["group", "units", ...ladders.map(({ version }) => version)];
  return [heading(3, `The ${context} at which each version brings in most`), ...shortTable(head, [all, ...rows])];
}

/** The price results of a run with both versions and a ladder. */
export function layoutOffers(tally: Tally): Doc {
  const { ladders, best } = tally;
  const first = ladders?.[0];
  if (!ladders || !first || !best) return [];
  const { context, n, canPrice } = first;
  const rows = ladders.flatMap((ladder) => rungRows(ladder).map((row) => [ladder.version, ...row]));
  const base = `These figures count the ${count(n, "unit")} that one model answered for every version at every ${context}.`;
  const dropped = best.dropped.length ? ` Dropped (${best.dropped.length}): ${some(best.dropped)}.` : "";
  const inconsistent = ladders.filter((ladder) => ladder.inconsistent.length > 0);
  const oddities = inconsistent.map((ladder) => `${ladder.version}: ${inconsistentText(ladder)}`);
  const test = [heading(3, "The leader and its closest rival"), ...layoutPairs([best.pair], "money", best.tests)];
  return [
    heading(2, `Demand and revenue by version and ${context}`),
    table(["version", ...rungHead(first)], rows, { charts: ladderCharts(ladders), staysOpen: true }),
    ladderRule(first),
    paragraph(base + dropped),
    oddities.length ? list(oddities) : paragraph(inconsistentText(first)),
    ...(canPrice ? [...layoutBestPrices(ladders, tally), details("The test of revenue", test)] : []),
  ];
}

/** Says which price the sections after it are about. */
export function layoutComparedPrice({ comparedAt }: Tally): Doc {
  if (!comparedAt) return [];
  const { context, name } = comparedAt;
  return [
    heading(2, `The versions at ${name}`),
    paragraph(`From here on, figures are for that ${context} unless they name another.`),
  ];
}
