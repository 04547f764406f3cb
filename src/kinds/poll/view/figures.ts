import { type Rate, ratesChart } from "../../../engine/fields/boolean.ts";
import { type OptionCounts, totalOf } from "../../../engine/fields/enum.ts";
import type { AnswerValue } from "../../../engine/fields/field-type.ts";
import { type Block, type Doc, heading, list, paragraph, shortTable, table } from "../../../render/doc.ts";
import { level, levelAmong, outOf } from "../../../render/figures.ts";
import { capitalized, clip, count, figure, percent, points } from "../../../text/words.ts";
import type { QuestionFigures } from "../survey/figures.ts";
import { keyFigureOf } from "../survey/view.ts";
import { countedIn, type Quote } from "../tally/figures.ts";
import type { ModelFigures } from "../tally/models.ts";
import type { Tally } from "../tally/tally.ts";
import type { PollTraits } from "../traits.ts";
import { askIn, groupRows, labelHeadOf, rowsFor, yesOrNo } from "./wording.ts";

const JURORS_SHOWN = 30;
const QUOTED_GROUPS = 6;
const QUOTE_MAX = 1000;

/** The sections of the counted fields: of the rate, or of all the others. A ladder shows the rate in its own way. */
export function layoutCounted(tally: Tally, { isSample = false }: PollTraits, which: "rate" | "others"): Doc {
  if (which === "rate" && tally.ladder) return [];
  const { variants, comparison, units, method, words } = tally;
  const labelHead = labelHeadOf(tally);
  const lead = comparison?.winner ?? "all";
  const shared = { labelHead, byVariant: Boolean(variants), lead, cards: units.total, isSample, who: words.who };
  return countedIn(tally, method).flatMap(({ name, counting, split }, place) => {
    if ((counting.key === "rate") !== (which === "rate")) return [];
    const whole = rowsFor(tally, name, (figures) => countedIn(figures, method)[place]?.split.all);
    return counting.view({
      ...shared,
      ask: askIn(words, name),
      rows: [...whole, ...groupRows(tally, name, split.groups)],
    });
  });
}

const quoteLine = ({ unit, text }: Quote): string => `${unit}: "${clip(text, QUOTE_MAX)}"`;

export const showsEveryJuror = ({ jurors }: Tally): boolean => jurors !== undefined && jurors.length <= JURORS_SHOWN;

/** The quotes that a definition asks for, group by group. A quote is shown once, under the first group that has it. Jurors who are shown whole are not quoted again. */
export function layoutQuotes(tally: Tally): Block[] {
  if (tally.questions || showsEveryJuror(tally)) return [];
  return Object.entries(tally.quotes).flatMap(([field, { keep, groups }]) => {
    if (tally.method === "shares" && tally.open[field]?.reasonsOf) return [];
    const byGroup = groupRows(tally, field, groups, QUOTED_GROUPS);
    const rows = byGroup.length ? byGroup : rowsFor(tally, field, ({ quotes }) => quotes[field]?.all ?? []);
    const shown = new Set<string>();
    const blocks = rows.flatMap(([name, all]) => {
      const fresh = all.filter(({ unit }) => tally.variants || !shown.has(unit));
      for (const { unit } of fresh) shown.add(unit);
      const items = fresh.map(quoteLine);
      return items.length ? [heading(3, name), list(items)] : [];
    });
    const title = [heading(2, askIn(tally.words, field)), paragraph(`Up to ${keep} for each group, word for word.`)];
    return blocks.length ? [...title, ...blocks] : [];
  });
}

function answerLines(ask: string, value: AnswerValue | undefined): string[] {
  const label = ask.replace(/\.$/, "").replace(/[^?]$/, "$&:");
  return [value ?? []].flat().map((item) => `${label} ${typeof item === "boolean" ? yesOrNo(item) : item}`);
}

export function layoutJurors({ jurors, words, open }: Tally): Block[] {
  if (!jurors) return [];
  const doc = [heading(2, "Jurors")];
  // Under a juror's name, the reason for the verdict needs no label.
  const linesOf = ([field, value]: [string, AnswerValue | undefined]): string[] =>
    open[field]?.reasonsOf === "all" && value ? [String(value)] : answerLines(askIn(words, field), value);
  for (const { unit, lens, variant, answer } of jurors.slice(0, JURORS_SHOWN)) {
    const lines = answer && Object.entries(answer).flatMap(linesOf);
    const name = unit === lens ? capitalized(lens) : `${unit}: ${lens}`;
    doc.push(
      heading(3, variant ? `${name}, on ${variant}` : name),
      lines ? list(lines) : paragraph("No valid answer."),
    );
  }
  const rest = jurors.length - JURORS_SHOWN;
  return rest > 0 ? [...doc, paragraph(`${count(rest, "more answer")} in the exported data.`)] : doc;
}

export function layoutModels(tally: Tally): Block[] {
  const { models, variants, rate, counts, numbers, method, questions, primary = "" } = tally;
  if (!models) return [];
  const key = questions?.[primary] && keyFigureOf(questions[primary]);
  const measure = method === "shares" ? "share" : "rate";
  const optionCells = (chosen: OptionCounts = {}): (string | number)[] =>
    Object.values(chosen).map((times) => (measure === "rate" ? times : level(times / totalOf(chosen) || 0, measure)));
  const means = Object.keys(numbers).slice(0, 5);
  const [choice] = rate ? [] : Object.keys(counts);
  const labelOf = ({ model, variant }: ModelFigures): string => (variants ? `${model} on ${variant}` : model);
  const rows = models.map((own) => [
    labelOf(own),
    own.answers,
    ...(key ? [key.show(key.value(own.questions?.[primary] as QuestionFigures))] : []),
    ...(own.rate ? [levelAmong(own.rate.all.rate, own.rate.all.of, measure)] : []),
    ...(choice ? optionCells(own.counts[choice]?.all) : []),
    ...means.map((field) => figure(own.numbers[field]?.all.mean ?? null)),
  ]);
  const outcomes = rate ? [rate.field] : Object.keys(counts[choice ?? ""]?.all ?? {});
  const head = ["model", "answers", ...(key ? [key.label] : []), ...outcomes, ...means.map((field) => `mean ${field}`)];
  const rates = models.flatMap((own): [string, Rate][] => (own.rate ? [[labelOf(own), own.rate.all]] : []));
  const charts = rates.length ? [ratesChart(rates, measure)] : [];
  return [heading(2, "By model"), ...shortTable(head, rows, { charts })];
}

export function layoutNoise({ noise, variants, method, numbers, questions }: Tally): Block[] {
  if (!noise) return [];
  const rows = Object.entries(noise.fields).map(([field, { changed, of, rate }]) => {
    const isNumber = Object.hasOwn(numbers, field) || ["number", "nps"].includes(questions?.[field]?.type ?? "");
    const isShare = method === "shares" && !isNumber && rate !== null;
    return [field, outOf({ yes: changed, of }), isShare ? `by ${points(rate)} on average` : percent(rate)];
  });
  const what = variants ? "an answer to any variant" : "their answer";
  const differ = method === "shares" ? "two askings differ" : "chance that two askings differ";
  const head = ["field", `units that changed ${what}`, differ];
  const rule =
    `Each unit was asked ${noise.repeat} times with nothing changed. It counts once, by its first valid answer: ` +
    "repeats are not more units.";
  return [heading(2, "Noise: the same question again"), table(head, rows), paragraph(rule)];
}
