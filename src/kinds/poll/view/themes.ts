import { sum } from "../../../analysis/describe.ts";
import { FEWEST_TEXTS, FEWEST_UNASKED } from "../../../engine/added/piles.ts";
import { respondentName } from "../../../engine/provenance.ts";
import type { Behind } from "../../../render/behind.ts";
import {
  type ColumnHead,
  type Doc,
  type FigureCell,
  heading,
  paragraph,
  type QuoteColumn,
  shortTable,
  table,
  traced,
} from "../../../render/doc.ts";
import { capitalized, clip, count, wholePercent } from "../../../text/words.ts";
import type { Definition } from "../definition.ts";
import { openFields } from "../open/fields.ts";
import type { CountedTheme, OpenFigures, ThemeCount, TypicalQuote } from "../open/themes.ts";
import type { Tally } from "../tally/tally.ts";
import { askOf } from "../tally/words.ts";
import { type FigureRow, groupName, groupRows, rowsFor } from "./wording.ts";

const QUOTE_MAX = 400;
export const NO_THEME = "Other answers";
/** How a query names the answers that fit no theme. */
export const UNTHEMED = "(none)";
const WEIGHTED = " In the percentages, each answer weighs as the people that it speaks for.";

type Row = FigureRow<OpenFigures>;
type Side = ColumnHead["side"];

export const themeLabel = (name: string): string => (name === UNTHEMED ? NO_THEME : name);

export const withTheme = (behind: Behind, { name }: CountedTheme): Behind => ({ ...behind, theme: name ?? UNTHEMED });

export const REASON_HEADS: Record<NonNullable<OpenFigures["reasonsOf"]>, ColumnHead> = {
  yes: { title: "Reasons for", side: "for" },
  no: { title: "Reasons against", side: "against" },
  most: { title: "Why most answer as they do", side: "for" },
  others: { title: "Why others differ", side: "against" },
  all: { title: "Their reasons" },
};

/** A field's question. The reasons that Moot itself asks for go by their headings. */
export function fieldAsk(definition: Definition, field: string): string {
  const { questions, method } = definition;
  if (method !== "shares" && questions?.every(({ id }) => id !== field)) return "Their main reason";
  const reasons = method === "shares" ? openFields(definition, []) : [];
  const side = reasons.find(({ id }) => id === field)?.reasonsOf;
  return side ? REASON_HEADS[side].title : capitalized(askOf(definition, field));
}

export function quotesOf(quotes: TypicalQuote[], max = QUOTE_MAX): QuoteColumn["quotes"] {
  return quotes.map(({ unit, text, traits }) => {
    // A juror may be named for its lens.
    const described = Object.entries(traits).flatMap(([name, value]) => (value === unit ? [] : groupName(name, value)));
    return { text: clip(text, max), by: [unit, ...described].join(" · "), behind: { unit } };
  });
}

/** Under shares a card's answer weighs as the people that it speaks for, so the share is no plain fraction of the cards. */
export function themeFigure({ method }: Tally, { count: cards, share }: ThemeCount, of: number): string {
  if (share === null) return "n/a";
  if (cards === 0) return "none";
  return method === "shares"
    ? `${wholePercent(share)} (${count(cards, "answer")})`
    : `${cards} of ${of} (${wholePercent(share)})`;
}

const nameOf = ({ name }: CountedTheme): string => name ?? NO_THEME;

/** Every version has the same themes, each in its own order. */
export const sameTheme = ({ themes }: OpenFigures, { name }: CountedTheme): CountedTheme =>
  themes.find((theme) => theme.name === name) as CountedTheme;

function layoutGroups(tally: Tally, question: string, themes: CountedTheme[]): Doc {
  const columns = themes.map((theme) => groupRows(tally, question, theme.groups));
  const [first = []] = columns;
  if (first.length === 0) return [];
  const head = ["theme", ...first.map(([label]) => label)];
  const rows = themes.map((theme, i) => [
    nameOf(theme),
    ...(columns[i] ?? []).map(([, own, group]) => traced(own.count, withTheme(group, theme))),
  ]);
  const counts = [paragraph("How many in each group gave it:"), ...shortTable(head, rows)];
  if (tally.cut?.by.length) return counts;
  return [{ type: "details", summary: "The themes by group", blocks: counts, isPageOnly: true }];
}

/** A quote for each theme, from the version in which it is commonest. */
function quoteColumns(question: string, all: OpenFigures[], themes: CountedTheme[], side: Side): QuoteColumn[] {
  const quoted = new Set<string>();
  return themes.flatMap((theme): QuoteColumn[] => {
    const [most] = all.map((own) => sameTheme(own, theme)).sort((a, b) => b.count - a.count);
    // An answer with several themes is quoted under the first.
    const quote = most?.quotes.find(({ text }) => !quoted.has(text));
    if (!quote || !theme.name) return [];
    quoted.add(quote.text);
    return [{ title: theme.name, side, behind: withTheme({ question }, theme), quotes: quotesOf([quote]) }];
  });
}

