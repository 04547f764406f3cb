import type { ComponentType } from "preact";
import type { InspectResult } from "../../../operations/inspect.ts";

export interface ResultProps {
  run: InspectResult;
  /** Changes whenever the run gains an answer. */
  version: string;
}

/** A view of a run, at #/run/ID/PART. The rest of the address is its own. */
export interface RunTab {
  part: string;
  label: string;
  /** The kinds of run that have it. */
  kinds: string[];
  View: ComponentType<ResultProps>;
}

/** What follows the report, in order. */
export const TABS: RunTab[] = [];

export { cardParts } from "../parts/address.ts";
