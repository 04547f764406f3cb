import { layoutProvenance } from "../../engine/provenance.ts";
import type { Chart } from "../../render/chart.ts";
import {
  type Doc,
  details,
  heading,
  list,
  methodSection,
  notice,
  paragraph,
  type ReportContent,
  shortTable,
  table,
} from "../../render/doc.ts";
import { pText } from "../../render/figures.ts";
import { clip, count, quoted, some, wholePercent } from "../../text/words.ts";
import type { Disputed, ItemTally } from "./summarize.ts";
import { accuracyText, agreementText, findingText, voteText } from "./wording.ts";

const DISPUTED_IN_TERMINAL = 8;
const VOTES_SHOWN = 7;

function moreText(tally: ItemTally): string[] {
  const topics = [agreementText(tally), tally.accuracy ? accuracyText(tally.accuracy) : []];
  return topics.map((sentences) => sentences.join(" ")).filter(Boolean);
}

type Share = [label: string, n: number, of: number];

/** Shares as a table and as bars. */
function layoutShares(head: string[], counts: Share[], caption: string): Doc {
  const bars = counts.map(([label, n, of]) => ({
    label,
    note: `${wholePercent(n / of)} (${n} of ${of})`,
    shares: [n / of],
  }));
  const chart: Chart = { type: "bars", rows: bars.slice(0, 20), caption };
  const rows = counts.map(([label, n, of]) => [label, `${n} of ${of}`, wholePercent(n / of)]);
  return shortTable(head, rows, { charts: [chart] });
}

function layoutVerdicts({ verdicts, totals }: ItemTally): Doc {
  if (totals.open === totals.items) return [];
  const counts = verdicts.map(({ verdict, items }): Share => [voteText(verdict), items, totals.items]);
  if (totals.noMajority) counts.push(["(no majority)", totals.noMajority, totals.items]);
  if (totals.open) counts.push(["(short of votes)", totals.open, totals.items]);
  return layoutShares(["verdict", "items", "share"], counts, "The share of the items with each verdict.");
}

function layoutReasons({ id, text, votes }: Disputed): Doc {
  const reasons = votes.flatMap(({ juror, vote, reason }) => (reason ? `${juror}, ${voteText(vote)}: ${reason}` : []));
  return reasons.length
    ? [heading(3, `Item ${clip(id, 60)}`), paragraph(text), list(reasons.slice(0, VOTES_SHOWN))]
    : [];
}

function layoutDisputed({ disputed, run, items }: ItemTally, isShort: boolean): Doc {
  if (disputed.length === 0) return [];
  const shown = isShort ? disputed.slice(0, DISPUTED_IN_TERMINAL) : disputed;
  const rows = shown.map(({ id, text, verdict, votes }) => {
    const said = votes.map(({ juror, vote }) => `${juror}: ${voteText(vote)}`);
    return [clip(id, 24), clip(text, isShort ? 36 : 120), voteText(verdict), some(said, VOTES_SHOWN)];
  });
  const all = items.filter(({ votes }) => new Set(Object.values(votes)).size > 1).length;
  const more = all > shown.length ? `These are ${shown.length} of ${all}. ` : "";
  const reasons = isShort ? [] : shown.flatMap(layoutReasons);
  return [
    heading(2, "Disputed items"),
    table(["item", "text", "verdict", "votes"], rows),
    paragraph(`${more}For every item and its votes: moot export ${run}`),
    ...(reasons.length ? [details("The jurors' reasons", reasons)] : []),
  ];
}

function layoutAccuracy({ accuracy }: ItemTally): Doc {
  if (!accuracy?.majority.of) return [];
  const { labelled, majority, jurors } = accuracy;
  const ranked = jurors.filter(({ of }) => of > 0).sort((a, b) => Number(b.accuracy) - Number(a.accuracy));
  const counts = [{ ...majority, id: "the majority" }, ...ranked].map(({ id, right, of }): Share => [id, right, of]);
  const leftOut = `Left out, being short of votes: ${count(labelled - majority.of, "item")} with a known answer.`;
  return [
    heading(2, "Against the known answers"),
    ...layoutShares(["who", "right", "share"], counts, "How often each was right."),
    ...(labelled > majority.of ? [paragraph(leftOut)] : []),
  ];
}

function layoutFailures({ calls: { jobs, valid, gaps } }: ItemTally): Doc {
  if (valid === jobs) return [];
  const reasons = gaps.map(({ job, standing, reason }) => `${job} ${standing}: ${clip(reason, 200)}`);
  return [
    paragraph(`Missing: ${jobs - valid} of ${count(jobs, "answer")}. A missing answer is no vote.`),
    list(reasons),
  ];
}

function layoutMethod({ primary, jurors, calls, agreement, accuracy }: ItemTally): Doc {
  const { level, jurorsPerItem } = agreement;
  const basis =
    jurorsPerItem < jurors.length
      ? `each item's first ${jurorsPerItem} jurors, who are asked whatever the others say`
      : "all votes";
  const rules = [`A verdict is what more than half of all the jurors answer in ${quoted(primary)}.`];
  if (calls.jobs < calls.most)
    rules.push(
      `Asking stops once an item is settled: ${calls.jobs} of ${calls.most} possible answers were asked for. ` +
        "So “unanimous” is about the jurors who were asked. --all asks every one.",
    );
  rules.push(
    `Agreement is Krippendorff's alpha (${level}) over ${basis}. Jurors on one model can agree and be wrong together.`,
  );
  if (accuracy)
    rules.push(
      "Items with a known answer go to every juror. One on which they all voted, without a majority, counts as wrong.",
    );
  if (accuracy?.better)
    rules.push(
      `The best juror against the majority: McNemar's exact test, times the number of jurors, p ${pText(accuracy.better.p)}.`,
    );
  const rows = jurors.map(({ id, votes, answeredBy }) => [id, votes, some(answeredBy, 3)]);
  return [list(rules), ...shortTable(["juror", "votes", "answered by"], rows)];
}

export const layoutItems = (tally: ItemTally, medium: "terminal" | "file"): Doc => [
  notice(tally.disclosure),
  heading(1, `${tally.title} (run ${tally.run})`),
  paragraph(findingText(tally)),
  ...moreText(tally).map(paragraph),
  ...tally.warnings.map(notice),
  ...layoutVerdicts(tally),
  ...layoutDisputed(tally, medium === "terminal"),
  ...layoutAccuracy(tally),
  ...layoutFailures(tally),
  ...methodSection([...layoutMethod(tally), ...layoutProvenance(tally)]),
];

export const itemsReport = (tally: ItemTally): ReportContent => ({
  title: tally.title,
  finding: findingText(tally),
  more: moreText(tally),
  summary: [...tally.warnings.map(notice), ...layoutVerdicts(tally)],
  sections: [...layoutDisputed(tally, false), ...layoutAccuracy(tally)],
  method: layoutMethod(tally),
  failures: layoutFailures(tally),
});
