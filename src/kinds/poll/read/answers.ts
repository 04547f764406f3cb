import { sum, tidied } from "../../../analysis/describe.ts";
import type { State } from "../../../engine/state.ts";
import { invalidInput } from "../../../spec/source.ts";
import { capitalized, count, either, inQuotes, wholePercent, withStop } from "../../../text/words.ts";
import type { AnswersPage, AnswersQuery, ListedAnswer } from "../../reading.ts";
import type { Told } from "../../told.ts";
import type { Poll } from "../definition.ts";
import type { Observation } from "../survey/weights.ts";
import { leadingField } from "../tally/fields.ts";
import { wordsOf } from "../tally/words.ts";
import type { PollTraits } from "../traits.ts";
import { themeLabel, UNTHEMED } from "../view/themes.ts";
import { filterTexts } from "../view/wording.ts";
import { type Readable, readablesOf } from "./questions.ts";
import { type Given, named, scopeOf } from "./scope.ts";

const BY_SHARE =
  "Each profile answers for 100 people like it and gives every option a share, so all are listed, the largest share first.";

/** Chooses among the answers to a question. `partOf` is how much of one is chosen, and nothing for one that cannot be told. */
interface Chooser {
  /** How many are chosen, in words. `percent` is empty where no share can be given. */
  describe(chosen: number, counted: string, percent: string): string;
  partOf(said: Observation): number | undefined;
}

function votesText(did: string): Chooser["describe"] {
  return (chosen, counted, percent) => `${chosen} of ${counted}${percent && ` (${percent})`} ${did}`;
}

function byOption(question: Readable, typed: string[], isShares: boolean): Chooser {
  const options = [...new Set(typed.map((word) => named(`${question.id} option`, word, question.options)))];
  if (isShares && question.isMultiple && options.length > 1)
    throw invalidInput(`One person may tick several options of ${question.id}, so their shares do not add. Name one.`);
  const total = ({ value }: Observation): number =>
    sum(options.map((option) => question.shareOf?.(value, option) ?? 0));
  const listed = either(options.map(inQuotes));
  const sharesText: Chooser["describe"] = (_, counted, percent) =>
    percent ? `an estimated ${percent} would say ${listed}, from ${counted}` : counted;
  return {
    describe: isShares ? sharesText : votesText(`said ${listed}`),
    partOf: (said) => Math.min(1, tidied(total(said))),
  };
}

function byTheme(question: Readable, typed: string, isShares: boolean): Chooser {
  const theme = named(`${question.id} theme`, typed, question.themes);
  const did = theme === UNTHEMED ? "fit no theme" : `came under ${inQuotes(theme)}`;
  const sharesText: Chooser["describe"] = (chosen, counted, percent) =>
    `${chosen} of ${counted} ${did}${percent && `, for ${percent} of those people`}`;
  return {
    describe: isShares ? sharesText : votesText(did),
    partOf({ value }) {
      const themes = question.themesOf?.(value) ?? [];
      return themes.length ? Number(themes.includes(theme)) : undefined;
    },
  };
}

/** An option or a theme with no question named is one of the leading question, or of the first that has it. */
function questionMeant({ definition }: Poll, all: Readable[], query: AnswersQuery): Readable | undefined {
  const { option, theme } = query;
  if (option?.length && theme) throw invalidInput("Give --option or --theme, not both.");
  const themed = all.find(({ themes }) => theme && themes.includes(theme))?.id;
  const typed = query.question ?? (option?.length ? leadingField(definition)?.field : themed);
  if (!typed && (theme || option?.length)) throw invalidInput("Say which question that is of, with --question.");
  const ids = all.map(({ id }) => id);
  return typed ? all[ids.indexOf(named("question", typed, ids))] : undefined;
}

function toldBy({ job }: Given, questions: Readable[]): Told[] {
  return questions.flatMap(({ label, observe, lines, themesOf }) => {
    const said = observe(job);
    return said ? [{ ask: label, said: lines(said.value), themes: themesOf?.(said.value).map(themeLabel) }] : [];
  });
}

/** The answers behind a figure of the tally, a page at a time. */
export function pollAnswers(study: Poll, state: State, traits: PollTraits, query: AnswersQuery): AnswersPage {
  const { option = [], theme, offset, limit } = query;
  const all = readablesOf(study, state);
  const question = questionMeant(study, all, query);
  const isShares = study.definition.method === "shares";
  const isByShare = isShares && option.length > 0;
  let chooser: Chooser | undefined;
  if (question && option.length) chooser = byOption(question, option, isShares);
  if (question && theme) chooser = byTheme(question, theme, isShares);

  const { given, variants, group } = scopeOf(study, state, traits, query, question);
  const base = given.flatMap((own) => {
    const said = question ? question.observe(own.job) : { value: "", weight: 1 };
    const part = said && (chooser ? chooser.partOf(said) : 1);
    return said && part !== undefined ? [{ own, part, weight: said.weight }] : [];
  });
  const chosen = isByShare ? base.toSorted((a, b) => b.part - a.part) : base.filter(({ part }) => part > 0);
  const whole = sum(base.map(({ weight }) => weight));
  const hasShare = chooser && variants.length === 1 && whole > 0;
  const share = hasShare ? tidied(sum(base.map(({ part, weight }) => part * weight)) / whole) : undefined;

  const words = wordsOf(study, traits);
  const counted = count(base.length, variants.length > 1 || theme ? "answer" : words.who);
  const figure = chooser?.describe(chosen.length, counted, share === undefined ? "" : wholePercent(share)) ?? counted;
  const among = [...filterTexts(words, query.where), ...(group ? [group] : [])];
  const scope = [
    study.manifest.variants.length > 1 && `for ${either(variants.map(inQuotes), "and")}`,
    among.length > 0 && `among ${either(among, "and")}`,
  ];
  const sentence = withStop(capitalized([...scope, figure].filter(Boolean).join(", ")));

  // A question is shown with its reasons, and reasons with their question.
  const shown = question ? [question, ...all.filter((other) => other !== question && other.ask === question.ask)] : all;
  const listed = chosen.slice(offset, offset + limit).map(({ own, part }): ListedAnswer => {
    const { card, variant } = own;
    return { card, variant: variant || undefined, share: isByShare ? part : undefined, told: toldBy(own, shown) };
  });
  const unsorted = theme ? given.filter(({ job }) => question?.observe(job)).length - base.length : 0;
  const notes = [isByShare && BY_SHARE, unsorted > 0 && `Not yet sorted, and left out: ${count(unsorted, "answer")}.`];
  const about = [sentence, ...notes].filter(Boolean).join(" ");
  return { ask: question?.label, about, total: chosen.length, of: base.length, share, offset, listed };
}
