import * as z from "zod";
import { findAgent, listCatalog, loadPreset, type Origin } from "../catalog/find.ts";
import type { CatalogEntry } from "../catalog/search-paths.ts";
import { together } from "../error.ts";
import type { Context, Result } from "../runner/context.ts";
import { readData } from "../spec/document.ts";
import type { Preset } from "../spec/preset.ts";
import { parseInput } from "../spec/problems.ts";

export const presetsInput = z.strictObject({});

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

/** Lists the presets, each with where it came from and what it overrides. A broken one has a `problem`. */
export async function presets(input: z.input<typeof presetsInput>, context: Context): Promise<PresetsResult> {
  parseInput(presetsInput, input);
  const all = listCatalog(context, "presets", (entry) => summarize(context, entry));
  return { status: "ok", presets: all, next: 'moot run 2 "YOUR QUESTION" --preset product-triad' };
}