const unsortedIn = (all: OpenFigures[]): number => sum(all.map(({ answers, sorted }) => answers - sorted));

function layoutThemes(tally: Tally, question: string, rows: Row[], side: Side): Doc {
  const all = rows.map(([, figures]) => figures);
  const total = (theme: CountedTheme): number => sum(all.map((own) => sameTheme(own, theme).share ?? 0));
  const given = (all[0] as OpenFigures).themes.filter(
    (theme) => total(theme) > 0 || (all[0]?.isCodebook && theme.name),
  );
  const themes = given.sort((a, b) => Number(a.name === null) - Number(b.name === null) || total(b) - total(a));
  const figuresOf = (theme: CountedTheme): FigureCell[] =>
    rows.map(([, own, behind]) =>
      traced(themeFigure(tally, sameTheme(own, theme), own.sorted), withTheme(behind, theme)),
    );
  const isSided =
    rows.length === 1 && themes.some(({ sides }) => sides?.yes.count) && themes.some(({ sides }) => sides?.no.count);
  const sidesOf = ({ sides }: CountedTheme): number[] => (isSided && sides ? [sides.yes.count, sides.no.count] : []);
  const sideHeads = isSided ? ["from those in favour", "from the others"] : [];
  const head = ["theme", ...rows.map(([label]) => label), ...sideHeads];
  const cells = themes.map((theme) => [
    traced(nameOf(theme), withTheme({ question }, theme)),
    ...figuresOf(theme),
    ...sidesOf(theme),
  ]);
  const columns = quoteColumns(question, all, themes, side);
  const unsorted = unsortedIn(all);
  return [
    paragraph(`An answer may have more than one theme.${tally.method === "shares" ? WEIGHTED : ""}`),
    table(head, cells),
    ...(unsorted ? [paragraph(`Not yet sorted, and left out of these figures: ${count(unsorted, "answer")}.`)] : []),
    ...layoutGroups(tally, question, themes),
    ...(columns.length ? [{ type: "columns" as const, columns }] : []),
  ];
}

/** What was said to one open question: by theme where it is sorted, and otherwise in its most typical answers. */
export function layoutOpenAnswers(tally: Tally, id: string): Doc {
  const rows = rowsFor(tally, id, ({ open }) => open[id] as OpenFigures).filter(([, own]) => own.answers > 0);
  const { reasonsOf } = tally.open[id] as OpenFigures;
  const side = reasonsOf && REASON_HEADS[reasonsOf].side;
  if (rows.some(([, own]) => own.sorted > 0)) return layoutThemes(tally, id, rows, side);
  const columns = rows.map(([label, { quotes, answers }, behind]): QuoteColumn => {
    const title = tally.variants ? label : "Typical answers";
    return { title, note: `of ${answers}`, side, behind, quotes: quotesOf(quotes) };
  });
  return columns.length ? [{ type: "columns", columns }] : [];
}

/** The reasons in full, where there is more to show than the first screen has. */
export function layoutReasons(tally: Tally): Doc {
  return Object.entries(tally.open).flatMap(([id, { reasonsOf, themes }]) => {
    const answers = reasonsOf && (themes.length || tally.variants) ? layoutOpenAnswers(tally, id) : [];
    return reasonsOf && answers.length ? [heading(2, REASON_HEADS[reasonsOf].title), ...answers] : [];
  });
}

/** A definition's other texts and lists. A survey's stand among its questions. */
export function layoutOpenFields(tally: Tally, skipsUnsorted: boolean): Doc {
  return Object.entries(tally.open).flatMap(([id, { ask, reasonsOf, themes }]) => {
    if (reasonsOf || tally.questions?.[id] || tally.followUps[id] || (skipsUnsorted && themes.length === 0)) return [];
    const answers = layoutOpenAnswers(tally, id);
    return answers.length ? [heading(2, ask), ...answers] : [];
  });
}

/** Who named the themes, or how to get them. */
export function themesMethod(tally: Tally): Doc {
  const all = (tally.variants ?? [tally]).flatMap(({ open }) => Object.values(open));
  const sorters = [...new Set(all.flatMap(({ sortedBy = [] }) => sortedBy.map(respondentName)))];
  const named = all.some(({ isCodebook }) => isCodebook) ? "a codebook's themes" : "themes that it named";
  const how = `Sorted by: ${sorters.join("; ")}. It put each open answer under ${named}, three at most, and code counted them.`;
  const unsorted = unsortedIn(all);
  const advice = `To count the open answers by theme, where a question has ${FEWEST_TEXTS} different ones: moot themes ${tally.run}`;
  return [
    ...(sorters.length ? [paragraph(`${how} A quote is the answer most like the others of its theme.`)] : []),
    ...(unsorted >= FEWEST_UNASKED ? [paragraph(advice)] : []),
  ];
}
