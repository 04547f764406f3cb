import { repeated } from "./quotas.ts";
import type { RandomStream } from "./random.ts";

// Halves a sample so that it keeps its mix, without changing anyone's chance of being in it.

const PASSES = 3;

/** For each pair: 1 if its first member is in the first half, and -1 if its second is. The halves are made alike. */
function sidesOf(pairs: [number[], number[]][], groupCount: number): Int8Array {
  const sides = new Int8Array(pairs.length);
  // By group: how many more of its members are in the first half than in the second.
  const excess = new Int32Array(groupCount);
  const excessOf = (groups: number[]): number => groups.reduce((total, group) => total + (excess[group] as number), 0);
  const add = (groups: number[], by: number): void => {
    for (const group of groups) excess[group] = (excess[group] as number) + by;
  };
  for (let pass = 0; pass < PASSES; pass++)
    for (const [at, [first, second]] of pairs.entries()) {
      add(first, -(sides[at] as number));
      add(second, sides[at] as number);
      const side = excessOf(first) > excessOf(second) ? -1 : 1;
      add(first, side);
      add(second, -side);
      sides[at] = side;
    }
  return sides;
}

/**
 * Halves each person's count. The counts' sum is even, so those with an odd one pair up, and one of each pair keeps the
 * spare. A single coin picks the half, so each keeps it half the time. `groups` numbers each person's groups from 0.
 */
export function halved(counts: readonly number[], groups: readonly number[][], stream: RandomStream): number[] {
  const odd = repeated(counts.map((count) => count % 2));
  const groupsAt = (place: number): number[] => groups[odd[place] as number] as number[];
  const pairs = Array.from({ length: odd.length / 2 }, (_, at): [number[], number[]] => [
    groupsAt(2 * at),
    groupsAt(2 * at + 1),
  ]);
  const groupCount = 1 + groups.reduce((most, own) => Math.max(most, ...own), 0);
  const kept = stream.below(2) ? 1 : -1;
  const halves = counts.map((count) => Math.floor(count / 2));
  for (const [at, side] of sidesOf(pairs, groupCount).entries()) {
    const person = odd[2 * at + Number(side !== kept)] as number;
    halves[person] = (halves[person] as number) + 1;
  }
  return halves;
}
