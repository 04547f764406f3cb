import { type Found, findPrivateKeys, findTokens, findValues } from "./find-secrets.ts";

/** Gives the texts back with each secret value replaced. Lines keep their numbers. */
export type Mask = (texts: readonly string[]) => Promise<string[]>;

export const hasMask = (text: string): boolean => /⟦secret \d+⟧/.test(text);

/** Values are numbered, so that a secret that changed does not look the same as before. */
export function createMask(): Mask {
  const numbers = new Map<string, number>();

  function replace(text: string, found: Found[]): string {
    let masked = "";
    let done = 0;
    for (const { start, value } of found.sort((a, b) => a.start - b.start || b.value.length - a.value.length)) {
      const end = start + value.length;
      if (end <= done) continue;
      if (!numbers.has(value)) numbers.set(value, numbers.size + 1);
      masked += `${text.slice(done, start)}⟦secret ${numbers.get(value)}⟧`;
      done = end;
    }
    return masked + text.slice(done);
  }

  return async (texts) => {
    const masked: string[] = [];
    for (const text of texts) {
      masked.push(replace(text, [...(await findTokens(text)), ...findPrivateKeys(text), ...findValues(text)]));
    }
    return masked;
  };
}
