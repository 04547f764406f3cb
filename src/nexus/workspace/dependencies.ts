import fs from "node:fs";
import path from "node:path";
import { setImmediate } from "node:timers/promises";
import { systemCode } from "../../error.ts";
import type { Env } from "../../process/find.ts";
import { looksLikeCredentials } from "../../spec/secrets.ts";
import { stampOf } from "./fingerprint.ts";
import { hasRealParents, lstat, parentsOf } from "./listing.ts";

const INSTALLED = /(^|\/)(node_modules|bower_components|\.?venv|vendor|Pods|\.yarn|\.pnp\.[\w.]+)(\/|$)/;
/** The files in which installers write the project's full path: launchers, and Python's editable installs. */
const HOLDS_PATHS = /[\\/]((\.?bin|Scripts)[\\/][^\\/]+|pyvenv\.cfg|__editable__[^\\/]*\.py)$|\.(pth|egg-link)$/;
const LAUNCHER_MAX_BYTES = 1 << 20;

/** Of the paths that git ignores in a repository, those that a package manager installed. */
export function installedAmong(root: string, ignored: readonly string[]): string[] {
  const isInstalled = (name: string): boolean => INSTALLED.test(name) || !!lstat(path.join(root, name, "pyvenv.cfg"));
  const found = new Set(ignored.filter((name) => isInstalled(name) && !looksLikeCredentials(name)));
  return [...found].filter((name) => !parentsOf(name).some((parent) => found.has(parent)));
}

const isWithin = (file: string, folder: string): boolean =>
  path.join(file, path.sep).startsWith(path.join(folder, path.sep));

const remove = (file: string): void => fs.rmSync(file, { recursive: true, force: true });

/** Where a link leads in the end, whether or not anything is there. */
function targetOf(link: string): string {
  if (fs.existsSync(link)) return fs.realpathSync.native(link);
  return path.resolve(path.dirname(link), fs.readlinkSync(link));
}

/** A worktree's own copy of the installed dependencies. Nothing in it leads back to the user's. */
export class DependencyCopy {
  /** What is copied, as paths from the repository's root. */
  names: readonly string[] = [];
  readonly #project: string;
  readonly #worktree: string;
  /** By folder that is copied, where its copy is. Folders that are linked from outside the project are added. */
  readonly #places: Map<string, string>;
  /** By file of the copy, its stamp when it was made. */
  readonly #stamps = new Map<string, string>();

  constructor(project: string, worktree: string) {
    this.#project = path.resolve(project);
    this.#worktree = worktree;
    this.#places = new Map([[this.#project, worktree]]);
  }

  /** Makes the copy. Later calls copy only what was changed or deleted in it, and remove what was added. */
  async restore(): Promise<void> {
    for (const name of this.names) {
      if (!hasRealParents(this.#worktree, name)) continue;
      await this.#mirror(path.join(this.#project, name), path.join(this.#worktree, name));
    }
  }

  /** Points variables such as PATH at the copy, as an activated virtual environment needs. */
  redirect(env: Env): Env {
    const originals = this.names.map((name) => path.join(this.#project, name));
    const moved = (entry: string): string => {
      const isCopied = originals.some((folder) => isWithin(entry, folder));
      return isCopied ? path.join(this.#worktree, path.relative(this.#project, entry)) : entry;
    };
    const redirected = (value?: string) => value?.split(path.delimiter).map(moved).join(path.delimiter);
    return Object.fromEntries(Object.entries(env).map(([name, value]) => [name, redirected(value)]));
  }

  async #mirror(from: string, to: string): Promise<void> {
    const present = lstat(to);
    if (present && this.#stamps.get(to) === stampOf(present)) return;
    try {
      const source = fs.lstatSync(from);
      const folder = source.isDirectory() ? from : this.#linkedFolder(from, source, to);
      if (folder) return await this.#mirrorFolder(folder, to, present);
      if (present) remove(to);
      if (source.isSymbolicLink()) this.#copyLink(from, to);
      else if (source.isFile()) this.#copyFile(from, to, source);
      this.#stamps.set(to, stampOf(fs.lstatSync(to)));
    } catch (error) {
      // Caches come and go in these folders, and some belong to another user.
      if (!["ENOENT", "EACCES"].includes(systemCode(error) ?? "")) throw error;
    }
  }

  async #mirrorFolder(from: string, to: string, present?: fs.Stats): Promise<void> {
    const names = new Set(fs.readdirSync(from));
    if (present?.isDirectory()) {
      if ((present.mode & 0o700) !== 0o700) fs.chmodSync(to, 0o755);
      for (const name of fs.readdirSync(to)) if (!names.has(name)) remove(path.join(to, name));
    } else {
      if (present) remove(to);
      fs.mkdirSync(to);
    }
    // Synchronous calls are several times faster here, so the other tasks get their turn between folders.
    await setImmediate();
    for (const name of names) await this.#mirror(path.join(from, name), path.join(to, name));
  }

  #placeOf(file: string): string | undefined {
    const place = [...this.#places].findLast(([folder]) => isWithin(file, folder));
    return place && path.join(place[1], path.relative(place[0], file));
  }

  /** The folder outside the project that a link leads to, as after `npm link`. It is copied in the link's place. */
  #linkedFolder(link: string, source: fs.Stats, to: string): string | undefined {
    if (!source.isSymbolicLink()) return undefined;
    const target = targetOf(link);
    const holdsOurs = isWithin(this.#project, target) || isWithin(this.#worktree, target);
    if (holdsOurs || !lstat(target)?.isDirectory()) return undefined;
    if (!this.#placeOf(target)) this.#places.set(target, to);
    return this.#placeOf(target) === to ? target : undefined;
  }

  /** A link into the project, as to a workspace, leads into the worktree. One to a program, such as Python, stays. */
  #copyLink(from: string, to: string): void {
    const target = targetOf(from);
    const place = this.#placeOf(target);
    if (place) fs.symlinkSync(path.relative(path.dirname(to), place) || ".", to);
    else if (lstat(target)?.isFile()) fs.symlinkSync(target, to);
  }

  #copyFile(from: string, to: string, source: fs.Stats): void {
    const mayHoldPaths = HOLDS_PATHS.test(from) && source.size < LAUNCHER_MAX_BYTES;
    const text = mayHoldPaths ? fs.readFileSync(from, "utf8") : "";
    const isText = !/[\0\ufffd]/.test(text);
    if (isText && text.includes(this.#project)) fs.writeFileSync(to, this.#relocate(text), { mode: source.mode });
    else fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
    // Python's bytecode and many caches are valid only for the time of their source.
    fs.utimesSync(to, source.atimeMs / 1000, source.mtimeMs / 1000);
  }

  #relocate(text: string): string {
    const [first, ...rest] = text.split(this.#project);
    const isLongerName = (after: string): boolean => /^[\w.-]/.test(after);
    return first + rest.map((after) => (isLongerName(after) ? this.#project : this.#worktree) + after).join("");
  }
}
