import type { BaseDefinition } from "../../engine/study.ts";
import type { Card } from "../../spec/card.ts";
import type { Resolve } from "../../spec/council.ts";
import type { ReviewedChange } from "../change/change.ts";

/** A council's frozen definition. Its agents are the run's cards. */
export interface Council extends BaseDefinition {
  kind: "council";
  topic: string;
  rounds: number;
  goal?: string;
  decision?: string;
  /** What a stance may be. Empty where the agents choose their own. */
  words: string[];
  resolve: Resolve;
  /** Present if it has a pass to make. */
  orchestrator?: Card;
  untilSettled: boolean;
  /** The decision words that block. */
  failOn: string[];
  /** Each one's text is the context `key`. */
  docs: { key: string; name: string }[];
  /** Its text is the context `diff`. */
  diff?: Omit<ReviewedChange, "text">;
}
