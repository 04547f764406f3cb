import { MootError } from "../error.ts";
import type { GitCall } from "../process/git.ts";
import type { Altered, LeftOut, Shown } from "../spec/change.ts";
import { createMask, hasMask, type Mask } from "../spec/mask.ts";
import { MIB } from "../spec/source.ts";
import { some } from "../text/words.ts";
import { loadBlobs, loadSizes, loadStart } from "./blobs.ts";
import { isSubmodule, listChanges, listPaths, pathOf, type TreePair, type Version, versionsOf } from "./list.ts";
import { globMatcher } from "./names.ts";
import { renderPatch } from "./patch.ts";
import { diffTexts, generatedAt } from "./scratch.ts";
import { type Candidate, judgeContent, readSides, selectByName } from "./select.ts";
import { isNotebook } from "./text.ts";

export interface ChangeRequest extends TreePair {
  /** The commit whose `.gitattributes` say what is generated. The change must have no say in it. */
  base: string;
  /** Pathspecs. With none, the whole change is read. */
  paths: readonly string[];
  /** Globs. */
  exclude: readonly string[];
  /** The most that the patches may hold together. */
  maxBytes: number;
}

/** Every changed file within the pathspecs is either shown or left out. */
export interface Reading {
  shown: Shown[];
  leftOut: LeftOut[];
  altered: Altered[];
}

/** Files are read in groups of about this size, so that a huge change is refused before most of it is read. */
const GROUP_BYTES = 4 * MIB;
const MAX_TEXT_BYTES = 32 * MIB;

type SizeOf = (version?: Version) => number;

const blobIds = (files: readonly Candidate[]): string[] => [
  ...new Set(files.flatMap(versionsOf).flatMap((version) => (isSubmodule(version) ? [] : version.id))),
];

function tooLarge(files: readonly Candidate[], sizeOf: SizeOf, limit: string): MootError {
  const largest = files
    .map((file) => ({ path: pathOf(file), bytes: Math.max(sizeOf(file.before), sizeOf(file.after)) }))
    .sort((a, b) => b.bytes - a.bytes)
    .map(({ path, bytes }) => `${path}: ${bytes} bytes`);
  return new MootError(
    "invalid-input",
    `The diff is too large (${some(largest, 5)}); the limit is ${limit}, and nothing is ever cut. ` +
      "Leave files out with --exclude GLOB, or review one part at a time with -- PATH.",
  );
}

function inGroups(files: readonly Candidate[], sizeOf: SizeOf): Candidate[][] {
  const groups: Candidate[][] = [];
  let bytes = Infinity;
  for (const file of files) {
    const size = sizeOf(file.before) + sizeOf(file.after);
    bytes += size;
    if (bytes > GROUP_BYTES) {
      groups.push([]);
      bytes = size;
    }
    groups.at(-1)?.push(file);
  }
  return groups;
}

/** Judges a large file by its first bytes and its size, which spares reading most such files. */
async function judgeLarge(call: GitCall, file: Candidate, sizeOf: SizeOf, maxBytes: number): Promise<LeftOut[]> {
  const [before, after] = [sizeOf(file.before), sizeOf(file.after)];
  if (before + after <= GROUP_BYTES) return [];
  const starts = new Map<string, Buffer>();
  for (const id of blobIds([file])) starts.set(id, await loadStart(call, id));
  const leftOut = judgeContent(file, ({ id }) => starts.get(id) ?? Buffer.alloc(0));
  if (leftOut.length || file.before?.id === file.after?.id) return leftOut;
  // UTF-16 may halve when it is decoded, and a notebook may be nearly all plots.
  const mustOverflow = Math.abs(after - before) / 2 > maxBytes && !isNotebook(pathOf(file));
  if (mustOverflow) throw tooLarge([file], sizeOf, `${maxBytes / MIB} MiB`);
  if (Math.max(before, after) > MAX_TEXT_BYTES)
    throw tooLarge([file], sizeOf, `${MAX_TEXT_BYTES / MIB} MiB for a file`);
  return [];
}

interface FileDiff {
  file: Candidate;
  hunks: string;
  altered: Altered["reason"][];
}

/** Secrets are masked in whole files before they are compared, since a hunk can show a key without its markers. */
async function readGroup(
  call: GitCall,
  group: Candidate[],
  mask: Mask,
  maxBytes: number,
): Promise<{ diffs: FileDiff[]; leftOut: LeftOut[] } | undefined> {
  const blobs = await loadBlobs(call, blobIds(group));
  const bytesOf = ({ id }: Version): Buffer => blobs.get(id) ?? Buffer.alloc(0);
  const verdicts = group.map((file) => judgeContent(file, bytesOf));
  const files = group.filter((_, i) => !verdicts[i]?.length).map((file) => ({ file, sides: readSides(file, bytesOf) }));
  const texts = await mask(files.flatMap(({ sides }) => sides.map(({ text }) => text)));
  const pairs = files.map((_, i) => [texts[2 * i] ?? "", texts[2 * i + 1] ?? ""] as const);
  const hunks = await diffTexts(call, pairs, maxBytes);
  if (!hunks) return undefined;
  const diffs = files.map(({ file, sides }, i) => ({
    file,
    hunks: hunks[i] ?? "",
    altered: sides.flatMap((side) => side.altered),
  }));
  return { diffs, leftOut: verdicts.flat() };
}

function alterationsOf({ file, hunks, altered }: FileDiff): Altered[] {
  const reasons = new Set(altered);
  if (hasMask(hunks)) reasons.add("secret masked");
  return [...reasons].map((reason) => ({ path: pathOf(file), reason }));
}

/** The changed files that their names do not rule out. A name can hold a secret too, so these are masked. */
async function select(call: GitCall, request: ChangeRequest, mask: Mask) {
  const entries = await listChanges(call, request);
  const paths = entries.flatMap(versionsOf).map(({ path }) => path);
  const wanted = new Set(request.paths.length ? await listPaths(call, request, request.paths) : paths);
  const generated = await generatedAt(call, request.base, [...wanted]);
  const { candidates, leftOut } = selectByName(entries, {
    isWanted: (path) => wanted.has(path),
    isExcluded: globMatcher(request.exclude),
    isGenerated: (path) => generated.has(path),
  });
  const named = [...candidates.flatMap(versionsOf), ...leftOut];
  const masked = await mask(named.map(({ path }) => path));
  for (const [i, file] of named.entries()) file.path = masked[i] ?? "";
  return { candidates, leftOut };
}

/** Decides what of a change a model is sent. It depends on the objects alone, never on git's settings. */
export async function readChange(call: GitCall, request: ChangeRequest, mask = createMask()): Promise<Reading> {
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
  for (const group of inGroups(files, sizeOf)) {
    const read = await readGroup(call, group, mask, maxBytes);
    for (const diff of read?.diffs ?? []) {
      diffs.push(diff);
      bytes += Buffer.byteLength(renderPatch(diff.file, diff.hunks));
    }
    if (!read || bytes > maxBytes) throw tooLarge(files, sizeOf, `${maxBytes / MIB} MiB`);
    for (const file of read.leftOut) leftOut.push(file);
  }
  // A later group may have shown that a value in an earlier one is secret.
  for (const diff of diffs) diff.hunks = mask.repeats(diff.hunks);
  const shown = diffs.map(({ file, hunks }) => ({ path: pathOf(file), patch: renderPatch(file, hunks) }));
  return { shown, leftOut, altered: diffs.flatMap(alterationsOf) };
}
