import { groupBy } from "../describe.ts";
import { type Specifics, specificsDiffer, specificsOf } from "./specifics.ts";
import { nameDifferentThings } from "./substitution.ts";
import { opposed, sharedRoots, type Wording, wordingReader } from "./wording.ts";

/** One thing that one agent said in one round. */
export interface Statement {
  agent: string;
  round: number;
  text: string;
}

/** Statements that say the same, under the wording that is nearest to all of them. */
export interface Point<S extends Statement = Statement> {
  text: string;
  raisedBy: S[];
}

/** The affinity at which two groups join. tests/analysis/merge.test.ts derives it, leaving one topic out. */
export const THRESHOLD = 0.2;
/** The most that one word in common can be worth. */
const ONE_WORD = 0.1;

const fourthRoot = (n: number): number => Math.sqrt(Math.sqrt(n));

/** The three-letter pieces of each word. A long word does not outweigh a short one by its full length. */
function pieces({ words }: Wording): Map<string, number> {
  const weights = new Map<string, number>();
  for (const { text } of words) {
    for (let at = 0; at < text.length; at++) {
      const piece = ` ${text} `.slice(at, at + 3);
      weights.set(piece, Math.max(1 / fourthRoot(text.length), weights.get(piece) ?? 0));
    }
  }
  return weights;
}

/** The TF-IDF cosine of every two wordings. */
export function cosines(wordings: readonly Wording[]): number[][] {
  const uses = wordings.flatMap((wording, i) => [...pieces(wording)].map(([piece, weight]) => ({ piece, i, weight })));
  const dots = wordings.map(() => wordings.map(() => 0));
  for (const list of groupBy(uses, ({ piece }) => piece).values()) {
    const rarity = (Math.log((1 + wordings.length) / (1 + list.length)) + 1) ** 2;
    for (const { i, weight } of list) {
      const row = dots[i] as number[];
      for (const other of list) row[other.i] = (row[other.i] as number) + weight * other.weight * rarity;
    }
  }
  const lengths = dots.map((row, i) => Math.sqrt(row[i] as number) || 1);
  // Rounded, so that the last bit of a logarithm never decides.
  return dots.map((row, i) =>
    row.map((dot, j) => Math.round((1e9 * dot) / (lengths[i] as number) / (lengths[j] as number)) / 1e9),
  );
}

/** One wording, and the statements that use it. */
interface Node<S> {
  wording: Wording;
  specifics: Specifics;
  said: S[];
}

/** How alike two nodes are; -Infinity keeps them, and any groups that they join, apart. */
function likeness(a: Node<Statement>, b: Node<Statement>, cosine: number): number {
  // An agent that lists two statements in one round means them to be different.
  if (a.said.some((x) => b.said.some((y) => x.agent === y.agent && x.round === y.round))) return -Infinity;
  if (specificsDiffer(a.specifics, b.specifics)) return -Infinity;
  if (cosine <= ONE_WORD) return cosine;
  if (opposed(a.wording, b.wording) || nameDifferentThings(a.wording, b.wording)) return -Infinity;
  const needed = Math.min(2, a.wording.roots.size, b.wording.roots.size) || 1;
  return sharedRoots(a.wording, b.wording) < needed ? ONE_WORD : cosine;
}

interface Group {
  /** Its place in every group's `sums`. */
  at: number;
  members: number[];
  agents: string[];
  /** Likeness to each other group, summed over pairs of members. */
  sums: number[];
}

/** The mean likeness. It counts for more where it holds between several independent agents on each side. */
function affinity(a: Group, b: Group): number {
  const mean = (a.sums[b.at] as number) / (a.members.length * b.members.length);
  if (mean <= ONE_WORD) return 0;
  const common = a.agents.filter((agent) => b.agents.includes(agent)).length;
  return mean * fourthRoot((a.agents.length - common) * (b.agents.length - common) || 1);
}

function closestPair(groups: readonly Group[], threshold: number): Group[] {
  let best = { affinity: threshold, pair: [] as Group[] };
  for (const [i, a] of groups.entries()) {
    for (const b of groups.slice(i + 1)) {
      const score = affinity(a, b);
      if (score > best.affinity) best = { affinity: score, pair: [a, b] };
    }
  }
  return best.pair;
}

/** Average linkage: joins the two most alike groups until none are alike enough. */
export function cluster(scores: readonly number[][], agents: readonly string[][], threshold: number): number[][] {
  const groups = scores.map((row, at): Group => ({ at, members: [at], agents: agents[at] ?? [], sums: [...row] }));
  for (;;) {
    const [kept, gone] = closestPair(groups, threshold);
    if (!kept || !gone) return groups.map(({ members }) => members.sort((a, b) => a - b));
    groups.splice(groups.indexOf(gone), 1);
    kept.members.push(...gone.members);
    kept.agents = [...new Set([...kept.agents, ...gone.agents])];
    for (const other of groups) {
      const total = (kept.sums[other.at] as number) + (gone.sums[other.at] as number);
      kept.sums[other.at] = total;
      other.sums[kept.at] = total;
    }
  }
}

export type Merge = <S extends Statement>(statements: readonly S[]) => Point<S>[];

/** The text without what never changes its meaning: letter case, spacing and the final stop. */
export function normalized(text: string): string {
  const spaced = text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");
  return spaced.trim().replace(/[.?!。]$/, "");
}

/** Groups statements that say the same in other words. Points and their statements keep the order given. */
export function merger(threshold = THRESHOLD): Merge {
  const read = wordingReader();
  return <S extends Statement>(statements: readonly S[]) => {
    const nodes = [...groupBy(statements, ({ text }) => normalized(text)).values()].map((said): Node<S> => {
      const { text } = said[0] as S;
      return { wording: read(text), specifics: specificsOf(text), said };
    });
    const node = (i: number): Node<S> => nodes[i] as Node<S>;
    const similarities = cosines(nodes.map(({ wording }) => wording));
    const upper = similarities.map((row, i) => row.map((alike, j) => (i < j ? likeness(node(i), node(j), alike) : 1)));
    const scores = upper.map((row, i) => row.map((score, j) => (i > j ? (upper[j]?.[i] as number) : score)));
    const agents = nodes.map(({ said }) => agentsOf({ raisedBy: said }));
    return cluster(scores, agents, threshold).map((members) => {
      const centrality = (i: number): number =>
        members.reduce((sum, j) => sum + (scores[i]?.[j] ?? 0) * node(j).said.length, 0);
      const centre = members.reduce((best, i) => (centrality(i) > centrality(best) + 1e-9 ? i : best));
      const said = new Set(members.flatMap((i) => node(i).said));
      return { text: (node(centre).said[0] as S).text.trim(), raisedBy: statements.filter((each) => said.has(each)) };
    });
  };
}

/** The different agents behind a point. */
export const agentsOf = ({ raisedBy }: Pick<Point, "raisedBy">): string[] => [
  ...new Set(raisedBy.map(({ agent }) => agent)),
];
