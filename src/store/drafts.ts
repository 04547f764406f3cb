import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { MootError } from "../error.ts";
import { listFolder, writeAtomic } from "./files.ts";
import { type Project, stateFolder } from "./project.ts";

// A draft is .moot/drafts/ID.json. The files that were added to it wait in the folder ID until it is saved.

const DRAFT_FILE = /^([0-9a-f]{10})\.json$/;

export const draftId = z.string().regex(/^[0-9a-f]{10}$/, "names no draft");

export const newDraftId = (): string => randomBytes(5).toString("hex");

const fileOf = (project: Project, id: string): string => path.join(stateFolder(project, "drafts"), `${id}.json`);

/** Relative to the project. */
export const uploadPath = (id: string, name = ""): string => path.posix.join(".moot/drafts", id, name);

export const draftIds = ({ dir }: Project): string[] =>
  listFolder(path.join(dir, uploadPath(""))).flatMap((name) => DRAFT_FILE.exec(name)?.[1] ?? []);

/** Nothing, if the file is not JSON. */
export function readDraftFile(project: Project, id: string): unknown {
  const file = fileOf(project, id);
  if (!fs.lstatSync(file, { throwIfNoEntry: false })?.isFile())
    throw new MootError("not-found", "This draft was discarded, or belongs to another project.");
  try {
    return JSON.parse(fs.readFileSync(file, "utf8"));
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

export const writeDraftFile = (project: Project, id: string, draft: object): void =>
  writeAtomic(fileOf(project, id), JSON.stringify(draft));

export function writeUpload(project: Project, id: string, name: string, bytes: Uint8Array): void {
  stateFolder(project, "drafts");
  const file = path.join(stateFolder(project, `drafts/${id}`), name);
  fs.writeFileSync(file, bytes, { flag: "wx" });
}

export function removeUploads(project: Project, id: string): void {
  fs.rmSync(path.join(stateFolder(project, "drafts"), id), { recursive: true, force: true });
}

export function removeDraft(project: Project, id: string): void {
  fs.rmSync(fileOf(project, id), { force: true });
  removeUploads(project, id);
}
