import type { Interval } from "../../../analysis/describe.ts";
import { commonest } from "../../../engine/fields/enum.ts";
import type { Method } from "../../../engine/shares.ts";
import { BAND_CAPTION, type Chart, COLOURS, SHARE_SCALE } from "../../../render/chart.ts";
import { type Doc, heading, list, paragraph, table } from "../../../render/doc.ts";
import { span } from "../../../render/figures.ts";
import { clip, count, either, figure, wholePercent } from "../../../text/words.ts";
import type { Tally } from "../tally/tally.ts";
import { shownGroups } from "../view/wording.ts";
import type { QuestionCount, QuestionFigures } from "./figures.ts";

const QUOTE_MAX = 600;

type Row = [label: string, count: QuestionCount];

/** The one figure that sums a question up, where it has one. */
interface KeyFigure {
  label: string;
  value(count: QuestionCount): number | null;
  show(value: number | null): string;
}

const inQuotes = (options: string[]): string => either(options.map((option) => `“${option}”`));

function signedWhole(value: number | null): string {
  if (value === null) return "n/a";
  return (value >= 0.5 ? "+" : "") + (Math.round(value) || 0);
}

export function keyFigureOf({ type, top = [] }: QuestionFigures): KeyFigure | undefined {
  if (type === "yesno") return { label: "yes", value: ({ shares }) => shares?.yes ?? null, show: wholePercent };
  if (type === "scale") return { label: inQuotes(top), value: ({ top2 = null }) => top2, show: wholePercent };
  if (type === "nps") return { label: "net promoter score", value: ({ nps = null }) => nps, show: signedWhole };
  return type === "number" ? { label: "mean", value: ({ mean = null }) => mean, show: figure } : undefined;
}

const rangeText = (interval: Interval | null | undefined, show: KeyFigure["show"]): string =>
  interval ? `; 95% interval ${span(interval, show)}` : "";

const baseText = (base: number, method: Method): string =>
  count(Number(base.toFixed(1)), method === "shares" ? "simulated card" : "simulated respondent");

/** A question's result in a sentence, if anyone was asked. */
export function questionHeadline(question: QuestionFigures, method: Method): string | undefined {
  const { ask, base, type, shares, interval } = question;
  if (base === 0 || type === "text") return undefined;
  const key = keyFigureOf(question);
  const among = baseText(base, method);
  if (!key) {
    const what = type === "rank" ? "First place: " : "";
    return `“${ask}” ${what}${commonest(shares as Record<string, number>, wholePercent)} (${among}).`;
  }
  const value = key.show(key.value(question));
  const result = key.show === wholePercent ? `${value} say ${key.label}` : `The ${key.label} is ${value}`;
  return `“${ask}” ${result} (${among}${rangeText(interval, key.show)}).`;
}

function whoWasAsked({ if: condition = {} }: QuestionFigures, all: Record<string, QuestionFigures>): string {
  const said = Object.entries(condition).map(([id, options]) => `${inQuotes(options)} to “${all[id]?.ask}”`);
  return said.length ? `Asked of those who said ${said.join(" and ")} ` : "";
}

function optionsChart({ type, options }: QuestionFigures, rows: Row[]): Chart[] {
  const shareIn = ({ shares }: QuestionCount, option: string): number | null => shares?.[option] ?? null;
  const caption = type === "rank" ? "The share that puts each option first." : "The share that gives each answer.";
  if (rows.length > 1 && type !== "multi" && options.length <= COLOURS + 1) {
    const stacks = rows.map(([label, own]) => ({
      label,
      note: "",
      shares: options.map((option) => shareIn(own, option) ?? 0),
    }));
    return [{ type: "bars", rows: stacks, caption, legend: options }];
  }
  if (rows.length > 1) return [];
  const [, own] = rows[0] as Row;
  const dots = options.map((label) => ({
    label,
    note: wholePercent(shareIn(own, label)),
    value: shareIn(own, label),
    interval: own.intervals?.[label],
  }));
  return [{ type: "intervals", rows: dots, scale: SHARE_SCALE, caption: `${caption} ${BAND_CAPTION}` }];
}

