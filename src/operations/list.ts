import * as z from "zod";
import { MootError } from "../error.ts";
import type { Context, Result } from "../runner/context.ts";
import { size } from "../spec/config.ts";
import { parseInput } from "../spec/problems.ts";
import { createdAt, runIds } from "../store/runs.ts";
import { type InspectResult, inspect } from "./inspect.ts";

export const listInput = z.strictObject({
  limit: size.default(20).describe("How many runs, newest first."),
  offset: z.int().min(0).default(0).describe("How many to pass over."),
});

export interface ListedRun extends Partial<Pick<InspectResult, "kind" | "title" | "valid" | "calls">> {
  run: string;
  createdAt: string;
  /** As `inspect` gives it, or why the run does not open: `needs-approval`, `damaged`. */
  state: string;
}

export interface ListResult extends Result {
  status: "listed";
  total: number;
  runs: ListedRun[];
}

async function summarize(context: Context, stamp: { run: string; createdAt: string }): Promise<ListedRun> {
  try {
    const { state, kind, title, valid, calls } = await inspect({ run: stamp.run }, context);
    return { ...stamp, state, kind, title, valid, calls };
  } catch (error) {
    if (error instanceof MootError) return { ...stamp, state: error.code };
    throw error;
  }
}

/** The project's runs, newest first. */
export async function list(input: z.input<typeof listInput>, context: Context): Promise<ListResult> {
  const { limit, offset } = parseInput(listInput, input);
  const stamps = runIds(context).map((run) => ({ run, createdAt: createdAt(context, run) }));
  stamps.sort((a, b) => (a.createdAt < b.createdAt ? 1 : -1));
  const runs: ListedRun[] = [];
  for (const stamp of stamps.slice(offset, offset + limit)) runs.push(await summarize(context, stamp));
  return { status: "listed", total: stamps.length, runs, next: runs[0] ? `moot inspect ${runs[0].run}` : "moot new" };
}
