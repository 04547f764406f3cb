import { ALPHA, zCritical } from "../../../analysis/distributions.ts";
import { rateDifference } from "../../../analysis/rates.ts";
import { reasonOf, type State } from "../../../engine/state.ts";
import { given, type VariantAnswers } from "./answers.ts";
import type { Frame } from "./groups.ts";

/** A group that has more than its share of skipped units. */
interface Bunch {
  field: string;
  value: string;
  skipped: number;
  of: number;
}

export interface Units {
  total: number;
  /** With variants: the units that answered every one. */
  valid: number;
  /** Every unit that is not counted. One marked `owed` can still answer; any other is skipped for good. */
  skipped: { unit: string; reason: string; owed?: true }[];
  /** How many of them are owed. */
  owed: number;
  bunched: Bunch[];
}

/** A group bunches if it is skipped more often than chance explains, or is silent while most others spoke. */
function bunches({ groupings }: Frame, isSkipped: boolean[], allSkipped: number): Bunch[] {
  const groups = groupings.flatMap(({ field, groups }) =>
    groups.map(([value, places]) => {
      return { field, value, skipped: places.filter((place) => isSkipped[place]).length, of: places.length };
    }),
  );
  const z = zCritical(ALPHA / Math.max(1, groups.length));
  return groups
    .filter(({ skipped, of }) => {
      const rest = { yes: allSkipped - skipped, of: isSkipped.length - of };
      if (skipped < 2 || rest.of === 0) return false;
      if (skipped === of && rest.yes <= rest.of / 4) return true;
      return skipped > 2 && rateDifference({ yes: skipped, of }, rest, { z })[0] > 0;
    })
    .sort((a, b) => b.skipped - a.skipped);
}

export function unitsOf(frame: Frame, variants: VariantAnswers[], state: State): Units {
  const reasons = frame.cards.map(({ id }, i): Units["skipped"][number] | undefined => {
    const silent = variants.filter(({ counted }) => !counted[i]?.answer);
    // One variant that is lost for good loses the unit, whatever the others still owe.
    const variant = silent.find(({ owed }) => !owed[i]) ?? silent[0];
    if (!variant) return undefined;
    const reason = (variants.length > 1 ? `${variant.name}: ` : "") + reasonOf(variant.counted[i], state);
    return { unit: id, reason, owed: variant.owed[i] || undefined };
  });
  const skipped = given(reasons);
  const total = frame.cards.length;
  const owed = skipped.filter((unit) => unit.owed).length;
  const bunched = bunches(frame, reasons.map(Boolean), skipped.length);
  return { total, valid: total - skipped.length, skipped, owed, bunched };
}
