import * as z from "zod";
import type { Interval } from "../../analysis/describe.ts";
import type { Measure } from "../../analysis/pairs.ts";
import { wilson, type YesCount } from "../../analysis/wilson.ts";
import { saying } from "../../render/behind.ts";
import { BAND_CAPTION, type Chart, type IntervalRow, SHARE_SCALE } from "../../render/chart.ts";
import { type Block, type Doc, heading, paragraph, table, traced } from "../../render/doc.ts";
import { levelAmong, outOf, span } from "../../render/figures.ts";
import { count, percent, wholePercent } from "../../text/words.ts";
import { type CountedRows, type DeclaredType, description } from "./field-type.ts";

export interface Rate extends YesCount {
  /** Null where nobody answered. */
  rate: number | null;
  /** For a sample only: Wilson's for votes, Student's for shares. It is the simulation's own noise and says nothing of people. */
  interval?: Interval;
  /** The rate if every unit that is not counted had said no, and yes. */
  bounds: Interval;
}

const declaration = z.strictObject({ type: z.literal("boolean"), description });

export function rateOf(values: readonly unknown[], isSample: boolean): Rate {
  const yes = values.filter(Boolean).length;
  const of = values.filter((value) => value !== undefined).length;
  const total = values.length || 1;
  const interval = isSample && of > 0 ? { interval: wilson({ yes, of }) } : {};
  return { yes, of, rate: of ? yes / of : null, ...interval, bounds: [yes / total, (yes + (total - of)) / total] };
}

export const yesCaption = (measure: Measure): string =>
  measure === "share" ? "The estimated share that would say yes." : "The share that said yes.";

export function ratesChart(rates: CountedRows<Rate>["rows"], measure: Measure, lead?: string): Chart {
  const rows = rates.map(([label, { rate, of, interval }, behind]): IntervalRow => {
    const note = levelAmong(rate, of, measure);
    return { label, note, value: rate, interval, isLead: label === lead, behind: saying(behind, "yes") };
  });
  const caption = yesCaption(measure);
  if (rows.some(({ interval }) => interval))
    return { type: "intervals", rows, scale: SHARE_SCALE, caption: `${caption} ${BAND_CAPTION}` };
  return { type: "bars", rows: rows.map((row) => ({ ...row, shares: [row.value ?? 0] })), caption };
}

/** What the units that are not counted could have changed. */
function viewBounds({ rows, byVariant, cards, who }: CountedRows<Rate>): Doc {
  const incomplete = (byVariant ? rows : rows.slice(0, 1)).filter(([, { of }]) => of > 0 && of < cards);
  return incomplete.map(([label, { yes, of }]) => {
    const missing = `${count(cards - of, who)} not counted${byVariant ? ` for ${label}` : ""}`;
    const [ifNo, ifYes] = [outOf({ yes, of: cards }), outOf({ yes: yes + cards - of, of: cards })];
    return paragraph(`If the ${missing} had said no, the rate would be ${ifNo}; if yes, ${ifYes}.`);
  });
}

export function intervalCaveat({ byVariant, rows }: CountedRows<Rate>): Block {
  const exploratory = !byVariant && rows.length > 1 ? " Gaps between groups are exploratory." : "";
  return paragraph(`The range is the simulation's own noise. It does not say what people would do.${exploratory}`);
}

function view(counted: CountedRows<Rate>): Doc {
  const { ask, rows, labelHead, lead, isSample } = counted;
  const width = isSample ? 5 : 4;
  const head = [labelHead, "yes", "of", "rate", "95% range"].slice(0, width);
  const cells = rows.map(([label, { yes, of, rate, interval }, behind]) =>
    [label, traced(yes, saying(behind, "yes")), traced(of, behind), percent(rate), span(interval)].slice(0, width),
  );
  const doc = [heading(2, ask), table(head, cells, { charts: [ratesChart(rows, "rate", lead)] })];
  if (isSample) doc.push(intervalCaveat(counted));
  return [...doc, ...viewBounds(counted)];
}

export const booleanType: DeclaredType<z.infer<typeof declaration>, Rate> = {
  declaration,
  jsonSchema: () => ({ type: "boolean" }),
  validator: () => z.boolean(),
  describe: () => "true or false",
  underShares: "share",
  counting: {
    key: "rate",
    measure: "rate",
    score: (value) => Number(value),
    summarize: (values, _field, isSample) => rateOf(values, isSample),
    headline: (ask, { yes, of, rate }, who) =>
      of ? `${yes} of ${count(of, who)} (${wholePercent(rate)}) said yes to ${ask}` : undefined,
    view,
  },
};
