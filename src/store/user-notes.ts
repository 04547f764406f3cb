import fs from "node:fs";
import path from "node:path";
import { digest } from "../text/digest.ts";
import { loadFile, prettyJson, writeAtomic } from "./files.ts";
import type { Project } from "./project.ts";

const notePath = ({ home }: Project, folder: string): string =>
  path.join(home, ".moot", "notes", `${path.basename(folder)}-${digest(folder).slice(0, 8)}.json`);

/**
 * What the user said about one run folder: an address, a command, a consent.
 * It lies in the home folder, where a cloned repository cannot have put it.
 */
export function loadUserNote<T>(project: Project, folder: string): T | undefined {
  const file = notePath(project, folder);
  return fs.existsSync(file) ? JSON.parse(loadFile(file).text) : undefined;
}

export function saveUserNote(project: Project, folder: string, note: object): void {
  const file = notePath(project, folder);
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  writeAtomic(file, prettyJson(note));
}
