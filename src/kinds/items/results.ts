import type { Results } from "../kind.ts";
import type { ItemsDefinition } from "./definition.ts";
import { type ItemTally, summarizeItems } from "./summarize.ts";
import { itemsTable } from "./table.ts";
import { itemsReport, layoutItems } from "./view.ts";

export const itemResults: Results<ItemsDefinition, { tally: ItemTally }> = {
  summarize: (study, state) => ({ tally: summarizeItems(study, state) }),
  view: ({ tally }, medium) => layoutItems(tally, medium),
  report: ({ tally }) => itemsReport(tally),
  table: ({ tally }, study, state) => itemsTable(tally, study, state),
};
