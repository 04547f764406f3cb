import fs from "node:fs";
import path from "node:path";
import { promptFiles } from "../../catalog/find.ts";
import { CATALOG_FOLDERS } from "../../catalog/search-paths.ts";
import { withTemporaryFolder } from "../../disk/temporary.ts";
import { MootError } from "../../error.ts";
import { baseCommit, emptyStart, headCommit } from "../../git/base.ts";
import { loadBlobs } from "../../git/blobs.ts";
import { listUncommitted } from "../../git/list.ts";
import type { ChangeRequest, ShownFile } from "../../git/read.ts";
import { type GitCall, git, gitLine } from "../../process/git.ts";
import type { Context } from "../../runner/context.ts";
import type { Mask } from "../../spec/mask.ts";
import { invalidInput } from "../../spec/source.ts";
import { type Project, partsInProject } from "../../store/project.ts";
import { some } from "../../text/words.ts";
import { describeLeftOut, type ReviewedChange } from "./change.ts";

/** A replacement ref would show other content than the commit holds. */
export const callOf = ({ dir, env, signal }: Context): GitCall => ({
  cwd: dir,
  env: { ...env, GIT_NO_REPLACE_OBJECTS: "1" },
  signal,
});

/** Writes these files and folders, as BASE has them, into another project folder. */
export async function copyFromBase(context: Context, base: string, into: Project, paths: string[]): Promise<void> {
  const inside = paths.flatMap((typed) => partsInProject(into, typed)?.join("/") || []);
  if (inside.length === 0) return;
  const call = callOf(context);
  const listing = await git(["ls-tree", "-r", "-z", "--name-only", base, "--", ...inside], call);
  const files = listing.split("\0").filter((file) => file && !file.includes("\n") && partsInProject(into, file));
  if (files.length === 0) return;
  const prefix = (await git(["rev-parse", "--show-prefix"], call)).replace(/\n$/, "");
  const nameOf = (file: string): string => `${base}:${prefix}${file}`;
  const blobs = await loadBlobs(call, files.map(nameOf), { followsLinks: true });
  for (const file of files) {
    const bytes = blobs.get(nameOf(file));
    if (!bytes) throw invalidInput(`${file} cannot be read from the base. Commit it there as a regular file.`);
    fs.mkdirSync(path.dirname(path.join(into.dir, file)), { recursive: true });
    fs.writeFileSync(path.join(into.dir, file), bytes);
  }
}

/** Makes a temporary project with a commit's config, agents and presets, so that a change cannot rewrite its reviewers. */
export function withCommit<T>(context: Context, commit: string, use: (atBase: Project) => Promise<T>): Promise<T> {
  const settings = CATALOG_FOLDERS.flatMap((folder) =>
    ["config.yml", "config.yaml", "agents", "presets"].map((name) => `${folder}/${name}`),
  );
  return withTemporaryFolder("moot-base-", async (dir) => {
    const atBase = { dir, home: context.home };
    await copyFromBase(context, commit, atBase, [...settings, "_bmad/config.yaml"]);
    await copyFromBase(context, commit, atBase, promptFiles(atBase));
    return use(atBase);
  });
}

export const withBase = async <T>(context: Context, base: string, use: (atBase: Project) => Promise<T>): Promise<T> =>
  withCommit(context, await baseCommit(callOf(context), base), use);

type Narrowing = Pick<ChangeRequest, "paths" | "exclude" | "maxBytes">;

/** What is compared with the base: the last commit, the index, or the files as they are. */
export type Scope = "branch" | "staged" | "worktree";

/** Gives `use` the commit or tree that is under review, and a call that can read it. */
export async function withTarget<T>(
  context: Context,
  scope: Scope,
  use: (call: GitCall, to: string) => Promise<T>,
): Promise<T> {
  const call = callOf(context);
  if (scope === "branch") return use(call, await headCommit(call));
  return (await import("../../git/uncommitted.ts")).withUncommitted(call, scope === "worktree", use);
}

interface Sides extends Pick<ReviewedChange, "base" | "baseCommit" | "headCommit"> {
  /** Where HEAD left the base. */
  from: string;
}

/** `named` is what an error calls BASE. Before the first commit, uncommitted work is compared with nothing. */
export async function sidesOf(call: GitCall, base: string, scope: Scope, named?: string): Promise<Sides> {
  const nothing = scope !== "branch" && base === "HEAD" && (await emptyStart(call));
  if (nothing) return { base: "an empty repository", baseCommit: nothing, headCommit: nothing, from: nothing };
  const [commit, head] = [await baseCommit(call, base, named), await headCommit(call)];
  return { base, baseCommit: commit, headCommit: head, from: await gitLine(["merge-base", commit, head], call) };
}

export interface ReadChange {
  change: Omit<ReviewedChange, "text">;
  shown: ShownFile[];
  /** The two sides that were compared. */
  from: string;
  to: string;
}

/** All that has changed since BASE and may be sent, and what may not. */
export async function readChangeSince(
  context: Context,
  { from, ...commits }: Sides,
  scope: Scope,
  options: Narrowing,
  mask: Mask,
): Promise<ReadChange> {
  const call = callOf(context);
  const { readChange } = await import("../../git/read.ts");
  const { shown, leftOut, altered, to } = await withTarget(context, scope, async (reading, to) => {
    return { to, ...(await readChange(reading, { from, to, base: commits.baseCommit, ...options }, mask)) };
  });
  const paths = [...options.paths];
  const uncommitted = scope === "worktree" ? [] : await mask(await listUncommitted(call, paths, scope === "staged"));
  return { change: { ...commits, leftOut, altered, paths, uncommitted }, shown, from, to };
}

/** `git diff BASE...HEAD`, for a council. */
export async function loadChange(
  context: Context,
  base: string,
  options: Narrowing,
  mask: Mask,
): Promise<ReviewedChange> {
  const sides = await sidesOf(callOf(context), base, "branch");
  const { change, shown } = await readChangeSince(context, sides, "branch", options, mask);
  const { leftOut, paths = [], uncommitted = [] } = change;
  if (shown.length) return { text: shown.map(({ patch }) => patch).join(""), ...change };
  const where = paths.length ? ` in ${some(paths)}` : "";
  const why = leftOut.length ? `all of it is left out: ${some(describeLeftOut(leftOut))}` : "HEAD adds nothing to it";
  const advice = uncommitted.length
    ? `Commit what should be reviewed: ${some(uncommitted)}.`
    : "Only commits are compared.";
  throw invalidInput(`--diff ${base} has nothing to review${where}: ${why}. ${advice}`);
}

/** A gate's exit code is taken to speak of HEAD, so it may not be given for another commit. */
export async function refuseMovedHead(context: Context, run: string, reviewed: string): Promise<void> {
  const head = await headCommit(callOf(context));
  if (head === reviewed) return;
  const [then, now] = [reviewed.slice(0, 12), head.slice(0, 12)];
  const advice = `Start a new review for that, or finish this one after: git switch --detach ${then}`;
  throw new MootError("refused", `${run} reviews commit ${then}, but HEAD is now ${now}. ${advice}`);
}
