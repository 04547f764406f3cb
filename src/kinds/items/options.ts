import { fileOption, grouped, option, someText, toggle } from "../../spec/option.ts";
import type { Rows } from "../../spec/source.ts";

export const itemOptions = () =>
  grouped("A jury over many items:", {
    items: fileOption<Rows | string[]>("put each row to the jury: CSV, TSV, XLSX, JSON or JSON Lines"),
    gold: option(someText, "<column>", "the column with the right verdict of some items; no juror sees it"),
    all: toggle("ask every juror, even once an item's majority is settled"),
  });

export type ItemOptions = ReturnType<typeof itemOptions>;
