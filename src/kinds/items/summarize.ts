import { type Disagreement, interval, krippendorffAlpha, nominal } from "../../analysis/agreement.ts";
import { frequencies } from "../../analysis/describe.ts";
import { type Field, optionsOf, typeOf } from "../../engine/fields/index.ts";
import { countJobs, type JobCounts } from "../../engine/job-counts.ts";
import { type Provenance, provenanceOf, respondentName } from "../../engine/provenance.ts";
import type { State } from "../../engine/state.ts";
import { clip, spokenName } from "../../text/words.ts";
import { type Accuracy, accuracyOf } from "./accuracy.ts";
import type { Item, ItemStudy, ItemsDefinition, ItemVerdict, ItemVote } from "./definition.ts";
import { itemsProcedure } from "./procedure.ts";
import { alwaysAsked, jobId, jurorOrders, standingOf, voteIn, votesOn } from "./voting.ts";

export interface Disputed extends Pick<ItemVerdict, "id" | "verdict"> {
  /** The start of the item. */
  text: string;
  votes: { juror: string; vote: ItemVote; reason?: string }[];
}

export interface Agreement {
  /** Krippendorff's. Null where no item has two votes, or all votes are the same. */
  alpha: number | null;
  level: "nominal" | "interval";
  /** How many jurors of each item it rests on: those who are asked whatever the others say. */
  jurorsPerItem: number;
}

export interface ItemTally extends Provenance {
  kind: string;
  run: string;
  title: string;
  disclosure: string;
  primary: string;
  /** The question in words. */
  ask: string;
  jurors: { id: string; votes: number; answeredBy: string[] }[];
  /** Every item is in one of the last four. `open` ones lack a vote that could give them a verdict. */
  totals: { items: number; unanimous: number; split: number; noMajority: number; open: number };
  /** The commonest first. */
  verdicts: { verdict: ItemVote; items: number }[];
  agreement: Agreement;
  accuracy?: Accuracy;
  /** `most` is what asking every juror of every item takes. */
  calls: JobCounts & { most: number };
  /** The first few items on which the votes differ, those without a majority first. */
  disputed: Disputed[];
  warnings: string[];
  /** In the order of the file. */
  items: ItemVerdict[];
}

const DISPUTED_KEPT = 30;
const GAPS_KEPT = 5;
const EXCERPT_MAX = 300;

function verdictOf(study: ItemStudy, state: State, { id, gold }: Item, index: number): ItemVerdict {
  const votes = votesOn(study, state, index);
  const { verdict, isSplit } = standingOf(Object.values(votes), study.cards.length);
  const item = { id, verdict, unanimous: verdict !== null && !isSplit, votes };
  return gold === undefined ? item : { ...item, gold };
}

/** A later juror is asked only where the first ones differ, so counting that vote would make agreement look worse. */
function agreementOf(study: ItemStudy, state: State): Agreement {
  const { definition, cards } = study;
  const { items, answer, primary } = definition;
  const orderOf = jurorOrders(study);
  // The same number of every item, or the items with a gold label would weigh more than the others.
  const jurorsPerItem = items.reduce(
    (least, item) => Math.min(least, alwaysAsked(definition, item, cards.length)),
    cards.length,
  );
  function* votes(): Generator<ItemVote[]> {
    for (const index of items.keys()) {
      const jurors = orderOf(index).slice(0, jurorsPerItem);
      yield jurors.flatMap(
        (at) => voteIn(definition, state.jobs.get(jobId(definition, index, cards[at]?.id ?? ""))) ?? [],
      );
    }
  }
  const field = answer.fields[primary] as Field;
  const isNominal = field.type === "boolean" || optionsOf(field) !== undefined;
  const alpha = krippendorffAlpha(votes(), isNominal ? nominal : (interval as Disagreement<ItemVote>));
  return { alpha, level: isNominal ? "nominal" : "interval", jurorsPerItem };
}

function totalsOf(items: ItemVerdict[], jurors: number): ItemTally["totals"] {
  const totals = { items: items.length, unanimous: 0, split: 0, noMajority: 0, open: 0 };
  for (const { verdict, unanimous, votes } of items) {
    if (verdict !== null) totals[unanimous ? "unanimous" : "split"] += 1;
    else totals[standingOf(Object.values(votes), jurors).isSettled ? "noMajority" : "open"] += 1;
  }
  return totals;
}

/** The field in which a juror gives its reason: the first that is a text. */
export const reasonField = ({ answer }: ItemsDefinition): string =>
  Object.entries(answer.fields).find(([, field]) => typeOf(field).isText)?.[0] ?? "";

function disputedOf({ definition }: ItemStudy, state: State, items: ItemVerdict[]): Disputed[] {
  const textField = reasonField(definition);
  const split = [...items.keys()].filter((index) => new Set(Object.values(items[index]?.votes ?? {})).size > 1);
  const hasVerdict = (index: number): number => Number(items[index]?.verdict !== null);
  split.sort((a, b) => hasVerdict(a) - hasVerdict(b));
  return split.slice(0, DISPUTED_KEPT).map((index) => {
    const { id, verdict, votes } = items[index] as ItemVerdict;
    const explained = Object.entries(votes).map(([juror, vote]) => {
      const reason = state.jobs.get(jobId(definition, index, juror))?.answer?.[textField] as string | undefined;
      return { juror, vote, reason: reason && clip(reason, EXCERPT_MAX) };
    });
    const text = clip(definition.items[index]?.cells.filter(Boolean).join(" | ") ?? "", EXCERPT_MAX);
    return { id, verdict, text, votes: explained };
  });
}

function jurorOf({ definition }: ItemStudy, state: State, id: string): ItemTally["jurors"][number] {
  const respondents = new Set<string>();
  let votes = 0;
  for (const index of definition.items.keys()) {
    const job = state.jobs.get(jobId(definition, index, id));
    if (job?.by) respondents.add(respondentName(job.by));
    if (voteIn(definition, job) !== undefined) votes += 1;
  }
  return { id, votes, answeredBy: [...respondents].sort() };
}

export function summarizeItems(study: ItemStudy, state: State): ItemTally {
  const { definition, manifest, cards } = study;
  const { title, disclosure, primary, answer } = definition;
  const items = definition.items.map((item, index) => verdictOf(study, state, item, index));
  const verdicts = [...frequencies(items.flatMap(({ verdict }) => verdict ?? []))];
  const jurorIds = cards.map(({ id }) => id);
  return {
    kind: definition.kind,
    run: manifest.id,
    title,
    disclosure,
    primary,
    ask: answer.fields[primary]?.description ?? spokenName(primary),
    jurors: jurorIds.map((id) => jurorOf(study, state, id)),
    totals: totalsOf(items, cards.length),
    verdicts: verdicts.sort((a, b) => b[1] - a[1]).map(([verdict, times]) => ({ verdict, items: times })),
    agreement: agreementOf(study, state),
    accuracy: accuracyOf(items, jurorIds),
    calls: { ...countJobs({ study, state, procedure: itemsProcedure(study) }, GAPS_KEPT), most: manifest.calls },
    disputed: disputedOf(study, state, items),
    warnings: [...definition.warnings, ...state.warnings],
    ...provenanceOf(study, state),
    items,
  };
}
