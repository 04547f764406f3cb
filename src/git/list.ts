import { type GitCall, git, gitBytes, gitLine, gitSucceeds } from "../process/git.ts";
import { escapeBytes } from "./text.ts";

/** A file as one side of a change has it. */
export interface Version {
  /** From the top of the repository. */
  path: string;
  mode: string;
  id: string;
}

/** A new file has no `before`, and a deleted one no `after`. */
export interface ChangedFile {
  before?: Version;
  after?: Version;
  /** Git's status letter and score, such as `M` or `R087`. */
  status: string;
}

export const versionsOf = ({ before, after }: ChangedFile): Version[] =>
  [before, after].filter((version) => version !== undefined);
export const pathOf = ({ before, after }: ChangedFile): string => (after ?? before)?.path ?? "";
export const isExecutable = ({ mode }: Version): boolean => mode === "100755";
export const isSubmodule = ({ mode }: Version): boolean => mode === "160000";

/** `a/b/c` gives "", "a/" and "a/b/". */
export function foldersAbove(file: string): string[] {
  const slashes = [...file.matchAll(/\//g)];
  return ["", ...slashes.map(({ index }) => file.slice(0, index + 1))];
}

const DIFF_TREE = ["diff-tree", "-r", "--ignore-submodules=none"];

/** Runs a git command that ends each field of its output with a NUL. */
async function gitFields(args: readonly string[], call: GitCall): Promise<string[]> {
  const fields = (await gitBytes(args, call)).toString("latin1").split("\0");
  return fields.slice(0, -1).map((field) => escapeBytes(Buffer.from(field, "latin1")));
}

const versionOf = (path: string, mode = "", id = ""): Version | undefined =>
  mode === "000000" ? undefined : { path, mode, id };

const isPartialClone = (call: GitCall): Promise<boolean> =>
  gitSucceeds(["config", "--get-regexp", "^(remote[.].*[.]promisor|extensions[.]partialclone)$"], call);

/** Every changed file, with renames and copies paired. */
export async function listChanges(call: GitCall, from: string, to: string): Promise<ChangedFile[]> {
  const everything = [from, to, "--", ":(top)"];
  // Counting lines makes a partial clone fetch all changed files at once. The threshold keeps git from reading them.
  if (await isPartialClone(call))
    await git(["-c", "core.bigFileThreshold=1", ...DIFF_TREE, "--shortstat", ...everything], call);
  const raw = [...DIFF_TREE, "--raw", "-z", "--no-abbrev", "--find-copies", "-l1000", ...everything];
  const fields = (await gitFields(raw, call)).values();
  const entries: ChangedFile[] = [];
  for (const line of fields) {
    const [oldMode, newMode, oldId, newId, status = ""] = line.slice(1).split(" ");
    const oldPath = fields.next().value ?? "";
    const newPath = /^[RC]/.test(status) ? (fields.next().value ?? "") : oldPath;
    entries.push({ before: versionOf(oldPath, oldMode, oldId), after: versionOf(newPath, newMode, newId), status });
  }
  return entries;
}

/** The changed paths that these pathspecs name. */
export const listPaths = (call: GitCall, from: string, to: string, pathspecs: readonly string[]): Promise<string[]> =>
  gitFields([...DIFF_TREE, "--name-only", "-z", from, to, "--", ...pathspecs], call);

/** Files that are edited, untracked or, unless `onlyUnstaged`, staged. */
export async function listUncommitted(
  call: GitCall,
  pathspecs: readonly string[],
  onlyUnstaged = false,
): Promise<string[]> {
  if ((await gitLine(["rev-parse", "--is-inside-work-tree"], call)) !== "true") return [];
  const options = ["--no-renames", "--untracked-files=normal", "--ignore-submodules=dirty"];
  const lines = await gitFields(["status", "--porcelain", "-z", ...options, "--", ...pathspecs], call);
  return lines.filter((line) => !onlyUnstaged || line[1] !== " ").map((line) => line.slice(3));
}
