import fs from "node:fs";
import { backendError } from "../contract.ts";

/** Where projects keep their keys. An agent with file tools may not read them. */
export const KEY_FILES = [".env", ".env.local", ".env.*.local", ".env.production"];

type Parse = (text: string) => unknown;

/** A CLI's own settings. Broken ones are an error, since they may name the provider that prompts should go to. */
export function parseSettings<T extends object>(name: string, text: string, parse: Parse): Partial<T> {
  try {
    return (text.trim() && (parse(text) as T)) || {};
  } catch (error) {
    // The parser's message quotes the text around the fault, which may hold a key.
    const { line, lineNumber = line } = error as { line?: number; lineNumber?: number };
    throw backendError(`${name} has a syntax error${lineNumber ? ` on line ${lineNumber}` : ""}. Correct it.`);
  }
}

export const loadSettings = <T extends object>(file: string, parse: Parse): Partial<T> =>
  fs.existsSync(file) ? parseSettings<T>(file, new TextDecoder().decode(fs.readFileSync(file)), parse) : {};

export const pick = <T extends object>(settings: T, keys: readonly string[]): Partial<T> =>
  Object.fromEntries(Object.entries(settings).filter(([key]) => keys.includes(key))) as Partial<T>;
