import path from "node:path";
import * as z from "zod";
import { MootError, unlessRefused } from "../error.ts";
import { kindOf } from "../kinds/index.ts";
import { type Doc, paragraph, table } from "../render/doc.ts";
import type { Context, Result } from "../runner/context.ts";
import { flag, option, size } from "../spec/option.ts";
import { loadManifest, loadStudy } from "../store/frozen.ts";
import type { Project } from "../store/project.ts";
import { createdAt, runFolder, runIds } from "../store/runs.ts";
import { clip, quoted } from "../text/words.ts";
import { type InspectResult, inspect } from "./inspect.ts";
import { operation } from "./operation.ts";

export interface ListedRun extends Partial<Pick<InspectResult, "kind" | "title" | "valid" | "calls">> {
  run: string;
  createdAt: string;
  /** Its kind, in words. */
  label?: string;
  /** As `inspect` gives it, or why the run does not open: `needs-approval`, `damaged`. */
  state: string;
}

export interface ListResult extends Result {
  status: "listed";
  total: number;
  search?: string;
  runs: ListedRun[];
}

type Stamp = Pick<ListedRun, "run" | "createdAt">;

export function newestFirst(project: Project, ids: string[]): Stamp[] {
  const stamps = ids.map((run) => ({ run, createdAt: createdAt(project, run) }));
  return stamps.sort((a, b) => (a.createdAt < b.createdAt ? 1 : -1));
}

async function summarize(context: Context, stamp: Stamp): Promise<ListedRun> {
  try {
    const { state, kind, title, valid, calls, jobs } = await inspect({ run: stamp.run }, context);
    // A run may end without all the calls that it was allowed, and may gain jobs.
    const isOver = state === "complete" || state === "tallied";
    const planned = isOver ? jobs : Math.max(calls, jobs);
    return { ...stamp, state, kind, label: kindOf({ kind }).label, title, valid, calls: planned };
  } catch (error) {
    if (error instanceof MootError) return { ...stamp, state: error.code };
    throw error;
  }
}

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return Object.values(Object(value)).flatMap(textsIn);
}

/** A run that does not open is found by its id alone. */
function mentionsAll(folder: string, words: string[]): boolean {
  const texts = [path.basename(folder)];
  const study = unlessRefused(() => loadStudy(folder, loadManifest(folder)));
  if (study) texts.push(...textsIn(study.definition), study.template, ...Object.values(study.contexts));
  const lowered = texts.map((text) => text.toLowerCase());
  return words.every((word) => lowered.some((text) => text.includes(word)));
}

function view({ runs, total, search }: ListResult): Doc | string {
  if (total === 0) return search ? `No run mentions ${quoted(search)}.` : "This project has no runs yet.";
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
    search: option(
      z.string().max(200),
      "<words>",
      "only runs with all these words in their id, kind, title, questions or material",
    ),
  }),
  async run({ limit, offset, search = "" }, context): Promise<ListResult> {
    const words = search.toLowerCase().match(/\S+/g) ?? [];
    const found = runIds(context).filter((run) => words.length === 0 || mentionsAll(runFolder(context, run), words));
    const stamps = newestFirst(context, found);
    const runs: ListedRun[] = [];
    for (const stamp of stamps.slice(offset, offset + limit)) runs.push(await summarize(context, stamp));
    const next = runs[0] ? `moot inspect ${runs[0].run}` : "moot new";
    return { status: "listed", total: stamps.length, search: search || undefined, runs, next };
  },
  view,
});
