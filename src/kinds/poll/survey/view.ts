import type { Condition } from "../../../engine/answer-schema.ts";
import { commonest } from "../../../engine/fields/enum.ts";
import { saying } from "../../../render/behind.ts";
import { BAND_CAPTION, type Chart, COLOURS, SHARE_SCALE } from "../../../render/chart.ts";
import { type Doc, details, heading, paragraph, table, traced } from "../../../render/doc.ts";
import { span } from "../../../render/figures.ts";
import { clip, count, either, figure, inQuotes, wholePercent, withStop } from "../../../text/words.ts";
import type { Tally } from "../tally/tally.ts";
import type { Words } from "../tally/words.ts";
import { layoutOpenAnswers } from "../view/themes.ts";
import { askIn, type FigureRow, groupRows, labelHeadOf, rowsFor, shownGroups } from "../view/wording.ts";
import type { QuestionCount, QuestionFigures } from "./figures.ts";
import type { QuestionType } from "./question.ts";

type Row = FigureRow<QuestionCount>;

/** The one figure that sums a question up, where it has one. */
interface KeyFigure {
  label: string;
  value(count: QuestionCount): number | null;
  show(value: number | null): string;
}

/** What stands beside it. */
const ALSO_SHOWN: Partial<Record<QuestionType, "mean" | "median">> = { scale: "mean", nps: "mean", number: "median" };

const listed = (options: string[]): string => either(options.map(inQuotes));

function signedWhole(value: number | null): string {
  if (value === null) return "n/a";
  return (value >= 0.5 ? "+" : "") + (Math.round(value) || 0);
}

export function keyFigureOf({ type, top = [] }: QuestionFigures): KeyFigure | undefined {
  if (type === "yesno") return { label: "yes", value: ({ shares }) => shares?.yes ?? null, show: wholePercent };
  if (type === "scale") return { label: listed(top), value: ({ top2 = null }) => top2, show: wholePercent };
  if (type === "nps") return { label: "net promoter score", value: ({ nps = null }) => nps, show: signedWhole };
  return type === "number" ? { label: "average", value: ({ mean = null }) => mean, show: figure } : undefined;
}

/** A question's result in a sentence, if anyone was asked. */
export function questionHeadline(question: QuestionFigures, { method, words }: Tally): string | undefined {
  const { base, type, shares } = question;
  if (base === 0 || type === "text") return undefined;
  const key = keyFigureOf(question);
  const ask = inQuotes(question.ask);
  const among = `Of ${count(base, words.who)}`;
  if (!key) {
    const chosen = commonest(shares as Record<string, number>, wholePercent);
    const asked = method === "shares" ? `Asked ${ask}, an estimated` : `${among} asked ${ask},`;
    return `${asked} ${chosen}${type === "rank" ? " for first place" : ""}`;
  }
  const opening = method === "shares" ? "An estimated" : `${among},`;
  const value = key.show(key.value(question));
  if (key.show !== wholePercent) return `The ${key.label} for ${ask} is ${value}`;
  return `${opening} ${value} ${method === "shares" ? "would say" : "said"} ${key.label} to ${ask}`;
}

export function conditionText(condition: Condition = {}, words: Words): string {
  const said = Object.entries(condition).map(([id, options]) => `${listed(options)} to ${inQuotes(askIn(words, id))}`);
  return said.length ? `those who said ${said.join(" and ")}` : "";
}

function optionsChart(question: QuestionFigures, rows: Row[]): Chart[] {
  const { type, options } = question;
  const key = keyFigureOf(question);
  const shareIn = ({ shares }: QuestionCount, option: string): number | null => shares?.[option] ?? null;
  const caption = type === "rank" ? "The share that puts each option first." : "The share that gives each answer.";
  if (rows.length > 1 && type !== "multi" && options.length <= COLOURS + 1) {
    const [leading = ""] = options.toSorted((a, b) => (shareIn(question, b) ?? 0) - (shareIn(question, a) ?? 0));
    const noteOf = (own: QuestionCount): string => {
      if (type === "scale") return `${key?.show(key.value(own))} top ${question.top?.length}`;
      const option = type === "yesno" ? "yes" : leading;
      return `${wholePercent(shareIn(own, option))} ${clip(option, 20)}`;
    };
    const stacks = rows.map(([label, own, behind]) => ({
      label,
      behind,
      pieces: options.map((option) => saying(behind, option)),
      note: noteOf(own),
      shares: options.map((option) => shareIn(own, option) ?? 0),
    }));
    return [{ type: "bars", rows: stacks, caption, legend: options }];
  }
  if (rows.length > 1) return [];
  const [, own, behind] = rows[0] as Row;
  const dots = options.map((label) => ({
    label,
    note: wholePercent(shareIn(own, label)),
    value: shareIn(own, label),
    interval: own.intervals?.[label],
    behind: saying(behind, label),
  }));
  return [{ type: "intervals", rows: dots, scale: SHARE_SCALE, caption: `${caption} ${BAND_CAPTION}` }];
}