function layoutOptions(question: QuestionFigures, rows: Row[]): Doc {
  if (question.options.length === 0) return [];
  const cell = ({ shares, intervals, places }: QuestionCount, option: string): string => {
    const range = intervals?.[option] ? ` (${span(intervals[option], wholePercent)})` : "";
    return (
      wholePercent(shares?.[option] ?? null) + range + (places ? `; mean place ${figure(places[option] ?? null)}` : "")
    );
  };
  const head = [
    question.type === "rank" ? "put first" : "answer",
    ...rows.map(([label]) => (rows.length > 1 ? label : "share (95% interval)")),
  ];
  const cells = question.options.map((option) => [option, ...rows.map(([, own]) => cell(own, option))]);
  return [table(head, cells, { charts: optionsChart(question, rows) })];
}

function layoutKeyFigure(question: QuestionFigures, rows: Row[], labelHead: string): Doc {
  const key = keyFigureOf(question);
  if (!key) return [];
  const also = { scale: "mean", nps: "mean", number: "median" }[question.type as string] as
    | "mean"
    | "median"
    | undefined;
  const extra = also && question[also] !== undefined ? [also] : [];
  const cells = rows.map(([label, own]) => [
    label,
    Number(own.base.toFixed(1)),
    key.show(key.value(own)),
    span(own.interval, key.show),
    ...extra.map((name) => figure(own[name] ?? null)),
  ]);
  return [table([labelHead, "base", key.label, "95% interval", ...extra], cells)];
}

function layoutAnswers(rows: Row[]): Doc {
  return rows.flatMap(([label, { quotes = [] }]) => {
    const items = quotes.map(({ unit, text }) => `${unit}: "${clip(text, QUOTE_MAX)}"`);
    return items.length ? [...(rows.length > 1 ? [heading(3, label)] : []), list(items)] : [];
  });
}

/** Under shares, those who are asked are a part of each card. */
function basesText(question: QuestionFigures, rows: Row[], { method, variants, units }: Tally): string {
  const texts = rows.map(([, { base }], i) => {
    const cards = variants?.[i]?.valid ?? units.valid;
    const isPart = method === "shares" && question.if && cards > 0;
    return isPart
      ? `${wholePercent(base / cards)} of the people in ${baseText(cards, method)}`
      : baseText(base, method);
  });
  if (new Set(texts).size === 1) return texts[0] + (variants ? " for each" : "");
  return texts.map((text, i) => `${text} for ${rows[i]?.[0]}`).join("; ");
}

/** Every question in the survey's order. The leading one is also given by group, and with `--by` all are. */
export function layoutQuestions(tally: Tally): Doc {
  const { questions = {}, variants, ladder, groups, primary } = tally;
  return Object.entries(questions).flatMap(([id, question]) => {
    const rows: Row[] = variants?.map((variant) => [variant.name, variant.questions?.[id] as QuestionFigures]) ?? [
      ["all", question],
    ];
    const byGroup = (id === primary || tally.cut?.by.length) && !variants ? shownGroups(groups, question.groups) : [];
    const several = question.type === "multi" ? " Each could give several answers." : "";
    const labelHead = ladder?.context ?? (variants ? "version" : "group");
    const repeatsOptions = question.type === "yesno" && byGroup.length === 0;
    return [
      heading(2, question.ask),
      paragraph(`${whoWasAsked(question, questions)}Base: ${basesText(question, rows, tally)}.${several}`),
      ...layoutOptions(question, keyFigureOf(question) ? rows : [...rows, ...byGroup]),
      ...(repeatsOptions ? [] : layoutKeyFigure(question, [...rows, ...byGroup], labelHead)),
      ...layoutAnswers(rows),
    ];
  });
}
