import { type Found, findPrivateKeys, findTokens, findValues, looksRandom } from "./find-secrets.ts";

/** Replaces secret values, and remembers them. Lines keep their numbers. */
export interface Mask {
  (texts: readonly string[]): Promise<string[]>;
  /** For a text that is already masked: replaces the values that were found in other texts since. */
  repeats(text: string): string;
}

export const hasMask = (text: string): boolean => /⟦secret \d+⟧/.test(text);

/** Known values are looked up by their last characters, since tokens share their first. */
const ENDING = 8;
/** These two limits keep the search for known values linear in time. */
const MAX_PER_ENDING = 8;
const MAX_LENGTH = 512;

/** A password such as "postgres" is masked only where it is a password. Elsewhere it is an ordinary word. */
const isDistinctive = (value: string): boolean => value.length >= ENDING && (/\d/.test(value) || looksRandom(value));

/** Values are numbered, so that a secret that changed does not look the same as before. */
export function createMask(): Mask {
  const numbers = new Map<string, number>();
  const byEnding = new Map<string, Set<string>>();

  function remember(value: string): void {
    if (value.length > MAX_LENGTH || !isDistinctive(value)) return;
    const values = byEnding.get(value.slice(-ENDING)) ?? new Set();
    if (values.size < MAX_PER_ENDING) byEnding.set(value.slice(-ENDING), values.add(value));
  }

  function findKnown(text: string): Found[] {
    const found: Found[] = [];
    if (byEnding.size === 0) return found;
    for (let end = ENDING; end <= text.length; end++) {
      for (const value of byEnding.get(text.slice(end - ENDING, end)) ?? [])
        if (text.endsWith(value, end)) found.push({ start: end - value.length, value });
    }
    return found;
  }

  function replace(text: string, found: Found[] = []): string {
    const secrets = [...found, ...findKnown(text)].sort((a, b) => a.start - b.start || b.value.length - a.value.length);
    let masked = "";
    let done = 0;
    for (const { start, value } of secrets) {
      const end = start + value.length;
      if (end <= done) continue;
      if (!numbers.has(value)) numbers.set(value, numbers.size + 1);
      masked += `${text.slice(done, start)}⟦secret ${numbers.get(value)}⟧`;
      done = end;
    }
    return masked + text.slice(done);
  }

  async function mask(texts: readonly string[]): Promise<string[]> {
    const found: Found[][] = [];
    for (const text of texts) found.push([...(await findTokens(text)), ...findPrivateKeys(text), ...findValues(text)]);
    for (const { value } of found.flat()) remember(value);
    return texts.map((text, i) => replace(text, found[i]));
  }

  return Object.assign(mask, { repeats: (text: string) => replace(text) });
}
