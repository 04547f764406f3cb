import { cosines } from "./likeness.ts";
import { cluster, normalized } from "./merge.ts";
import { sharedRoots, type Wording, wordingReader } from "./wording.ts";

export interface Remark {
  /** Who said it. One reviewer's findings are different defects, and never join. */
  by: string;
  text: string;
  /** Where code found its quote. */
  file?: string;
  line?: number;
}

/** The likeness at which findings join by their texts alone. */
const THRESHOLD = 0.225;
/** Findings this many lines apart, or fewer, are at one place. */
const NEAR = 3;
/** What being at one place adds to the likeness of two texts. */
const NEAR_BONUS = 0.1;
/** Findings more lines apart than this each need their own fix. */
const FAR = 10;
/** Above any other likeness, so that identical texts join first. */
const IDENTICAL = 10;
/** Keeps two findings, and any groups that they join, apart. */
const APART = -Infinity;

/** Common sorts of defect, by the words that name them. A finding may name several, or none. */
const SORTS = [
  /\b(?:inject(?:ion|able)|sqli|xss|unescaped|unsanitized|parameteri[sz]ed)\b/gi,
  /\b(?:(?:un)?await\w*|promises?)\b/gi,
  /\b(?:null|nil|undefined|dereferenc\w*|nullpointer\w*)\b/gi,
  /\b(?:off.by.one|out.of.(?:bounds|range)|past the end)\b/gi,
  /\b(?:races?|racy|thread.safe\w*|atomic\w*|concurren\w*)\b/gi,
  /\b(?:leak\w*|never (?:closed|released|freed))\b/gi,
  /\b(?:divi\w+ by zero|zerodivision\w*)\b/gi,
  /\b(?:typo|misspel\w*)\b/gi,
];

/** Quoted code, and names such as `db.query`, `user_id`, `getUser` and `save()`. */
const CODE = /`[^`\n]*`|\b\w+(?:[._]\w+)+|\b\w*[a-z][A-Z]\w*|\b\w+\(\)/g;

interface Reading {
  said: Remark;
  normal: string;
  /** The words that say something of the subject. */
  wording: Wording;
  sorts: RegExp[];
  /** The words besides those that name its sorts. */
  details: Wording;
  /** The details besides code. */
  prose: Wording;
}

/** Made on first use and kept, as making it costs more than a small call. */
let read: ((text: string) => Wording) | undefined;

function readFinding(said: Remark): Reading {
  read ??= wordingReader();
  const whole = read(said.text);
  const sorts = SORTS.filter((sort) => said.text.search(sort) >= 0);
  const details = sorts.reduce((text, sort) => text.replace(sort, " "), said.text);
  return {
    said,
    normal: normalized(said.text),
    wording: { ...whole, words: whole.words.filter(({ root }) => root) },
    sorts,
    details: read(details),
    prose: read(details.replace(CODE, " ")),
  };
}

/** Infinity between files; undefined where a missing place leaves it open. */
function linesApart(a: Remark, b: Remark): number | undefined {
  if (!a.file || !b.file) return undefined;
  if (a.file !== b.file) return Infinity;
  if (a.line === undefined || b.line === undefined) return undefined;
  return Math.abs(a.line - b.line);
}

const mayJoin = (a: Remark, b: Remark, reach: number): boolean => a.by !== b.by && (linesApart(a, b) ?? 0) <= reach;

/** One word in common is too little, and so is naming the same code, which can have several defects. */
function shareEnough(a: Reading, b: Reading): boolean {
  const needed = Math.min(2, a.wording.roots.size, b.wording.roots.size);
  return sharedRoots(a.prose, b.prose) > 0 && sharedRoots(a.wording, b.wording) >= needed;
}

function likeness(a: Reading, b: Reading, cosine: number, reach: number): number {
  if (!mayJoin(a.said, b.said, reach)) return APART;
  const lines = linesApart(a.said, b.said) ?? FAR + 1;
  // Of two equal matches, the nearer wins.
  const distance = lines / 1e6;
  if (a.normal === b.normal) return IDENTICAL - distance;

  const sameSort = a.sorts.some((sort) => b.sorts.includes(sort));
  if (!sameSort && a.sorts.length > 0 && b.sorts.length > 0) return APART;
  const related = sameSort ? lines === 0 || sharedRoots(a.details, b.details) > 0 : shareEnough(a, b);
  if (!related) return 0;
  if (lines > NEAR) return cosine - distance;
  return cosine + NEAR_BONUS + (sameSort ? THRESHOLD : 0) - distance;
}

/** The groups of findings that report one defect, at most `reach` lines apart. All keep the order given. */
export function sameFindings<T extends Remark>(findings: readonly T[], reach = FAR): T[][] {
  if (!findings.some((a) => findings.some((b) => mayJoin(a, b, reach)))) return findings.map((finding) => [finding]);
  const all = findings.map(readFinding);
  const similarities = cosines(all.map(({ wording }) => wording));
  const scores = all.map((a, i) => all.map((b, j) => likeness(a, b, similarities[i]?.[j] as number, reach)));
  // No agents are given: a large group gets no easier entry, as a wrong merge hides a defect.
  return cluster(scores, [], THRESHOLD).map((members) => members.map((i) => findings[i] as T));
}
