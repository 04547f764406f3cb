import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { MootError } from "../error.ts";
import { parseSource } from "../spec/document.ts";
import { type Plan, planSchema } from "../spec/nexus-plan.ts";
import { invalidInput } from "../spec/source.ts";
import { listFolder, loadFile, prettyJson, writeAtomic } from "../store/files.ts";
import { type JournalRead, openJournal, readJournal } from "../store/journal.ts";
import { lock, lockHolder } from "../store/lock.ts";
import { type Project, stateFolder } from "../store/project.ts";
import { quoted, some, suggestion } from "../text/words.ts";
import type { NexusEvent } from "./events.ts";
import { applyNexusEvent, emptyNexusState, type NexusState } from "./state.ts";

/** Format 2 adds the checks of the combined work, which a reader of format 1 would pass over. */
const FORMAT = 2;
export const MANIFEST = "nexus.json";
const JOURNAL = "journal.jsonl";
/** Another command may be running a task's checks. */
const CHECKS_WAIT_MS = 900_000;

const manifestSchema = z.object({
  format: z.literal([1, FORMAT], { error: "is from a later release: upgrade Moot to open this run" }),
  plan: planSchema,
  scripts: z.record(z.string(), z.string()),
  base: z
    .string()
    .regex(/^[0-9a-f]{40,64}$/)
    .nullish(),
});

export interface Nexus {
  id: string;
  plan: Plan;
  state: NexusState;
  /** The project folder. */
  dir: string;
  folder: string;
  /** The content of each check script when the run was created. */
  scripts: Record<string, string>;
  /** The commit at which the run began. Null if there was none, and absent from a run of an earlier release. */
  base?: string | null;
  journal: JournalRead;
}

/** A run whose lock is held. */
export interface OpenNexus extends Nexus {
  append(entry: NexusEvent): void;
}

const folderOf = ({ dir }: Project, ...parts: string[]): string => path.join(dir, ".moot", "nexus", ...parts);

export const hasNexus = (project: Project, id: string): boolean => fs.existsSync(folderOf(project, id, MANIFEST));

export const nexusCreatedAt = (project: Project, id: string): number =>
  fs.statSync(folderOf(project, id, MANIFEST)).mtimeMs;

/** Oldest first. */
export function nexusIds(project: Project): string[] {
  return listFolder(folderOf(project))
    .filter((id) => !id.startsWith(".") && hasNexus(project, id))
    .sort((a, b) => nexusCreatedAt(project, a) - nexusCreatedAt(project, b));
}

/** The run that an id, a unique prefix or `latest` names. */
export function findNexus(project: Project, typed: string): string {
  const ids = nexusIds(project);
  if (ids.includes(typed)) return typed;
  const [id, ...others] = typed === "latest" ? ids.slice(-1) : ids.filter((name) => name.startsWith(typed));
  if (id && others.length === 0) return id;
  if (id) throw invalidInput(`${quoted(typed)} fits ${some([id, ...others])}. Type more of the id.`);
  const hint = suggestion(typed, ids) || (ids.length > 0 ? ` There are: ${some(ids.toReversed(), 5)}.` : "");
  const advice = 'To make one: moot nexus create --plan FILE. For a fan-out, "moot plan RUN" writes that file.';
  throw new MootError("not-found", `No Nexus run is ${quoted(typed)}.${hint} ${advice}`);
}

/** The manifest is written atomically, since it is what makes the folder a run. */
export function saveNexus(project: Project, id: string, frozen: Pick<Nexus, "plan" | "scripts" | "base">): void {
  const folder = path.join(stateFolder(project, "nexus"), id);
  refuseLinks(folder);
  writeAtomic(path.join(folder, MANIFEST), prettyJson({ format: FORMAT, ...frozen }), { durable: true });
}

/** A cloned repository can ship a run folder, with links that aim Moot's writes anywhere. */
function refuseLinks(folder: string): void {
  const link = ["", ...listFolder(folder)]
    .map((name) => path.join(folder, name))
    .find((file) => fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink());
  if (link) throw new MootError("refused", `${link} is a link. Moot writes only inside the project: remove it.`);
}

export function loadNexus(project: Project, id: string): Nexus {
  const folder = folderOf(project, id);
  const source = loadFile(path.join(folder, MANIFEST), `.moot/nexus/${id}/${MANIFEST}`, Number.POSITIVE_INFINITY);
  const { plan, scripts, base } = parseSource(source, manifestSchema);
  const state = emptyNexusState(plan);
  const journal = readJournal<NexusEvent>(path.join(folder, JOURNAL), (entry) => applyNexusEvent(state, entry));
  return { id, dir: project.dir, folder, plan, scripts, base, state, journal };
}

/** Whether a live process is working through the tasks unattended. */
export const isDriven = ({ folder, state }: Nexus): boolean =>
  lockHolder(folder) !== undefined &&
  [...state.tasks.values()].some(({ phase, unattended }) => unattended && phase === "started");

/** Works on a run under its lock. */
export async function withNexus<T>(project: Project, id: string, work: (nexus: OpenNexus) => Promise<T>): Promise<T> {
  const folder = path.join(stateFolder(project, "nexus"), id);
  refuseLinks(folder);
  const shouldWait = lockHolder(folder) !== undefined && !isDriven(loadNexus(project, id));
  const release = await lock(folder, shouldWait ? CHECKS_WAIT_MS : undefined);
  try {
    const nexus = loadNexus(project, id);
    const writer = openJournal(path.join(folder, JOURNAL), nexus.journal);
    const append = (entry: NexusEvent): void => {
      const dated = { ...entry, at: new Date().toISOString() };
      writer.append(dated);
      applyNexusEvent(nexus.state, dated);
    };
    return await work({ ...nexus, append }).finally(() => writer.close());
  } finally {
    release();
  }
}
