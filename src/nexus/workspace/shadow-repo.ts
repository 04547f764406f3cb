import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { type Env, withoutVariables } from "../../process/find.ts";
import { gitLine } from "../../process/git.ts";
import { sha256 } from "../../text/digest.ts";
import type { FileChange } from "../events.ts";
import { type Listing, listFiles, lstat, withoutGitState } from "./listing.ts";
import type { Repository } from "./repository.ts";

/** A folder and the private index that tracks it. */
export interface Checkout {
  root: string;
  index: string;
  /** The files in the index. */
  known: ReadonlySet<string>;
}

export interface Capture extends Listing {
  tree: string;
}

/** The user's files at one moment. */
export interface Snapshot extends Capture {
  commit: string;
}

/** Bytes go in and come out as they are, whatever .gitattributes says. */
const VERBATIM = "* -text -filter -ident -working-tree-encoding\n";
const SETTINGS = "[core]\n\tlooseCompression = 0\n[gc]\n\tauto = 0\n[user]\n\tname = Moot\n\temail = moot@localhost\n";
const NO_USER_CONFIG = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };

const sideOf = (mode = "", id = ""): string | null => (mode.endsWith("000000") ? null : `${mode.slice(-6)} ${id}`);

/**
 * A temporary repository that holds snapshots of the user's files. The worktrees belong to it,
 * so nothing that Moot or an agent does with git reaches the user's index, HEAD, stash or hooks.
 */
export class ShadowRepo {
  readonly folder: string;
  readonly repository: Repository;
  readonly #env: Env;
  readonly #plainEnv: Env;
  readonly #wanted: readonly string[];
  readonly #user: Checkout;
  #running: Promise<unknown> = Promise.resolve();
  #queued?: Promise<Snapshot>;

  constructor(folder: string, repository: Repository, wanted: readonly string[], env: Env) {
    this.folder = folder;
    this.repository = repository;
    this.#env = withoutGitState(env);
    this.#plainEnv = { ...withoutVariables(this.#env, /^GIT_CONFIG/), ...NO_USER_CONFIG };
    this.#wanted = wanted.map((name) => repository.prefix + name);
    this.#user = { root: repository.root, index: path.join(this.folder, "index"), known: new Set() };
  }

  /** Makes the repository, and the `.git` folder that each worktree gets a copy of. */
  async init(): Promise<void> {
    const [store, template] = [path.join(this.folder, "git"), path.join(this.folder, "template", ".git")];
    await gitLine(["init", "-q", "--template=", "template"], { cwd: this.folder, env: this.#plainEnv });
    fs.mkdirSync(path.join(template, "info"));
    fs.writeFileSync(path.join(template, "info", "attributes"), VERBATIM);
    fs.appendFileSync(path.join(template, "config"), SETTINGS);
    const { excludeFile } = this.repository;
    if (lstat(excludeFile)) fs.writeFileSync(path.join(template, "info", "exclude"), fs.readFileSync(excludeFile));
    fs.cpSync(template, store, { recursive: true });
    fs.writeFileSync(path.join(template, "objects", "info", "alternates"), `${path.join(store, "objects")}\n`);
  }

  git(args: readonly string[], { root, index }: Checkout = this.#user, stdin?: string): Promise<string> {
    const places = { GIT_DIR: path.join(this.folder, "git"), GIT_WORK_TREE: root, GIT_INDEX_FILE: index };
    return gitLine(args, { cwd: root, env: { ...this.#plainEnv, ...places }, stdin });
  }

  /** Records the files that a checkout already tracks, as they are now. */
  async refresh(checkout: Checkout, added: readonly string[] = []): Promise<string> {
    if (checkout.known.size > 0) await this.git(["add", "--update"], checkout);
    const args = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
    if (added.length > 0) await this.git(args, checkout, `${added.join("\0")}\0`);
    return this.git(["write-tree"], checkout);
  }

  /** Records all of a checkout's files, new ones included. */
  async capture(checkout: Checkout): Promise<Capture> {
    const listing = await listFiles(checkout.root, this.#wanted, this.#env);
    const added = listing.files.filter((name) => !checkout.known.has(name));
    const tree = await this.refresh(checkout, added);
    checkout.known = new Set(listing.files);
    return { ...listing, tree };
  }

  /** Reads or changes the user's files one at a time, so that no snapshot holds half of a task's work. */
  exclusively<T>(act: () => Promise<T>): Promise<T> {
    const done = this.#running.then(act);
    this.#running = done.catch(() => {});
    return done;
  }

  /** The user's files, no older than this call. Callers that wait together share one. */
  snapshot(): Promise<Snapshot> {
    this.#queued ??= this.exclusively(async () => {
      this.#queued = undefined;
      const capture = await this.capture(this.#user);
      const commit = await this.git(["commit-tree", "-m", "The project before the task", capture.tree]);
      return { ...capture, commit };
    });
    return this.#queued;
  }

  /** What differs between two trees. Paths are from the project folder, so they may start with "../". */
  async changes(from: string, to: string): Promise<FileChange[]> {
    const raw = from === to ? "" : await this.git(["diff-tree", "-r", "-z", "--no-renames", from, to]);
    return [...raw.matchAll(/([^\0]+)\0([^\0]+)\0/g)].map(([, head = "", name = ""]) => {
      const [oldMode, newMode, oldId, newId] = head.split(" ");
      return { path: this.fromProject(name), before: sideOf(oldMode, oldId), after: sideOf(newMode, newId) };
    });
  }

  fromProject(name: string): string {
    return path.posix.relative(`/${this.repository.prefix}`, `/${name}`);
  }
}

interface ShadowRequest {
  /** Whose it is. The caller holds that owner's lock. */
  owner: string;
  repository: Repository;
  /** The paths that are tracked even if git ignores them. */
  wanted: readonly string[];
  env: Env;
}

/** Gives `use` a new shadow repository. Meanwhile, it removes what a killed process left for the same owner. */
export async function withShadowRepo<T>(request: ShadowRequest, use: (shadow: ShadowRepo) => Promise<T>): Promise<T> {
  const { owner, repository, wanted, env } = request;
  const stem = `moot-work-${sha256(owner).slice(0, 12)}-`;
  const leftovers = fs.readdirSync(tmpdir()).filter((name) => name.startsWith(stem));
  const removals = leftovers.map((name) => discard(path.join(tmpdir(), name)));
  const folder = fs.realpathSync.native(fs.mkdtempSync(path.join(tmpdir(), stem)));
  try {
    const shadow = new ShadowRepo(folder, repository, wanted, env);
    await shadow.init();
    return await use(shadow);
  } finally {
    await Promise.all([discard(folder), ...removals]);
  }
}

/**
 * Removes one of Moot's temporary folders, many files at a time. It leaves to the system what cannot be removed:
 * read-only folders that a tool made, or another user's.
 */
const discard = (folder: string): Promise<void> =>
  fs.promises.rm(folder, { recursive: true, force: true, maxRetries: 2 }).catch(() => {});
