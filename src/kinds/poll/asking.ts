import type { Card } from "../../spec/card.ts";
import type { Source } from "../../spec/source.ts";
import type { Dealt, StockProfiles } from "./cards.ts";
import type { Showing } from "./contexts.ts";
import type { Definition } from "./definition.ts";
import type { PollInput } from "./options.ts";
import type { ItemCheck } from "./template.ts";

/** What a definition or a survey asks, before any card is dealt. */
export interface Asking {
  /** The file, for the lines of its problems. */
  source: Source;
  written: Definition;
  stock: StockProfiles;
  /** The flags, with the file's own settings where they are silent. */
  input: PollInput;
  showing(): Showing;
  template(cards: Card[], checkItem?: ItemCheck): Source;
  /** The definition as a run of these cards holds it. */
  definition(dealt: Dealt): Definition;
}
