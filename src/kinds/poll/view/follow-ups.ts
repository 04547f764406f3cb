import { type Doc, heading, paragraph } from "../../../render/doc.ts";
import { parseFilter } from "../../../spec/cut.ts";
import { count, either, inQuotes, withStop } from "../../../text/words.ts";
import type { FollowUpFigures } from "../open/follow-up.ts";
import { conditionText, layoutFigures } from "../survey/view.ts";
import type { Tally } from "../tally/tally.ts";
import { type FigureRow, fieldMeant, filterTexts, rowsFor } from "./wording.ts";

/** Those who pass the filters that pick whole cards. */
function filtersText({ words }: Tally, { where, if: condition = {} }: FollowUpFigures): string[] {
  const picksCards = (typed: string): boolean => !condition[fieldMeant(words, parseFilter(typed).field) ?? ""];
  return filterTexts(words, where.filter(picksCards));
}

function askedText(tally: Tally, rows: FigureRow<FollowUpFigures>[]): string {
  const [[, first]] = rows as [FigureRow<FollowUpFigures>];
  const who = [conditionText(first.if, tally.words), ...filtersText(tally, first)].filter(Boolean);
  const counts = rows.map(
    ([, { asked, answered }]) => `${answered < asked ? `${answered} of ` : ""}${count(asked, tally.words.who)}`,
  );
  const isAlike = rows.length > 1 && new Set(counts).size === 1;
  const each = counts.map((text, i) => (tally.variants ? `${text} for ${inQuotes(rows[i]?.[0] ?? "")}` : text));
  const answered = isAlike ? [`${counts[0]} for each`] : each;
  const asked = withStop(`Asked afterwards${who.length ? `, of ${who.join(", and among them ")}` : ""}`);
  return `${asked} ${withStop(`Answered by ${either(answered, "and")}`)}`;
}

export function layoutFollowUps(tally: Tally): Doc {
  return Object.keys(tally.followUps).flatMap((id) => {
    const all = rowsFor(tally, id, ({ followUps }) => followUps[id] as FollowUpFigures);
    const rows = all.filter(([, own]) => own.asked > 0);
    const question = rows[0]?.[1];
    if (!question) return [];
    const title = heading(2, `Follow-up: ${question.ask}`);
    return [title, paragraph(askedText(tally, rows)), ...layoutFigures(tally, id, question, rows)];
  });
}
