import { capitalized, clip, count, either, inQuotes, wholePercent, withStop } from "../../text/words.ts";
import type { Accuracy } from "./accuracy.ts";
import type { ItemVote } from "./definition.ts";
import type { ItemTally } from "./summarize.ts";

const VERDICTS_IN_FINDING = 4;
/** Krippendorff relies on an alpha from 0.8, and draws tentative conclusions from 0.667. */
const RELIABLE = 0.8;
const TENTATIVE = 0.667;
const NEAR_CHANCE = 0.2;
const FEW_ITEMS = 30;

export function voteText(vote: ItemVote | null): string {
  if (typeof vote === "boolean") return vote ? "yes" : "no";
  return vote === null ? "(none)" : clip(String(vote), 60);
}

export function findingText({ ask, totals, verdicts, jurors }: ItemTally): string {
  const { items, noMajority, open } = totals;
  if (open === items) return `None of the ${count(items, "item")} has a verdict yet.`;
  const parts = verdicts.slice(0, VERDICTS_IN_FINDING).map((own) => `${own.items} ${inQuotes(voteText(own.verdict))}`);
  const rest = verdicts.slice(VERDICTS_IN_FINDING).reduce((sum, own) => sum + own.items, 0);
  if (rest) parts.push(`${rest} with another verdict`);
  if (noMajority) parts.push(`${noMajority} with no majority`);
  if (open) parts.push(`${open} still short of votes`);
  return `${count(jurors.length, "juror")} judged ${count(items, "item")} on ${inQuotes(clip(ask, 200))}: ${withStop(either(parts, "and"))}`;
}

function strengthText(alpha: number): string {
  if (alpha >= RELIABLE) return "agreement is strong";
  if (alpha >= TENTATIVE) return "agreement is fair, so treat the verdicts as tentative";
  if (alpha >= NEAR_CHANCE) return "agreement is weak, so other jurors could well give other verdicts";
  return "the jurors agree little or no more than chance would, so do not rely on the verdicts";
}

export function agreementText({ agreement: { alpha }, totals, jurors }: ItemTally): string[] {
  const { items, unanimous, split, noMajority, open } = totals;
  if (open === items) return [];
  if (jurors.length === 1) return ["With one juror, there is no agreement to measure."];
  const who = open ? "Apart from what is short of votes, the" : "The";
  const counts = `${who} jurors who were asked agreed on ${count(unanimous, "item")}, and differed on ${split + noMajority}.`;
  if (alpha === null) return [counts, "The votes vary too little to tell agreement from chance."];
  const caveat = items - open < FEW_ITEMS ? " So few items give only a rough figure." : "";
  return [
    counts,
    `${capitalized(strengthText(alpha))}: ${alpha.toFixed(2)}, where 1 is perfect and 0 is chance.${caveat}`,
  ];
}

export function accuracyText({ labelled, majority, jurors, better }: Accuracy): string[] {
  if (majority.of === 0) return ["Every item with a known answer is short of votes, so accuracy is not measured."];
  const leftOut = labelled > majority.of ? `, leaving out ${labelled - majority.of} short of votes` : "";
  const known = `The majority was right on ${majority.right} of ${count(majority.of, "item")} with a known answer (${wholePercent(majority.accuracy)})${leftOut}.`;
  const best = jurors.find(({ id }) => id === better?.juror);
  if (!best) return jurors.length > 1 ? [known, "No juror alone did better."] : [known];
  const chance = better?.couldBeChance
    ? "That could be chance: label more items to find out."
    : "That is unlikely to be chance, so consider using that juror alone.";
  return [
    known,
    `The juror ${best.id} alone did better, with ${best.right} of ${best.of} (${wholePercent(best.accuracy)}). ${chance}`,
  ];
}
