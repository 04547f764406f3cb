import { messageOf } from "../error.ts";
import { quoted } from "../text/words.ts";
import { isRecord } from "./json.ts";
import { flagFor, type OptionSchemas } from "./option.ts";
import { invalidInput, type MemoryFile, type NamedText } from "./source.ts";

// A program may give a value where a command names a file. Each value becomes a file in memory, and a placeholder
// such as `<profile>.json` takes the place of its path, so that one reader checks both.

type Files = Map<string, MemoryFile>;

const EXTENSION = /\.\w{1,8}$/;

function isText(value: unknown): value is NamedText {
  if (!isRecord(value)) return false;
  const { name = "", text, ...rest } = value;
  return typeof name === "string" && typeof text === "string" && Object.keys(rest).length === 0;
}

/** `JSON.stringify` would turn these into null or an empty object, or leave them out. */
function refuseLoss(key: string, value: unknown): unknown {
  const isLost =
    ["function", "symbol"].includes(typeof value) ||
    (typeof value === "number" && !Number.isFinite(value)) ||
    (typeof value === "object" && value && !Array.isArray(value) && (Symbol.iterator in value || "then" in value));
  if (isLost) throw new Error(`${key ? quoted(key) : "it"} is ${String(value).slice(0, 40)}`);
  return value;
}

function jsonOf(place: string, value: object): string {
  try {
    return JSON.stringify(value, refuseLoss);
  } catch (error) {
    const [cause] = messageOf(error).split("\n");
    const advice = "Give only plain objects, arrays, strings, finite numbers, booleans and null.";
    throw invalidInput(`"${place}" is not plain data: ${cause}. ${advice}`);
  }
}

function addText(files: Files, place: string, value: unknown, usualName = `<${place}>`): string {
  if (typeof value === "string") return value;
  if (!isText(value)) throw invalidInput(`"${place}" must be a path, { text } or { name, text }, each a string.`);
  const placeholder = `<${place}>${EXTENSION.exec(value.name ?? "")?.[0] ?? ""}`;
  files.set(placeholder, { name: value.name || usualName, bytes: Buffer.from(value.text) });
  return placeholder;
}

function addData(files: Files, place: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (isText(value)) return addText(files, place, value);
  const name = `<${place}>.json`;
  files.set(name, { name, bytes: Buffer.from(jsonOf(place, value)) });
  return name;
}

function addTexts(files: Files, key: string, list: unknown): unknown {
  return Array.isArray(list) ? list.map((value, i) => addText(files, `${key}[${i}]`, value)) : list;
}

/** An object by name, as a list of `NAME=FILE`. A list under a name gives one entry for each item. */
function addNamedTexts(files: Files, key: string, byName: unknown): unknown {
  if (!isRecord(byName)) return byName;
  return Object.entries(byName).flatMap(([name, value]) => {
    if (value === undefined) return [];
    if (!Array.isArray(value)) return `${name}=${addText(files, `${key}.${name}`, value)}`;
    return value.map((item, i) => `${name}=${addText(files, `${key}.${name}[${i}]`, item, `${name} ${i + 1}`)}`);
  });
}

const ADDERS = { data: addData, texts: addTexts, namedTexts: addNamedTexts };

/** An input with placeholders in place of its values, and the files that they stand for. */
export function valuesAsFiles(options: OptionSchemas, given: unknown): { input: unknown; files: Files } {
  const files: Files = new Map();
  if (typeof given !== "object" || given === null || Array.isArray(given)) return { input: given, files };
  const entries = Object.entries(given).map(([key, value]) => {
    const takes = flagFor(options[key])?.takes;
    return [key, takes ? ADDERS[takes](files, key, value) : value];
  });
  return { input: Object.fromEntries(entries), files };
}
