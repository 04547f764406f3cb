import fs from "node:fs";
import path from "node:path";
import { rename } from "../../disk/rename.ts";
import { systemCode } from "../../error.ts";
import type { BackendEnv } from "../contract.ts";

/** Something that is not in the cache yet. */
export interface Download {
  /** What it is and how large, for the consent question. */
  description: string;
  fetch(): Promise<void>;
}

const ABANDONED_MS = 60 * 60_000;

export function cacheFolder({ env, home }: Pick<BackendEnv, "env" | "home">, platform = process.platform): string {
  if (env.XDG_CACHE_HOME && path.isAbsolute(env.XDG_CACHE_HOME)) return path.join(env.XDG_CACHE_HOME, "moot");
  if (platform === "win32") return path.join(env.LOCALAPPDATA || path.join(home, "AppData", "Local"), "moot", "Cache");
  return path.join(home, platform === "darwin" ? "Library/Caches" : ".cache", "moot");
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === "EPERM";
  }
}

/** Removes what killed downloads left. A process in another container looks dead, so its work must look old too. */
function removeAbandoned(parent: string): void {
  for (const name of fs.readdirSync(parent)) {
    const pid = /^\.partial-(\d+)-/.exec(name)?.[1];
    const changed = fs.statSync(path.join(parent, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (pid && !isRunning(Number(pid)) && Date.now() - changed > ABANDONED_MS) {
      fs.rmSync(path.join(parent, name), { recursive: true, force: true });
    }
  }
}

/** Fills a folder under another name and then renames it, so a folder that exists is whole. If two race, the first wins. */
export async function fillFolder(folder: string, fill: (partial: string) => Promise<void>): Promise<void> {
  const parent = path.dirname(folder);
  fs.mkdirSync(parent, { recursive: true });
  removeAbandoned(parent);
  const partial = fs.mkdtempSync(path.join(parent, `.partial-${process.pid}-`));
  try {
    await fill(partial);
    try {
      rename(partial, folder);
    } catch (error) {
      if (!fs.existsSync(folder)) throw error;
    }
  } finally {
    fs.rmSync(partial, { recursive: true, force: true });
  }
}
