import { randomInt } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { MootError } from "../error.ts";
import { argument, someText } from "../spec/option.ts";
import { invalidInput } from "../spec/source.ts";
import { quoted, some, suggestion } from "../text/words.ts";
import { listFolder } from "./files.ts";
import { loadManifest } from "./frozen.ts";
import { type Project, partsInProject } from "./project.ts";

const RUN_ID = /^[^.].*-(\d{8})-[a-z0-9]{4}$/;

export const runName = argument(someText, "a run's id, a unique prefix of one, or latest");

export const runFolder = ({ dir }: Project, id: string): string => path.join(dir, ".moot", "runs", id);

export const runIds = (project: Project): string[] =>
  listFolder(runFolder(project, "")).filter((id) => RUN_ID.test(id));

export function newRunId(project: Project, slug: string, createdAt: string): string {
  const day = createdAt.slice(0, 10).replaceAll("-", "");
  const random = randomInt(36 ** 4).toString(36);
  const id = `${slug}-${day}-${random.padStart(4, "0")}`;
  return fs.existsSync(runFolder(project, id)) ? newRunId(project, slug, createdAt) : id;
}

/** When a run was made. A damaged manifest still has a place in the order, so `latest` reports it and never skips it. */
export function createdAt(project: Project, id: string): string {
  try {
    return loadManifest(runFolder(project, id)).createdAt;
  } catch {
    return fs.statSync(runFolder(project, id)).ctime.toISOString();
  }
}

function latest(project: Project, ids: string[]): string | undefined {
  const dayOf = (id: string): string => RUN_ID.exec(id)?.[1] ?? "";
  const lastDay = ids.map(dayOf).sort().at(-1);
  const stamped = ids.filter((id) => dayOf(id) === lastDay).map((id) => `${createdAt(project, id)} ${id}`);
  return stamped.sort().at(-1)?.replace(/^\S+ /, "");
}

/** A whole id needs no look at the other runs. */
function candidates(project: Project, typed: string): string[] {
  const isWhole = RUN_ID.test(typed) && path.basename(typed) === typed && fs.existsSync(runFolder(project, typed));
  return isWhole ? [typed] : runIds(project);
}

/** The folder of a run, from its id, a unique prefix of it, or `latest`. */
export function findRun(project: Project, typed: string, ids = candidates(project, typed)): string {
  const wanted = typed === "latest" ? latest(project, ids) : typed;
  const [id, ...others] = ids.filter((candidate) => wanted && candidate.startsWith(wanted));
  if (id && others.length)
    throw invalidInput(`${quoted(typed)} begins several runs: ${some([id, ...others], 5)}. Type more of the id.`);
  if (!id) {
    const advice = ids.length
      ? `${suggestion(typed, ids)} "moot list" shows the runs.`
      : ' It has none yet: start one with "moot run" or "moot init".';
    throw new MootError("not-found", `No run ${quoted(typed)} in ${project.dir}.${advice}`);
  }
  const folder = runFolder(project, id);
  for (const inner of ["", "answers", "briefs", "sent"]) {
    const parts = partsInProject(project, path.join(folder, inner)) ?? [];
    if (path.join(project.dir, ...parts) === path.join(folder, inner)) continue;
    throw new MootError("refused", `${path.join(folder, inner)} leads through a link. Make it a real folder.`);
  }
  return folder;
}
