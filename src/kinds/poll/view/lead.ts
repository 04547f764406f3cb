import { middleOf } from "../../../analysis/describe.ts";
import { higherFirst } from "../../../analysis/pairs.ts";
import { decidingPair } from "../../../analysis/ranking.ts";
import { type Doc, paragraph, type QuoteColumn, sideBySide, type TitledList, titledList } from "../../../render/doc.ts";
import { capitalized, clip, count, either, inQuotes, spokenName, withStop } from "../../../text/words.ts";
import type { CountedTheme, OpenFigures } from "../open/themes.ts";
import type { Tally } from "../tally/tally.ts";
import { groupFindings } from "./segments.ts";
import { NO_THEME, quotesOf, REASON_HEADS, sameTheme, themeFigure, withTheme } from "./themes.ts";
import { layoutCautions, trustPoints } from "./trust.ts";

// The first screen of a result, around its headline.

const MOST_SHOWN = 3;
const QUOTE_MAX = 220;
const FAR_MORE = 0.25;
const FEWEST_OBJECTORS = 4;

function materialText({ words, variants = [] }: Tally): string[] {
  return words.shown.map(({ name, isPicture, versions }) => {
    const what = spokenName(name);
    if (versions === 1)
      return isPicture && !/picture|photo|image|screenshot/i.test(what) ? `the ${what} (a picture)` : `the ${what}`;
    const names = variants.map((variant) => inQuotes(variant.name));
    return `${versions} versions of the ${what}${versions > MOST_SHOWN + 1 ? "" : ` (${names.join(", ")})`}`;
  });
}

/** What was tested, and on whom. */
export function testedText(tally: Tally): string {
  const { words, units, audience, method, questions = {}, ladder = tally.ladders?.[0] } = tally;
  const material = materialText(tally).sort((a, b) => Number(a.startsWith("the")) - Number(b.startsWith("the")));
  const priceNames = ladder?.rungs.map(({ name }) => name);
  const prices = priceNames ? ` at ${either(priceNames, "and")}` : "";
  const asked = Object.keys(questions).length;
  const what = material.length ? `Tested${prices}: ${either(material, "and")}.` : prices && `Tested${prices}.`;
  const each = method === "shares" ? ", each answering for 100 people like it" : "";
  const whom = `${asked ? `${count(asked, "question")} put to` : "Asked of"} ${count(units.total, words.who)}${each}.`;
  return [what, whom, audience && withStop(`Audience: ${audience.text}`)].filter(Boolean).join(" ");
}

/** The version or price whose reasons lead: the one in front, or the middle price where none can be named. */
function featured({ variants = [], comparison, ladder }: Tally): NonNullable<Tally["variants"]>[number] | undefined {
  if (ladder && !ladder.canPrice) return middleOf(variants);
  const ranking = ladder?.revenue ?? comparison;
  const pair = ranking && decidingPair(ranking);
  const [leader] = pair ? higherFirst(pair, pair.a, pair.b) : [];
  return variants.find(({ name }) => name === leader) ?? variants[0];
}

/** Jurors who choose between options speak under the one that they chose. */
function jurorColumns({ jurors = [], counts }: Tally, reasonField: string, variant?: string): QuoteColumn[] {
  const [field = "", { all: chosen = {} } = {}] = Object.entries(counts)[0] ?? [];
  const columns = Object.keys(chosen).map((option) => {
    const own = jurors.filter((juror) => juror.variant === variant && juror.answer?.[field] === option);
    const quotes = own.slice(0, MOST_SHOWN).map(({ unit, lens, answer }) => ({
      text: clip(String(answer?.[reasonField] ?? ""), QUOTE_MAX),
      by: lens,
      behind: { unit },
    }));
    const behind = { question: field, option: [option], variant };
    const note = count(own.length, "juror");
    return { title: capitalized(option), behind, note, quotes: quotes.filter(({ text }) => text) };
  });
  return columns.filter(({ quotes }) => quotes.length).slice(0, MOST_SHOWN + 1);
}

/** What fits no theme is shown where it would have been among the main ones. */
function mainThemes({ themes }: OpenFigures): CountedTheme[] {
  const named = themes.filter(({ name, count }) => name !== null && count > 0).slice(0, MOST_SHOWN);
  const least = named.at(-1)?.share ?? 1;
  return [...named, ...themes.filter(({ name, share }) => name === null && (share ?? 0) > least)];
}

