import { byKey } from "../../analysis/describe.ts";
import { askedAsShares, type Method, REASONS } from "../../engine/shares.ts";
import { refuseProblems } from "../../error.ts";
import type { Definition } from "./definition.ts";
import { testedFields } from "./tally/fields.ts";

/** The size of a preset's panel. A card that states shares varies far less than one that votes. */
export const PRESET_SIZE: Record<Method, number> = { votes: 24, shares: 12 };

const REASONS_QUOTED = 3;

const NOTHING_COUNTED =
  "Shares need a field to count. Name one in the definition's tally, and not in answer.votesOnly, or use --method votes.";

function withoutVotesOnly({ answer, tally, ...rest }: Definition): Definition {
  const isKept = (name = ""): boolean => !answer.votesOnly?.includes(name);
  const kept = <T>(entries: Record<string, T>) =>
    Object.fromEntries(Object.entries(entries).filter(([name]) => isKept(name)));
  const [primary, rate] = [tally.primary, tally.rate].map((name) => (isKept(name) ? name : undefined));
  const [counts, numbers] = [tally.counts.filter(isKept), tally.numbers.filter(isKept)];
  return {
    ...rest,
    answer: { required: answer.required.filter(isKept), fields: kept(answer.fields) },
    tally: { ...tally, primary, rate, counts, numbers, quotes: kept(tally.quotes) },
  };
}

/** The definition as a run with this method asks it. */
export function underMethod(written: Definition, method: Method | undefined): Definition {
  if (method !== "shares") return { ...written, method };
  const definition = withoutVotesOnly(written);
  const tested = testedFields(definition);
  refuseProblems(tested.length ? [] : [NOTHING_COUNTED]);
  const answer = askedAsShares(definition.answer, tested.find(({ measure }) => measure === "rate")?.field);
  const reasons = [...REASONS.rate, ...REASONS.choice].filter((name) => answer.fields[name]?.type === "string");
  const quotes = { ...byKey(reasons, () => REASONS_QUOTED), ...definition.tally.quotes };
  return { ...definition, method, answer, tally: { ...definition.tally, quotes } };
}
