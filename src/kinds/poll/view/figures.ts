import { sum } from "../../../analysis/describe.ts";
import type { AnswerValue } from "../../../engine/answer-schema.ts";
import { type Block, heading, list, paragraph, table } from "../../../render/doc.ts";
import { clip, count, figure, percent } from "../../../text/words.ts";
import type { Figures, Split } from "../tally/figures.ts";
import type { Tally } from "../tally/tally.ts";
import type { PollTraits } from "../traits.ts";
import { hiddenGroups, outOf, shortTable, shownGroups, span } from "./wording.ts";

export const JURORS_SHOWN = 30;
const QUOTED_GROUPS = 6;
const QUOTE_MAX = 1000;

/** A table's rows: one for each variant, or else one for all and one for each group. */
export function rowsOf<T>(tally: Tally, choose: (figures: Figures) => Split<T> | null | undefined): [string, T][] {
  const split = (figures: Figures): Split<T> => choose(figures) as Split<T>;
  if (tally.variants) return tally.variants.map((variant) => [variant.name, split(variant).all]);
  return [["all", split(tally).all], ...shownGroups(tally.groups, split(tally).groups)];
}

const firstColumn = ({ variants, ladder }: Tally): string => ladder?.context ?? (variants ? "variant" : "group");

export function layoutRate(tally: Tally, { isSample: isPanel }: PollTraits): Block[] {
  if (!tally.rate || tally.ladder) return [];
  const rows = rowsOf(tally, ({ rate }) => rate);
  const cells = rows.map(([name, { yes, of, rate, interval }]) => {
    return [name, yes, of, percent(rate), ...(isPanel ? [span(interval)] : [])];
  });
  const bounds = (tally.variants ? rows : rows.slice(0, 1))
    .filter(([, { of }]) => of > 0 && of < tally.units.total)
    .map(([name, { yes, of }]) => {
      const { total } = tally.units;
      return paragraph(
        `If the ${count(total - of, "unit")} not counted ${tally.variants ? `for ${name} ` : ""}had said no, the rate ` +
          `would be ${outOf({ yes, of: total })}; if yes, ${outOf({ yes: yes + total - of, of: total })}.`,
      );
    });
  const exploratory = !tally.variants && rows.length > 1 ? " Gaps between groups are exploratory." : "";
  const caveat = `The interval is the simulation's own noise. It does not say what people would do.${exploratory}`;
  return [
    heading(2, `Rate: ${tally.rate.field}`),
    table([firstColumn(tally), "yes", "of", "rate", ...(isPanel ? ["95% interval"] : [])], cells),
    ...(isPanel ? [paragraph(caveat)] : []),
    ...bounds,
  ];
}

export const layoutCounts = (tally: Tally): Block[] =>
  Object.entries(tally.counts).flatMap(([field, { all }]) => {
    const rows = rowsOf(tally, ({ counts }) => counts[field]).map(([name, times]) => {
      return [name, ...Object.values(times), sum(Object.values(times))];
    });
    return [heading(2, `Counts: ${field}`), table([firstColumn(tally), ...Object.keys(all), "of"], rows)];
  });

export const layoutNumbers = (tally: Tally): Block[] =>
  Object.keys(tally.numbers).flatMap((field) => {
    const rows = rowsOf(tally, ({ numbers }) => numbers[field]).map(([name, { count, median, mean, min, max }]) => {
      return [name, count, ...[median, mean, min, max].map(figure)];
    });
    return [
      heading(2, `Numbers: ${field}`),
      table([firstColumn(tally), "count", "median", "mean", "min", "max"], rows),
    ];
  });

/** A quote is shown once, under the first group that has it. Jurors who are shown whole are not quoted again. */
export function layoutQuotes(tally: Tally): Block[] {
  if (tally.jurors && tally.jurors.length <= JURORS_SHOWN) return [];
  return Object.entries(tally.quotes).flatMap(([field, { keep, groups }]) => {
    const byGroup = tally.variants ? [] : shownGroups(tally.groups, groups, QUOTED_GROUPS);
    const shown = new Set<string>();
    const blocks = (byGroup.length ? byGroup : rowsOf(tally, ({ quotes }) => quotes[field])).flatMap(([name, all]) => {
      const fresh = all.filter(({ unit }) => tally.variants || (!shown.has(unit) && shown.add(unit)));
      const items = fresh.map(({ unit, text }) => `${unit}: "${clip(text, QUOTE_MAX)}"`);
      return items.length ? [heading(3, name), list(items)] : [];
    });
    return blocks.length ? [heading(2, `Quotes: ${field} (up to ${keep} per group, verbatim)`), ...blocks] : [];
  });
}

function answerLines(field: string, value: AnswerValue | undefined): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => answerLines(field, item as string));
  return [`${field}: ${typeof value === "boolean" ? (value ? "yes" : "no") : value}`];
}

export function layoutJurors({ jurors }: Tally): Block[] {
  if (!jurors) return [];
  const rest = jurors.length - JURORS_SHOWN;
  return [
    heading(2, "Jurors"),
    ...jurors
      .slice(0, JURORS_SHOWN)
      .flatMap(({ unit, lens, variant, answer }) => [
        heading(3, `${unit === lens ? lens : `${unit}: ${lens}`}${variant ? `, on ${variant}` : ""}`),
        answer
          ? list(Object.entries(answer).flatMap(([field, value]) => answerLines(field, value)))
          : paragraph("No valid answer."),
      ]),
    ...(rest > 0 ? [paragraph(`${count(rest, "more answer")} in tally.json and in moot export.`)] : []),
  ];
}

export function layoutModels({ models, variants, rate, counts, numbers }: Tally): Block[] {
  if (!models) return [];
  const means = Object.keys(numbers).slice(0, 5);
  const [choice] = rate ? [] : Object.keys(counts);
  const rows = models.map((one) => [
    variants ? `${one.model} on ${one.variant}` : one.model,
    one.answers,
    ...(one.rate ? [outOf(one.rate.all)] : []),
    ...(choice ? Object.values(one.counts[choice]?.all ?? {}) : []),
    ...means.map((field) => figure(one.numbers[field]?.all.mean ?? null)),
  ]);
  const outcomes = rate ? [rate.field] : Object.keys(counts[choice ?? ""]?.all ?? {});
  const head = ["model", "answers", ...outcomes, ...means.map((field) => `mean ${field}`)];
  return [heading(2, "By model"), ...shortTable(head, rows)];
}

export const layoutFigures = (tally: Tally, traits: PollTraits): Block[] => [
  ...layoutRate(tally, traits),
  ...layoutCounts(tally),
  ...layoutNumbers(tally),
  ...hiddenGroups(tally.groups),
  ...layoutJurors(tally),
  ...layoutQuotes(tally),
];

export function layoutNoise({ noise, variants }: Tally): Block[] {
  if (!noise) return [];
  const rows = Object.entries(noise.fields).map(([field, { changed, of, rate }]) => {
    return [field, outOf({ yes: changed, of }), percent(rate)];
  });
  return [
    heading(2, "Noise: the same question again"),
    table(
      [
        "field",
        `units that changed ${variants ? "an answer to any variant" : "their answer"}`,
        "chance that two askings differ",
      ],
      rows,
    ),
    paragraph(
      `Each unit was asked ${noise.repeat} times with nothing changed. It counts once, by its first valid answer: ` +
        "repeats are not more units.",
    ),
  ];
}
