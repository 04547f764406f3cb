import { createHash } from "node:crypto";

const WORD = 2 ** 32;

export interface RandomStream {
  /** A whole number from 0 to n - 1, each as likely as the others. */
  below(n: number): number;
  /** A number from 0 up to, but not including, 1. */
  fraction(): number;
}

/** SHA-256 of `SEED:BLOCK`, read as big-endian 32-bit words. Stored seeds depend on every detail of it. */
export function randomStream(seed: number | string): RandomStream {
  let digest = Buffer.alloc(0);
  let block = 0;
  let offset = 0;
  const word = (): number => {
    if (offset === digest.length) {
      digest = createHash("sha256").update(`${seed}:${block}`).digest();
      block++;
      offset = 0;
    }
    offset += 4;
    return digest.readUInt32BE(offset - 4);
  };
  const below = (n: number): number => {
    const span = n > WORD ? 2 ** 53 : WORD;
    for (;;) {
      const drawn = n > WORD ? (word() >>> 11) * WORD + word() : word();
      if (drawn < span - (span % n)) return drawn % n;
    }
  };
  return { below, fraction: () => word() / WORD };
}

export function swap<T>(items: T[], i: number, j: number): void {
  [items[i], items[j]] = [items[j] as T, items[i] as T];
}

/** Fisher-Yates, from the last position down. */
export function shuffled<T>(items: readonly T[], stream: RandomStream): T[] {
  const result = [...items];
  for (let i = result.length - 1; i > 0; i--) swap(result, i, stream.below(i + 1));
  return result;
}

export const pick = <T>(items: readonly T[], stream: RandomStream): T => items[stream.below(items.length)] as T;
