import { groupBy } from "../describe.ts";
import { cosines, fourthRoot, type Matrix, mirrored, rootsInCommon } from "./likeness.ts";
import { type Specifics, specificsDiffer, specificsOf } from "./specifics.ts";
import { nameDifferentThings } from "./substitution.ts";
import { opposed, type Wording, wordingReader } from "./wording.ts";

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

/** One wording, and the statements that use it. */
interface Node<S> {
  wording: Wording;
  specifics: Specifics;
  said: S[];
}

/** How alike two nodes are; -Infinity keeps them, and any groups that they join, apart. */
function likeness(a: Node<Statement>, b: Node<Statement>, cosine: number, shared: number): number {
  // An agent that lists two statements in one round means them to be different.
  if (a.said.some((x) => b.said.some((y) => x.agent === y.agent && x.round === y.round))) return -Infinity;
  if (specificsDiffer(a.specifics, b.specifics)) return -Infinity;
  if (cosine <= ONE_WORD) return cosine;
  if (opposed(a.wording, b.wording, shared) || nameDifferentThings(a.wording, b.wording, shared)) return -Infinity;
  const needed = Math.min(2, a.wording.roots.size, b.wording.roots.size) || 1;
  return shared < needed ? ONE_WORD : cosine;
}

function likenesses(nodes: readonly Node<Statement>[]): Matrix {
  const wordings = nodes.map(({ wording }) => wording);
  const [scores, shared] = [cosines(wordings), rootsInCommon(wordings)];
  for (const [i, a] of nodes.entries()) {
    const row = scores[i] as Float64Array;
    row[i] = 1;
    for (let j = i + 1; j < nodes.length; j++)
      row[j] = likeness(a, nodes[j] as Node<Statement>, row[j] as number, shared[i]?.[j] as number);
  }
  return mirrored(scores);
}

interface Group {
  /** Its place in every group's `sums`. */
  at: number;
  members: number[];
  agents: string[];
  /** Likeness to each other group, summed over pairs of members. */
  sums: Float64Array;
  /** Its affinity to each later group, and 0 elsewhere. */
  affinities: Float64Array;
}

/** The mean likeness. It counts for more where it holds between several independent agents on each side. */
function affinity(a: Group, b: Group): number {
  const mean = (a.sums[b.at] as number) / (a.members.length * b.members.length);
  if (mean <= ONE_WORD) return 0;
  const common = a.agents.filter((agent) => b.agents.includes(agent)).length;
  return mean * fourthRoot((a.agents.length - common) * (b.agents.length - common) || 1);
}

function weigh(a: Group, b: Group): void {
  if (a.at < b.at) a.affinities[b.at] = affinity(a, b);
  else if (b.at < a.at) b.affinities[a.at] = affinity(b, a);
}

function closestPair(groups: readonly Group[], threshold: number): Group[] {
  let [best, first, second] = [threshold, -1, -1];
  for (const { at, affinities } of groups) {
    for (let other = at + 1; other < affinities.length; other++) {
      if ((affinities[other] as number) > best) [best, first, second] = [affinities[other] as number, at, other];
    }
  }
  return groups.filter(({ at }) => at === first || at === second);
}

/** Average linkage: joins the two most alike groups until none are alike enough. */
export function cluster(
  scores: readonly ArrayLike<number>[],
  agents: readonly string[][],
  threshold: number,
): number[][] {
  const groups = scores.map((row, at): Group => {
    const [sums, affinities] = [new Float64Array(row), new Float64Array(row.length)];
    return { at, members: [at], agents: agents[at] ?? [], sums, affinities };
  });
  for (const a of groups) for (const b of groups.slice(a.at + 1)) weigh(a, b);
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
      other.affinities[gone.at] = 0;
      weigh(kept, other);
    }
  }
}

export type Merge = <S extends Statement>(statements: readonly S[]) => Point<S>[];

/** The text without what never changes its meaning: letter case, spacing and the final stop. */
export function normalized(text: string): string {
  const spaced = text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\s{2,}|[^\S ]/g, " ");
  return spaced.trim().replace(/[.?!。]$/, "");
}

/** Groups statements that say the same in other words. Points and their statements keep the order given. */
export function merger(threshold = THRESHOLD): Merge {
  const read = wordingReader();
  return <S extends Statement>(statements: readonly S[]) => {
    const byWording = [...groupBy(statements, ({ text }) => normalized(text)).values()];
    const texts = byWording.map(([first]) => (first as S).text);
    const specifics = specificsOf(texts);
    const nodes = byWording.map((said, i) => ({
      wording: read(texts[i] as string),
      specifics: specifics[i] as Specifics,
      said,
    }));
    const node = (i: number): Node<S> => nodes[i] as Node<S>;
    const scores = likenesses(nodes);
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
