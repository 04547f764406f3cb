import type { ComponentType } from "preact";
import { Findings } from "../kinds/findings.tsx";
import { Items } from "../kinds/items.tsx";
import { Rounds } from "../kinds/rounds.tsx";
import { Tasks } from "../kinds/tasks.tsx";
import type { ResultProps } from "./props.ts";

export type { ResultProps };

/** A view of a run, at #/run/ID/PART. The rest of the address is its own. */
export interface RunTab {
  part: string;
  label: string;
  /** The kinds of run that have it. */
  kinds: string[];
  View: ComponentType<ResultProps>;
}

/** What follows the report, in order. */
export const TABS: RunTab[] = [
  { part: "rounds", label: "Rounds", kinds: ["council"], View: Rounds },
  { part: "findings", label: "Findings", kinds: ["review"], View: Findings },
  { part: "items", label: "Items", kinds: ["item-jury"], View: Items },
  { part: "tasks", label: "Tasks", kinds: ["fanout"], View: Tasks },
];

export { cardParts } from "../parts/address.ts";
