import type { RunChoices } from "../../../operations/choices.ts";
import { Empty } from "../parts/controls.tsx";
import type { Loading } from "../parts/load.tsx";
import { go } from "../parts/route.ts";
import { Filters } from "./pick.tsx";
import { cutHere, hereWith } from "./place.ts";

export const cutFacets = ({ facets }: RunChoices) => facets.filter(({ isAskOnly }) => !isAskOnly);

/** A group's bands depend on who is left, so it does not outlast the filters. */
export function CutFilters({ choices }: { choices: RunChoices }) {
  const facets = cutFacets(choices);
  const change = (where: string[]): void => go(hereWith({ where, group: undefined, offset: undefined }));
  return facets.length ? <Filters label="Filter by" facets={facets} where={cutHere().where} onChange={change} /> : null;
}

export const fitsNobody = ({ error }: Loading<unknown>): boolean => error?.message.startsWith("No card has") === true;

export const Nobody = () => (
  <Empty title="Nobody fits these filters.">
    <a href={hereWith({ where: undefined })}>Show everyone</a>
  </Empty>
);
