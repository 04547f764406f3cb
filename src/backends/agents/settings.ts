import fs from "node:fs";
import { MootError } from "../../error.ts";

type Parse = (text: string) => unknown;

/** A CLI's own settings. Broken ones are an error, since they may name the provider that prompts should go to. */
export function parseSettings<T extends object>(name: string, text: string, parse: Parse): Partial<T> {
  try {
    return (text.trim() && (parse(text) as T)) || {};
  } catch (error) {
    // The parser's message quotes the text around the fault, which may hold a key.
    const { line, lineNumber = line } = error as { line?: number; lineNumber?: number };
    throw new MootError(
      "backend",
      `${name} has a syntax error${lineNumber ? ` on line ${lineNumber}` : ""}. Correct it.`,
    );
  }
}

export const loadSettings = <T extends object>(file: string, parse: Parse): Partial<T> =>
  fs.existsSync(file) ? parseSettings<T>(file, new TextDecoder().decode(fs.readFileSync(file)), parse) : {};
