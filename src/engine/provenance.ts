import { groupBy, sum } from "../analysis/describe.ts";
import { type Doc, heading, list } from "../render/doc.ts";
import { shellWord } from "../text/escape.ts";
import { count, dollars, percent } from "../text/words.ts";
import type { Respondent } from "./events.ts";
import { isSelfDriven, type Spend, type State } from "./state.ts";
import type { Study } from "./study.ts";

/** Where a result came from. Every tally and synthesis carries it. */
export interface Provenance {
  answeredBy: (Respondent & { answers: number })[];
  /** The answers to follow-ups and sorting jobs, which `answeredBy` leaves out. Absent where there are none. */
  laterAnswers?: number;
  spend: Spend;
  /** The command that asks the same cards the same question. */
  reproduce: string;
}

export const respondentName = ({ backend, model }: Respondent): string =>
  backend === "host" ? "the host's sub-agents (model unknown)" : `${backend}, ${model ?? "model not reported"}`;

/** Who answered, the added jobs included. */
function everyRespondent({ jobs }: State): Provenance["answeredBy"] {
  const all = [...jobs.values()].flatMap(({ by }) => by ?? []);
  return [...groupBy(all, ({ backend, model }) => `${backend} ${model}`).values()].map((own) => {
    const { backend, model } = own[0] as Respondent;
    return { backend, model, answers: own.length };
  });
}

export function provenanceOf({ manifest }: Study, state: State): Provenance {
  // A review's checks are added jobs, but its result rests on them.
  const respondents = manifest.kind === "review" ? everyRespondent(state) : [...state.respondents.values()];
  const answeredBy = respondents.sort((a, b) => (respondentName(a) < respondentName(b) ? -1 : 1));
  const flags = (state.records.get("flags") as string[] | undefined) ?? [];
  const words = ["moot", manifest.command ?? (isSelfDriven(state) ? "run" : "init"), ...manifest.arguments, ...flags];
  // Rounded, since the order in which calls ended would otherwise show in the last digits.
  const spend = { ...state.spend, costUsd: Number(state.spend.costUsd.toFixed(8)) };
  const answered = [...state.jobs.values()].filter(({ answer }) => answer).length;
  const later = answered - sum(answeredBy.map(({ answers }) => answers));
  return { answeredBy, laterAnswers: later || undefined, spend, reproduce: words.map(shellWord).join(" ") };
}

export function describeSpend(spend: Spend): string {
  const { calls, input, output, cacheRead, costUsd, unknownUsage, unknownCost } = spend;
  if (calls === 0) return "No call by Moot was answered; tokens and cost are unknown to it.";
  const gap = (unknown: number): string => (unknown ? `, and unknown for ${count(unknown, "call")}` : "");
  const cached = input ? ` (${percent(cacheRead / input)} cached)` : "";
  const tokens =
    unknownUsage === calls ? "tokens unknown" : `${input} tokens in${cached}, ${output} out${gap(unknownUsage)}`;
  const cost = unknownCost === calls ? "cost unknown" : `cost ${dollars(costUsd)}${gap(unknownCost)}`;
  const plan = ` A subscription covered ${count(spend.subscriptionCalls, "call")}, counted at list price.`;
  return `${count(calls, "call")}; ${tokens}; ${cost}.${spend.subscriptionCalls ? plan : ""}`;
}

export const describeLater = (answers: number): string => `Follow-ups and sorting: ${count(answers, "more answer")}.`;

export function describeSource({ answeredBy, laterAnswers, spend }: Provenance): string[] {
  const lines = answeredBy.map((by) => `Answered by ${respondentName(by)}: ${count(by.answers, "answer")}.`);
  if (laterAnswers) lines.push(describeLater(laterAnswers));
  if (spend.reused) lines.push(`${count(spend.reused, "answer")} came from an earlier run.`);
  return lines.length + spend.calls
    ? [...lines, describeSpend(spend)]
    : ["No call was answered, and nothing is known to be spent."];
}

export function layoutProvenance(provenance: Provenance): Doc {
  return [heading(2, "Source"), list([...describeSource(provenance), `Reproduce: ${provenance.reproduce}`])];
}
