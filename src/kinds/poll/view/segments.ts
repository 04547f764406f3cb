import { type Doc, heading, list, notice, paragraph, shortTable } from "../../../render/doc.ts";
import { levelAmong } from "../../../render/figures.ts";
import { count, either, some, wholePercent } from "../../../text/words.ts";
import type { Preference, SegmentGap, Segments } from "../tally/segments.ts";
import { SMALL_BASE, type Tally } from "../tally/tally.ts";
import { groupName, shownGroups, subjectOf } from "./wording.ts";

/** Where groups want different things, that matters more than who wins overall. */
export function splitHeadline({ segments, ladder }: Tally): string[] {
  const chosen = segments?.split?.map(
    ({ by, value, winner }) => `${winner} ${ladder ? "brings in most from" : "wins among"} ${groupName(by, value)}`,
  );
  if (!chosen) return [];
  return [
    `Groups ${ladder ? `suit a different ${ladder.context}` : "prefer different versions"}: ${some(chosen, 4)}. Over all of them:`,
  ];
}

export function layoutCut({ cut, method, units }: Tally): Doc {
  if (!cut?.where.length) return [];
  const small = units.valid < SMALL_BASE[method] ? " That is a small base." : "";
  return [
    notice(
      `Only ${cut.cards} of the ${count(cut.of, "unit")} are looked at: those with ${either(cut.where, "and")}.${small}`,
    ),
  ];
}

function gapText({ by, option, high, low }: SegmentGap, { field, measure }: Segments): string {
  const levels = [high, low].map(
    ({ value, n, level }) => `${levelAmong(level, n, measure, wholePercent)} among ${groupName(by, value)}`,
  );
  return `${subjectOf(field, { option })}: ${levels.join(", but ")}.`;
}

function layoutPreferences({ preferences, measure, field }: Segments, { groups, variants = [], ladder }: Tally): Doc {
  const byField = Object.keys(groups).map((by) => [
    by,
    Object.fromEntries(preferences.filter((own) => own.by === by).map((own) => [own.value, own])),
  ]);
  const rows = shownGroups<Preference | undefined>(groups, Object.fromEntries(byField)).flatMap(([name, own]) =>
    own
      ? [
          [
            name,
            own.n,
            ...own.levels.map((level) => levelAmong(level, own.n, measure)),
            own.winner ?? "too close to call",
          ],
        ]
      : [],
  );
  const head = ["group", "units", ...variants.map(({ name }) => name), ladder ? "most revenue" : "winner"];
  return rows.length ? [heading(2, `By group: ${field}`), ...shortTable(head, rows)] : [];
}

const RULE =
  "The tests allow for every group that was looked at here, though not for other cuts that you have tried. A group of under 5 is not tested.";

/** What the tests found between groups. A cut also says when they found nothing. */
export function layoutSegments(tally: Tally): Doc {
  const { segments, cut, variants } = tally;
  if (!segments || !(cut || segments.split || segments.gaps.length)) return [];
  if (variants) return segments.preferences.length ? [...layoutPreferences(segments, tally), paragraph(RULE)] : [];
  const gaps = segments.gaps.map((gap) => gapText(gap, segments));
  const found = gaps.length
    ? list(gaps)
    : paragraph(`No group differs from another on ${segments.field} by more than chance explains.`);
  return [heading(2, "Groups that differ"), found, paragraph(RULE)];
}
