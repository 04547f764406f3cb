import fs from "node:fs";
import path from "node:path";
import { type GitCall, gitBytes, gitLine, gitSucceeds, tryGit } from "../../process/git.ts";
import type { FileChange } from "../events.ts";
import { asGitSees, isLink } from "../workspace/fingerprint.ts";
import { parentsOf } from "../workspace/listing.ts";

interface Entry {
  mode: string;
  id: string;
}

/** Gives the file that holds one side of a change. */
type VersionFile = (side: string) => string;

const SUBMODULE = "160000";
const modeOf = (side: string | null): string | undefined => asGitSees(side)?.split(" ")[0];

/** The files of a branch in the making. They are in a temporary index, so the user's is not used. */
export class BranchTree {
  readonly #call: GitCall;
  readonly #scratch: string;
  readonly #entries = new Map<string, Entry>();

  constructor(call: GitCall, scratch: string) {
    this.#call = { ...call, env: { ...call.env, GIT_INDEX_FILE: path.join(scratch, "index") } };
    this.#scratch = scratch;
  }

  #git(args: string[], stdin?: string): Promise<string> {
    return gitLine(["-c", "core.splitIndex=false", ...args], { ...this.#call, stdin });
  }

  /** Starts from a commit, or from nothing. Gives the id of that tree. */
  async start(base: string | null): Promise<string> {
    await this.#git(["read-tree", base ?? "--empty"]);
    const listing = await this.#git(["ls-files", "--stage", "-z"]);
    for (const [, mode = "", id = "", name = ""] of listing.matchAll(/(\d+) (\w+) 0\t([^\0]+)\0/g))
      this.#entries.set(name, { mode, id });
    return this.#git(["write-tree"]);
  }

  isInSubmodule = (name: string): boolean =>
    parentsOf(name).some((part) => this.#entries.get(part)?.mode === SUBMODULE);

  /** Those of these files that git ignores and does not track. */
  async ignored(names: readonly string[]): Promise<Set<string>> {
    const untracked = names.filter((name) => !this.#entries.has(name));
    const stdin = untracked.map((name) => `./${name}\0`).join("");
    const { stdout } = await tryGit(["check-ignore", "--no-index", "-z", "--stdin"], { ...this.#call, stdin });
    return new Set(stdout.split("\0").flatMap((name) => name.slice(2) || []));
  }

  /** Makes all of these changes and gives the new tree. If any rests on the user's own edits, it makes none. */
  async apply(changes: readonly FileChange[], fileOf: VersionFile): Promise<{ tree: string } | { clashes: string[] }> {
    const updates = new Map<string, Entry | null>();
    const clashes: string[] = [];
    for (const change of changes) {
      const current = updates.has(change.path) ? updates.get(change.path) : this.#entries.get(change.path);
      const entry = await this.#entryAfter(change, current ?? undefined, fileOf);
      if (entry === undefined) clashes.push(change.path);
      else updates.set(change.path, entry);
    }
    if (clashes.length > 0) return { clashes };
    const removals: string[] = [];
    const additions: string[] = [];
    for (const [name, entry] of updates) {
      const old = this.#entries.get(name);
      if (entry) additions.push(`${entry.mode} ${entry.id}\t${name}\0`);
      else if (old) removals.push(`0 ${old.id}\t${name}\0`);
    }
    await this.#git(["update-index", "-z", "--index-info"], [...removals, ...additions].join(""));
    return { tree: await this.#git(["write-tree"]) };
  }

  /** Null for a deleted file. Undefined if the change cannot be separated from what the user had not committed. */
  async #entryAfter(
    change: FileChange,
    current: Entry | undefined,
    fileOf: VersionFile,
  ): Promise<Entry | null | undefined> {
    const { path: name, before, after } = change;
    if (after === null) return null;
    const keepsMode = current && modeOf(before) === modeOf(after);
    const mode = keepsMode ? current.mode : (modeOf(after) as string);
    const store = (side: string, converts = !isLink(side)) => this.#store(fileOf(side), converts ? name : undefined);
    const left = await store(after);
    if (before === null || left === current?.id) return { mode, id: left };
    if (!current) return undefined;
    const found = await store(before);
    if (found === current.id) return { mode, id: left };
    // Git does not convert the line endings of a file that was committed with CRLF.
    if ((await store(before, false)) === current.id) return { mode, id: await store(after, false) };
    const id = found === left ? current.id : await this.#merge([current.id, found, left]);
    return id ? { mode, id } : undefined;
  }

  /** With a name, the content is converted as `git add` would. */
  #store(file: string, name?: string): Promise<string> {
    return this.#git(["hash-object", "-w", name ? `--path=${name}` : "--no-filters", "--", file]);
  }

  /** Makes in the first version the change from the second to the third. Nothing if they conflict. */
  async #merge(ids: string[]): Promise<string | undefined> {
    const files: string[] = [];
    for (const id of ids) {
      const file = path.join(this.#scratch, `side-${files.length}`);
      fs.writeFileSync(file, await gitBytes(["cat-file", "blob", id], this.#call));
      files.push(file);
    }
    const isClean = await gitSucceeds(["merge-file", "--quiet", ...files], this.#call);
    return isClean ? this.#store(files[0] as string) : undefined;
  }
}
