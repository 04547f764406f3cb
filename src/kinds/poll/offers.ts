import { middleOf } from "../../analysis/describe.ts";
import type { Setup, Variant } from "../../engine/study.ts";

// An offer is one version at one price. A run with both versions and a ladder has a variant for each.

/** `name` is the value as it was typed. */
export interface ComparedPrice {
  context: string;
  name: string;
  value: number;
}

/** The price at which versions are compared: the middle one, or the lower of two. It is fixed before anyone answers. */
export function comparedPrice({ variants, ladder }: Setup): ComparedPrice | undefined {
  if (!ladder) return undefined;
  const middle = middleOf([...ladder.values.keys()]);
  const name = variants.find(({ offer }) => offer?.rung === middle)?.values[ladder.context];
  return name === undefined ? undefined : { context: ladder.context, name, value: ladder.values[middle] as number };
}

/** The places of the variants that a tally's figures are about: the versions at the compared price, or else all. */
export function shownVariants(setup: Setup): number[] {
  const price = comparedPrice(setup);
  const isShown = ({ values }: Variant): boolean => !price || values[price.context] === price.name;
  return setup.variants.flatMap((variant, place) => (isShown(variant) ? [place] : []));
}

/** What a tally calls each variant. One at the compared price goes by its version's name alone. */
export function variantNames(setup: Setup): string[] {
  const shown = shownVariants(setup);
  return setup.variants.map(({ name, offer }, place) => (offer && shown.includes(place) ? offer.version : name));
}
