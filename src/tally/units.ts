import { reasonOf, type State } from "../plan/state.ts";
import { ALPHA, zCritical } from "../stats/distributions.ts";
import { rateDifference } from "../stats/rates.ts";
import type { Arm } from "./arms.ts";
import type { Frame } from "./figures.ts";

/** A group where skipped units bunch. */
export interface Bunch {
  field: string;
  value: string;
  skipped: number;
  of: number;
}

export interface Units {
  total: number;
  /** With variants: the units that answered every one. */
  valid: number;
  skipped: { unit: string; reason: string }[];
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

export function unitsOf(frame: Frame, arms: Arm[], state?: State): Units {
  const silentIn = frame.cards.map((_, i) => arms.find(({ counted }) => !counted[i]?.answer));
  const skipped = frame.cards.flatMap(({ id }, i) => {
    const arm = silentIn[i];
    return arm
      ? [{ unit: id, reason: (arms.length > 1 ? `${arm.name}: ` : "") + reasonOf(arm.counted[i], state) }]
      : [];
  });
  const total = frame.cards.length;
  const bunched = bunches(frame, silentIn.map(Boolean), skipped.length);
  return { total, valid: total - skipped.length, skipped, bunched };
}
