import { frequencies } from "../../analysis/describe.ts";
import { isSettled, reasonOf, type State } from "../../engine/state.ts";
import { capitalized, clip } from "../../text/words.ts";
import { type ListFilter, type ListPage, listing, type Wanted } from "../listing.ts";
import type { Item, ItemStudy, ItemVote } from "./definition.ts";
import { reasonField } from "./summarize.ts";
import { jobId, type Standing, standingOf, voteIn, votesOn } from "./voting.ts";
import { voteText } from "./wording.ts";

const VERDICTS_OFFERED = 20;
const TEXT_MAX = 2000;

/** Without a vote or a failure, the juror was not asked, or has yet to answer. */
export interface JurorSaid {
  juror: string;
  vote?: string;
  /** Its vote is not the verdict. */
  differs?: boolean;
  reason?: string;
  failure?: string;
}

export interface ItemRow extends Pick<Standing, "isSplit" | "isSettled"> {
  id: string;
  cells: { column: string; text: string }[];
  verdict?: string;
  gold?: string;
  isWrong: boolean;
  jurors: JurorSaid[];
}

interface Entry {
  index: number;
  item: Item;
  standing: Standing;
}

const isWrong = ({ item: { gold }, standing }: Entry): boolean =>
  gold !== undefined && standing.isSettled && standing.verdict !== gold;

/** Disputed items first, and of those the ones without a majority. */
function entriesOf(study: ItemStudy, state: State): Entry[] {
  const undecided: Entry[] = [];
  const split: Entry[] = [];
  const others: Entry[] = [];
  for (const [index, item] of study.definition.items.entries()) {
    const standing = standingOf(Object.values(votesOn(study, state, index)), study.cards.length);
    const disputed = standing.verdict === null ? undecided : split;
    (standing.isSplit ? disputed : others).push({ index, item, standing });
  }
  return undecided.concat(split, others);
}

function filtersOf(entries: Entry[]): ListFilter<Entry>[] {
  const times = frequencies(entries.map(({ standing }) => standing.verdict));
  times.delete(null);
  const commonest = [...times].sort((a, b) => b[1] - a[1]).slice(0, VERDICTS_OFFERED);
  const byVerdict = commonest.map(([verdict]): ListFilter<Entry> => {
    return {
      key: `is-${verdict}`,
      label: capitalized(voteText(verdict)),
      keeps: ({ standing }) => standing.verdict === verdict,
    };
  });
  return [
    { key: "disputed", label: "Disputed", keeps: ({ standing }) => standing.isSplit },
    ...byVerdict,
    {
      key: "no-majority",
      label: "No majority",
      keeps: ({ standing }) => standing.isSettled && standing.verdict === null,
    },
    { key: "open", label: "Short of votes", keeps: ({ standing }) => !standing.isSettled },
    { key: "wrong", label: "Missed the known answer", keeps: isWrong },
  ];
}

function saidBy({ definition }: ItemStudy, state: State, { index, standing }: Entry, juror: string): JurorSaid {
  const job = state.jobs.get(jobId(definition, index, juror));
  const vote = voteIn(definition, job);
  if (vote === undefined) return { juror, failure: isSettled(job) ? clip(reasonOf(job, state), 300) : undefined };
  const reason = job?.answer?.[reasonField(definition)] as string | undefined;
  return { juror, vote: voteText(vote), differs: standing.verdict !== null && vote !== standing.verdict, reason };
}

const inWords = (vote: ItemVote | null = null): string | undefined => (vote === null ? undefined : voteText(vote));

export function listItems(study: ItemStudy, state: State, wanted: Wanted): ListPage<ItemRow> {
  const entries = entriesOf(study, state);
  return listing(entries, filtersOf(entries), wanted, (entry) => {
    const { item, standing } = entry;
    return {
      id: item.id,
      cells: study.definition.columns.map((column, i) => ({ column, text: clip(item.cells[i] ?? "", TEXT_MAX) })),
      verdict: inWords(standing.verdict),
      gold: inWords(item.gold),
      isSplit: standing.isSplit,
      isSettled: standing.isSettled,
      isWrong: isWrong(entry),
      jurors: study.cards.map(({ id }) => saidBy(study, state, entry, id)),
    };
  });
}