function layoutOptions(question: QuestionFigures, rows: Row[]): Doc {
  if (question.options.length === 0) return [];
  const cell = ({ shares, intervals, places }: QuestionCount, option: string): string => {
    const range = intervals?.[option] ? ` (${span(intervals[option], wholePercent)})` : "";
    const place = places ? `; average place ${figure(places[option] ?? null)}` : "";
    return wholePercent(shares?.[option] ?? null) + range + place;
  };
  const head = [
    question.type === "rank" ? "put first" : "answer",
    ...rows.map(([label]) => (rows.length > 1 ? label : `share${question.intervals ? " (95% range)" : ""}`)),
  ];
  const cells = question.options.map((option) => [
    option,
    ...rows.map(([, own, behind]) => traced(cell(own, option), saying(behind, option))),
  ]);
  return [table(head, cells, { charts: optionsChart(question, rows) })];
}

function layoutKeyFigure(question: QuestionFigures, rows: Row[], labelHead: string): Doc {
  const key = keyFigureOf(question);
  if (!key) return [];
  const also = ALSO_SHOWN[question.type];
  const extra = also && question[also] !== undefined ? [also] : [];
  const counted = question.type === "yesno" ? ["yes"] : (question.top ?? []);
  const cells = rows.map(([label, own, behind]) => [
    label,
    // Under shares, the base of a question that only some are asked is no number of answers.
    traced(Number(own.base.toFixed(1)), question.if ? undefined : behind),
    traced(key.show(key.value(own)), saying(behind, ...counted)),
    span(own.interval, key.show),
    ...extra.map((name) => figure(own[name] ?? null)),
  ]);
  return [table([labelHead, "base", key.label, "95% range", ...extra], cells)];
}

/** Under shares, those who are asked are a part of each card. */
function basesText(question: QuestionFigures, rows: Row[], { method, variants, units, words }: Tally): string {
  const isPart = method === "shares" && question.if && units.valid > 0;
  const bases = rows.map(([, { base }], i) =>
    isPart ? wholePercent(base / (variants?.[i]?.valid ?? units.valid)) : figure(base),
  );
  const isAlike = new Set(bases).size === 1;
  const sizes = isAlike ? (bases[0] as string) : either(bases, "and");
  const of = isPart ? `of the people in ${count(units.valid, words.who)}` : `${words.who}${sizes === "1" ? "" : "s"}`;
  const each = isAlike ? " for each" : ", in the order below";
  return `${sizes} ${of}${variants ? each : ""}`;
}

/** Versions are never pooled, so each is split by itself. */
function layoutVersionsByGroup(tally: Tally, question: QuestionFigures, rows: Row[]): Doc {
  return rows.flatMap(([name, own, behind]) => {
    const groups = shownGroups(tally.groups, (own as QuestionFigures).groups);
    const split = groups.map(([label, figures, group]): Row => [label, figures, { ...behind, ...group }]);
    const all: Row[] = [["all", own, behind], ...split];
    const figures = keyFigureOf(question) ? layoutKeyFigure(question, all, "group") : layoutOptions(question, all);
    return [heading(3, `${name}, by group`), ...figures];
  });
}

/** `rows` has the figures of all, or of each version. The leading question is also given by group, and with `--by` all are. */
export function layoutFigures(tally: Tally, id: string, question: QuestionFigures, rows: Row[]): Doc {
  if (question.type === "text") return layoutOpenAnswers(tally, id);
  const byGroup = id === tally.primary || tally.cut?.by.length ? groupRows(tally, id, question.groups) : [];
  const repeatsOptions = question.type === "yesno" && byGroup.length === 0;
  const key = repeatsOptions ? [] : layoutKeyFigure(question, [...rows, ...byGroup], labelHeadOf(tally));
  const options = layoutOptions(question, keyFigureOf(question) ? rows : [...rows, ...byGroup]);
  const whole = question.type === "nps" ? [...key, details("The answers from 0 to 10", options)] : [...options, ...key];
  return tally.variants && tally.cut?.by.length ? [...whole, ...layoutVersionsByGroup(tally, question, rows)] : whole;
}

/** Every question in the survey's order. */
export function layoutQuestions(tally: Tally): Doc {
  const { questions = {}, words } = tally;
  return Object.entries(questions).flatMap(([id, question]) => {
    const rows = rowsFor(tally, id, (figures) => figures.questions?.[id] as QuestionFigures);
    const several = question.type === "multi" ? " Each could give several answers." : "";
    const asked = question.if ? `${withStop(`Asked of ${conditionText(question.if, words)}`)} ` : "";
    return [
      heading(2, question.ask),
      paragraph(`${asked}Base: ${basesText(question, rows, tally)}.${several}`),
      ...layoutFigures(tally, id, question, rows),
    ];
  });
}
