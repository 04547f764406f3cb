import type { Kind } from "../kind.ts";
import type { ItemsDefinition } from "./definition.ts";
import { type ItemOptions, itemOptions } from "./options.ts";
import { itemsProcedure } from "./procedure.ts";
import type { ItemTally } from "./summarize.ts";

export const itemJury: Kind<ItemsDefinition, { tally: ItemTally }, ItemOptions> = {
  label: "Jury over many items",
  about: "a few jurors give each of many items a verdict",
  unit: "juror",
  usage: "many items        --definition JURY --items FILE",
  resultName: "tally",
  options: itemOptions,
  async define(input, context) {
    const isAsked = input.items || input.gold || input.all;
    return isAsked ? (await import("./define.ts")).defineItems(input, context) : undefined;
  },
  procedure: itemsProcedure,
  results: async () => (await import("./results.ts")).itemResults,
};
