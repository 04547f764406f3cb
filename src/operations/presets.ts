import * as z from "zod";
import { findAgent, listCatalog, loadPreset, type Origin } from "../catalog/find.ts";
import type { CatalogEntry } from "../catalog/search-paths.ts";
import { viewRemarks, whereFrom } from "../catalog/view.ts";
import { together } from "../error.ts";
import { type Doc, table } from "../render/doc.ts";
import type { Context, Result } from "../runner/context.ts";
import { readData } from "../spec/document.ts";
import type { Preset } from "../spec/preset.ts";
import { operation } from "./operation.ts";

type Summary = Omit<Partial<Preset>, "name" | "$schema"> & { kind: string };

export interface PresetsResult extends Result {
  presets: (Origin & Partial<Summary>)[];
}

function summarize(context: Context, entry: CatalogEntry): Summary {
  const found = loadPreset(context, entry);
  if (found.kind === "study") {
    const { kind, title } = Object(readData(found.definition));
    return { kind: String(kind), description: title && String(title) };
  }
  const { description, agents, resolve, goal, decision } = found.preset;
  together(...agents.map((name) => () => findAgent(context, name)));
  return { kind: "council", description, agents, resolve, goal, decision };
}

function view({ presets }: PresetsResult): Doc {
  const rows = presets.map((entry) => [
    entry.name,
    entry.kind ?? "(broken)",
    whereFrom(entry),
    entry.description ?? "",
  ]);
  const councils = presets.flatMap(({ name, agents, decision = "" }) =>
    agents ? [[name, decision, agents.join(", ")]] : [],
  );
  const tables = [table(["Preset", "Kind", "From", "About"], rows), table(["Council", "Decision", "Agents"], councils)];
  return [...tables, ...viewRemarks(presets)];
}

export const presets = operation({
  summary: "list ready-made panels, juries and councils, and where each comes from",
  example: "presets",
  section: "prepare",
  tool: "moot_look",
  isRepeatable: true,
  input: z.strictObject({}),
  async run(_input, context): Promise<PresetsResult> {
    const all = listCatalog(context, "presets", (entry) => summarize(context, entry));
    return { status: "ok", presets: all, next: 'moot run 2 "YOUR QUESTION" --preset product-triad' };
  },
  view,
});
