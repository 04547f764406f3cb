import type { Study } from "../../engine/study.ts";
import type { Definition } from "../poll/definition.ts";

/** What one juror says of one item, in the field that decides. */
export type ItemVote = string | number | boolean;

export interface Item {
  id: string;
  /** Under each of the definition's `columns`. */
  cells: string[];
  /** The right verdict, where the user knows it. */
  gold?: ItemVote;
}

export interface ItemVerdict<V = ItemVote> {
  id: string;
  /** What more than half of all the jurors say, or else null. */
  verdict: V | null;
  /** It has a verdict, and no juror who was asked voted otherwise. Jurors who were not asked might have. */
  unanimous: boolean;
  /** By juror. One who was not asked, or who failed, has none. */
  votes: Record<string, V>;
  gold?: V;
}

export interface ItemsDefinition extends Omit<Definition, "kind"> {
  kind: "item-jury";
  /** The answer field that the jurors vote in. */
  primary: string;
  asksAll: boolean;
  /** The columns that the jurors are shown, and no others. */
  columns: string[];
  items: Item[];
  /** The ids are numbers, so a job that was named by its item's place would seem to be another item's. */
  namesJobsById?: boolean;
  /** What was left out of the file of items. */
  warnings: string[];
}

/** Its cards are the jurors. */
export type ItemStudy = Study<ItemsDefinition>;
