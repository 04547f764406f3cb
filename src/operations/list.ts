import * as z from "zod";
import { MootError } from "../error.ts";
import { type Doc, paragraph, table } from "../render/doc.ts";
import type { Context, Result } from "../runner/context.ts";
import { flag, size } from "../spec/option.ts";
import { createdAt, runIds } from "../store/runs.ts";
import { clip } from "../text/words.ts";
import { type InspectResult, inspect } from "./inspect.ts";
import { operation } from "./operation.ts";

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
    const { state, kind, title, valid, calls, jobs } = await inspect({ run: stamp.run }, context);
    // A run may end without all the calls that it was allowed, and may gain jobs.
    const isOver = state === "complete" || state === "tallied";
    return { ...stamp, state, kind, title, valid, calls: isOver ? jobs : Math.max(calls, jobs) };
  } catch (error) {
    if (error instanceof MootError) return { ...stamp, state: error.code };
    throw error;
  }
}

function view({ runs, total }: ListResult): Doc | string {
  if (total === 0) return "This project has no runs yet.";
  const answers = ({ valid, calls }: ListedRun): string => (calls ? `${valid}/${calls}` : "");
  const rows = runs.map((run) => [run.run, run.kind ?? "", run.state, answers(run), clip(run.title ?? "", 50)]);
  const more = total > runs.length ? [paragraph(`${total - runs.length} older; --limit shows more.`)] : [];
  return [table(["run", "kind", "state", "answers", "title"], rows), ...more];
}

export const list = operation({
  summary: "list the project's runs, newest first",
  example: "list --limit 5",
  section: "read",
  tool: "moot_look",
  isRepeatable: true,
  input: z.strictObject({
    limit: flag(size.default(20), "<count>", "how many (default: 20)"),
    offset: flag(z.int().min(0).default(0), "<count>", "how many of the newest to pass over"),
  }),
  async run({ limit, offset }, context): Promise<ListResult> {
    const stamps = runIds(context).map((run) => ({ run, createdAt: createdAt(context, run) }));
    stamps.sort((a, b) => (a.createdAt < b.createdAt ? 1 : -1));
    const runs: ListedRun[] = [];
    for (const stamp of stamps.slice(offset, offset + limit)) runs.push(await summarize(context, stamp));
    return { status: "listed", total: stamps.length, runs, next: runs[0] ? `moot inspect ${runs[0].run}` : "moot new" };
  },
  view,
});
