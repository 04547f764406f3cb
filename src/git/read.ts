import { setImmediate } from "node:timers/promises";
import { packed } from "../analysis/describe.ts";
import type { MootError } from "../error.ts";
import type { GitCall } from "../process/git.ts";
import type { Altered, LeftOut } from "../spec/change.ts";
import { createMask, hasMask, type Mask } from "../spec/mask.ts";
import { invalidInput, MIB } from "../spec/source.ts";
import { some } from "../text/words.ts";
import { loadBlobs, loadSizes, loadStart } from "./blobs.ts";
import { isExecutable, isSubmodule, listChanges, listPaths, pathOf, type Version, versionsOf } from "./list.ts";
import { globMatcher, isLockFile } from "./names.ts";
import { noteOn, renderPatch } from "./patch.ts";
import { diffTexts, generatedAt } from "./scratch.ts";
import { type BytesOf, type Candidate, judgeContent, readSides, selectByName } from "./select.ts";
import { isNotebook } from "./text.ts";

export interface ChangeRequest {
  /** The two commits that are compared. */
  from: string;
  to: string;
  /** The commit whose `.gitattributes` say what is generated. The change must have no say in it. */
  base: string;
  /** Pathspecs. With none, the whole change is read. */
  paths: readonly string[];
  /** Globs. */
  exclude: readonly string[];
  /** The most that the patches may hold together. */
  maxBytes: number;
}

export interface ShownFile {
  path: string;
  /** As `git diff` gives it, and its hunks alone. */
  patch: string;
  hunks: string;
  /** The whole file after the change. Empty if it was deleted, or only its name or mode changed. */
  text: string;
  /** What happened to it, besides its lines: "new", "renamed from a.ts". */
  note: string;
}

/** Files are read in groups of about this size, so that a huge change is refused before most of it is read. */
const GROUP_BYTES = 4 * MIB;
export const MAX_TEXT_BYTES = 32 * MIB;

type SizeOf = (version?: Version) => number;

const blobIds = (files: readonly Candidate[]): string[] => [
  ...new Set(files.flatMap(versionsOf).flatMap((version) => (isSubmodule(version) ? [] : version.id))),
];

function lookUpIn(blobs: Map<string, Buffer>): BytesOf {
  return ({ id }) => blobs.get(id) ?? Buffer.alloc(0);
}

function tooLarge(files: readonly Candidate[], sizeOf: SizeOf, limit: string): MootError {
  const largest = files
    .map((file) => ({ path: pathOf(file), bytes: Math.max(sizeOf(file.before), sizeOf(file.after)) }))
    .sort((a, b) => b.bytes - a.bytes)
    .map(({ path, bytes }) => `${path}: ${bytes} bytes`);
  const problem = `The diff is too large (${some(largest, 5)}); the limit is ${limit}, and nothing is ever cut.`;
  const advice = "Leave files out with --exclude GLOB, or review one part at a time with -- PATH.";
  return invalidInput(`${problem} ${advice}`);
}

/** Judges a large file by its first bytes and its size, so that most such files are never read. */
async function judgeLarge(call: GitCall, file: Candidate, sizeOf: SizeOf, maxBytes: number): Promise<LeftOut[]> {
  const [before, after] = [sizeOf(file.before), sizeOf(file.after)];
  if (before + after <= GROUP_BYTES) return [];
  const starts = new Map<string, Buffer>();
  for (const id of blobIds([file])) starts.set(id, await loadStart(call, id));
  const leftOut = judgeContent(file, lookUpIn(starts));
  if (leftOut.length || file.before?.id === file.after?.id) return leftOut;
  // UTF-16 may halve when it is decoded, and a notebook may be nearly all plots.
  const mustOverflow = Math.abs(after - before) / 2 > maxBytes && !isNotebook(pathOf(file));
  if (mustOverflow) throw tooLarge([file], sizeOf, `${maxBytes / MIB} MiB`);
  if (Math.max(before, after) <= MAX_TEXT_BYTES) return [];
  throw tooLarge([file], sizeOf, `${MAX_TEXT_BYTES / MIB} MiB for a file`);
}

interface FileDiff {
  file: Candidate;
  hunks: string;
  /** The whole file, after the change. */
  text: string;
  note: string;
  altered: Altered["reason"][];
}

type MaskedFile = Omit<FileDiff, "hunks"> & { oldText: string };

/** Secrets are masked in whole files before they are compared, since a hunk can show a key without its markers. */
async function maskFile(file: Candidate, bytesOf: BytesOf, mask: Mask): Promise<MaskedFile> {
  const sides = readSides(file, bytesOf);
  const [oldText = "", text = ""] = await mask(sides.map((side) => side.text));
  // Git is at work on other groups meanwhile, and its pipes must be served.
  await setImmediate();
  return { file, oldText, text, note: noteOn(file, oldText, text), altered: sides.flatMap((side) => side.altered) };
}

