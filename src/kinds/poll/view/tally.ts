import { layoutProvenance } from "../../../engine/provenance.ts";
import { type Block, heading, list, notice, paragraph } from "../../../render/doc.ts";
import { clip, count, some } from "../../../text/words.ts";
import { bucket } from "../tally/groups.ts";
import type { Tally } from "../tally/tally.ts";
import type { Units } from "../tally/units.ts";
import type { PollTraits } from "../traits.ts";
import { layoutCalibration } from "./calibration.ts";
import { layoutComparison } from "./comparison.ts";
import { layoutFigures, layoutModels, layoutNoise } from "./figures.ts";
import { headlineOf } from "./headline.ts";
import { layoutLadder } from "./ladder.ts";
import { groupName, TARGET_NOT_SENT } from "./wording.ts";

const SHOWN = 5;

const orMore = (items: string[], noun: string): string[] =>
  items.length > SHOWN ? [...items.slice(0, SHOWN), `And ${count(items.length - SHOWN, `more ${noun}`)}.`] : items;

/** Who was asked, and how many answered. */
export function layoutUnits({ units, audience, seed, variants, ladder }: Tally): Block[] {
  const every = ladder ? ` at every ${ladder.context}` : variants ? " to every variant" : "";
  const dealt = seed === null ? "" : ` Seed ${seed}.`;
  const change = audience?.stock
    ? " This is the preset's own audience: change it with --profile FILE, or --population FILE --columns A,B."
    : "";
  const byReason = (label: string, listed: Units["skipped"]): string[] => {
    const reasons = [...bucket(listed, ({ reason }) => reason)].sort((a, b) => b[1].length - a[1].length);
    const lines = reasons.map(([reason, all]) => `${label} ${some(all.map(({ unit }) => unit))}: ${clip(reason, 300)}`);
    return orMore(lines, "reason");
  };
  const owed = units.skipped.filter((unit) => unit.owed);
  const lost = units.skipped.filter((unit) => !unit.owed);
  const lines = [...byReason("Skipped", lost), ...byReason("Still owed by", owed)];
  const rest = [
    ...(owed.length ? [`${owed.length} still to answer`] : []),
    ...(lost.length || !owed.length ? [`${lost.length} skipped`] : []),
  ];
  return [
    paragraph(`${units.valid} of ${units.total} units gave a valid answer${every}; ${rest.join("; ")}.${dealt}`),
    ...(lines.length ? [list(lines)] : []),
    ...(audience ? [paragraph(`Audience: ${audience.text.replace(/\.$/, "")}.${change}`)] : []),
  ];
}

/** Whatever should make a reader trust the result less. */
export function cautions({ units, audience, bias, comparison, warnings, idle = [] }: Tally): string[] {
  const bunches = units.bunched.map(
    ({ field, value, skipped, of }) => `${groupName(field, value)} (${skipped} of ${of})`,
  );
  const mixed = comparison?.mixedModels;
  return [
    ...(bunches.length
      ? [`Missing answers bunch in ${some(bunches, 3)}, so the result leans on the other groups.`]
      : []),
    ...(audience?.sent === false ? [TARGET_NOT_SENT] : []),
    ...(mixed
      ? [`The comparison leaves out ${count(mixed, "unit")} whose variants were answered by different models.`]
      : []),
    ...(idle.length ? [`${count(idle.length, "unit")} changed no file, whatever the answer says: ${some(idle)}.`] : []),
    ...orMore(
      bias.map(({ text }) => text),
      "bias warning",
    ),
    ...orMore(warnings, "warning"),
  ];
}

export function layoutTally(tally: Tally, traits: PollTraits): Block[] {
  return [
    notice(tally.disclosure),
    heading(1, `${tally.title} (run ${tally.run})`),
    paragraph(headlineOf(tally, traits).text),
    ...layoutUnits(tally),
    ...cautions(tally).map(notice),
    ...layoutCalibration(tally),
    ...layoutLadder(tally),
    ...layoutComparison(tally),
    ...layoutFigures(tally, traits),
    ...layoutNoise(tally),
    ...layoutModels(tally),
    ...layoutProvenance(tally),
  ];
}