const baseText = (answers: number, sorted: number): string =>
  sorted > 0 && sorted < answers ? `${sorted} of ${answers} answers sorted` : count(answers, "answer");

function layoutMainReasons(tally: Tally): Doc {
  const variant = featured(tally);
  const open = Object.entries((variant ?? tally).open).filter(([, { answers }]) => answers > 0);
  const reasons = open.filter(([, { reasonsOf }]) => reasonsOf);
  const byOption = reasons[0]?.[1].reasonsOf === "all" ? jurorColumns(tally, reasons[0][0], variant?.name) : [];
  if (byOption.length) return [{ type: "columns", columns: byOption }];
  const price = tally.comparedAt ? ` at ${tally.comparedAt.name}` : "";
  const about = variant ? `${tally.ladder ? `at ${variant.name}` : inQuotes(variant.name) + price}, ` : "";
  const headOf = (question: string, { reasonsOf, ask, answers, sorted }: OpenFigures) => ({
    behind: { question, variant: variant?.name },
    ...(reasonsOf ? REASON_HEADS[reasonsOf] : { title: ask }),
    note:
      about +
      (tally.method === "shares" && sorted > 0 ? "% of the people on that side, " : "") +
      baseText(answers, sorted),
  });
  // A study that asks for no reasons leads with its first open question, once that is sorted.
  const shown = reasons.length ? reasons : open.filter(([, { sorted }]) => sorted > 0).slice(0, 1);
  if (!shown.some(([, { sorted }]) => sorted > 0)) {
    const columns = shown.map(([id, own]) => ({ ...headOf(id, own), quotes: quotesOf(own.quotes, QUOTE_MAX) }));
    return columns.length ? [{ type: "columns", columns }] : [];
  }
  const lists = shown.map(([id, own]): TitledList => {
    const head = headOf(id, own);
    const counted = mainThemes(own).map((theme) => ({
      text: theme.name ?? NO_THEME,
      figure: themeFigure(tally, theme, own.sorted),
      share: theme.share ?? 0,
      behind: withTheme(head.behind, theme),
    }));
    const quoted = own.quotes.map(({ text }) => ({ text: inQuotes(clip(text, QUOTE_MAX)) }));
    return { ...head, items: counted.length ? counted : quoted };
  });
  return sideBySide(...lists);
}

/** The reasons above are the leader's, so this gives the objection that its rival meets far more often. */
function layoutRivalsFault(tally: Tally): Doc {
  const { comparison, ladder, variants = [] } = tally;
  if (!comparison || ladder) return [];
  const pair = decidingPair(comparison);
  const names = higherFirst(pair, pair.a, pair.b);
  const [leader, rival] = names.map((name) => {
    const { open = {} } = variants.find((variant) => variant.name === name) ?? {};
    return Object.values(open).find(({ reasonsOf }) => reasonsOf === "no");
  });
  if (!leader?.sorted || !rival) return [];
  const lead = (theme: CountedTheme): number => (theme.share ?? 0) - (sameTheme(leader, theme).share ?? 0);
  const common = rival.themes.filter(({ name, count }) => name !== null && count >= FEWEST_OBJECTORS);
  const [worst] = common.filter((theme) => lead(theme) >= FAR_MORE).sort((a, b) => lead(b) - lead(a));
  if (!worst) return [];
  const own = `${themeFigure(tally, worst, rival.sorted)} of the reasons against ${inQuotes(names[1])}`;
  const other = `${themeFigure(tally, sameTheme(leader, worst), leader.sorted)} for ${inQuotes(names[0])}`;
  return [paragraph(withStop(`${inQuotes(worst.name ?? "")} is ${own}, and ${other}`))];
}

/** What follows the headline: cautions, the main reasons, the groups that differ and how far to trust it. */
export function layoutSummary(tally: Tally): Doc {
  const findings = groupFindings(tally);
  const groups = titledList("Who differs", tally.cut ? findings : findings.slice(0, MOST_SHOWN));
  return [
    ...layoutCautions(tally),
    ...layoutMainReasons(tally),
    ...layoutRivalsFault(tally),
    ...sideBySide(groups, titledList("How far to trust it", trustPoints(tally))),
  ];
}