/** Nothing if the hunks exceed `maxBytes`. */
async function diffFiles(call: GitCall, files: MaskedFile[], maxBytes: number): Promise<FileDiff[] | undefined> {
  const pairs = files.map(({ oldText, text }) => [oldText, text] as const);
  const hunks = await diffTexts(call, pairs, maxBytes);
  return hunks && files.map(({ oldText: _, ...file }, i) => ({ ...file, hunks: hunks[i] as string }));
}

/** Waits for both, so that a failure of one leaves nothing running. */
async function both<A, B>(a: Promise<A>, b: Promise<B>): Promise<[A, B]> {
  await Promise.allSettled([a, b]);
  return [await a, await b];
}

function alterationsOf({ file, hunks, altered }: FileDiff): Altered[] {
  const reasons = new Set(altered);
  if (hasMask(hunks)) reasons.add("secret masked");
  return [...reasons].map((reason) => ({ path: pathOf(file), reason }));
}

/** The changed files that their names do not rule out. A name can hold a secret too, so these are masked. */
async function select(call: GitCall, request: ChangeRequest, mask: Mask) {
  const { from, to } = request;
  const entries = await listChanges(call, from, to);
  const paths = entries.flatMap(versionsOf).map(({ path }) => path);
  const wanted = new Set(request.paths.length ? await listPaths(call, from, to, request.paths) : paths);
  const generated = await generatedAt(call, request.base, [...wanted]);
  const isExcluded = globMatcher(request.exclude);
  const { candidates, leftOut } = selectByName(entries, (version) => {
    if (!wanted.has(version.path)) return "unwanted";
    if (isExcluded(version.path)) return "excluded";
    if (generated.has(version.path)) return "generated";
    return isLockFile(version.path) && !isExecutable(version) ? "lock file" : undefined;
  });
  const named = [...candidates.flatMap(versionsOf), ...leftOut];
  const masked = await mask(named.map(({ path }) => path));
  for (const [i, file] of named.entries()) file.path = masked[i] ?? "";
  return { candidates, leftOut };
}

/** Sorts each changed file within the pathspecs into shown or left out. Git's settings have no effect on it. */
export async function readChange(call: GitCall, request: ChangeRequest, mask = createMask()) {
  const { maxBytes } = request;
  const { candidates, leftOut } = await select(call, request, mask);
  const sizes = await loadSizes(call, blobIds(candidates));
  const sizeOf: SizeOf = (version) => sizes.get(version?.id ?? "") ?? 0;
  const files: Candidate[] = [];
  for (const file of candidates) {
    const verdict = await judgeLarge(call, file, sizeOf, maxBytes);
    if (verdict.length) leftOut.push(...verdict);
    else files.push(file);
  }
  const diffs: FileDiff[] = [];
  let bytes = 0;
  const load = (group: Candidate[] = []) => loadBlobs(call, blobIds(group));
  async function maskGroup(group: Candidate[], bytesOf: BytesOf): Promise<MaskedFile[]> {
    const masked: MaskedFile[] = [];
    for (const file of group) {
      const verdict = judgeContent(file, bytesOf);
      if (verdict.length) leftOut.push(...verdict);
      else masked.push(await maskFile(file, bytesOf, mask));
    }
    return masked;
  }
  async function diffGroup(group: MaskedFile[]): Promise<void> {
    const added = group.length ? await diffFiles(call, group, maxBytes) : [];
    for (const { file, hunks } of added ?? []) bytes += Buffer.byteLength(renderPatch(file, hunks));
    if (!added || bytes > maxBytes) throw tooLarge(files, sizeOf, `${maxBytes / MIB} MiB`);
    for (const diff of added) diffs.push(diff);
  }
  // While one group is masked, git compares the one before and loads the next.
  const groups = packed(files, ({ before, after }) => sizeOf(before) + sizeOf(after), GROUP_BYTES);
  let blobs = await load(groups[0]);
  let masked: MaskedFile[] = [];
  for (const [i, group] of groups.entries()) {
    const byGit = both(load(groups[i + 1]), diffGroup(masked));
    [[blobs], masked] = await both(byGit, maskGroup(group, lookUpIn(blobs)));
  }
  await diffGroup(masked);
  // A later file may have shown that a value in an earlier one is secret.
  for (const diff of diffs) diff.hunks = mask.repeats(diff.hunks);
  const shown = diffs.map(({ file, hunks, text, note }): ShownFile => {
    return { path: pathOf(file), patch: renderPatch(file, hunks), hunks, text: mask.repeats(text), note };
  });
  return { shown, leftOut, altered: diffs.flatMap(alterationsOf) };
}
