import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { rename } from "../disk/rename.ts";
import { MootError, systemCode } from "../error.ts";
import { invalidInput, MAX_FILE_BYTES, MIB, type Source } from "../spec/source.ts";
import { decode } from "./text.ts";

export function refuseLarge(name: string, size: number, maxBytes: number): void {
  if (size <= maxBytes) return;
  throw invalidInput(`${name} has ${size} bytes; the limit is ${maxBytes / MIB} MiB. Use a smaller file.`);
}

/** Reads a file at a path that is already trusted. */
export function readBytes(file: string, name: string, maxBytes: number): Uint8Array {
  const stat = fs.statSync(file, { throwIfNoEntry: false });
  if (!stat) throw new MootError("not-found", `${name} does not exist. Check the path.`);
  if (!stat.isFile()) throw invalidInput(`${name} is not a regular file. Name a file.`);
  refuseLarge(name, stat.size, maxBytes);
  return fs.readFileSync(file);
}

/** Reads a text file at a path that is already trusted. */
export const loadFile = (file: string, name = file, maxBytes = MAX_FILE_BYTES): Source =>
  decode(name, readBytes(file, name, maxBytes));

/** Gives a new file the owner and mode of the one that it replaces, where the user and the file system may. */
function keepAccess(file: string, { mode, uid, gid }: fs.Stats): void {
  try {
    fs.chmodSync(file, mode);
    fs.chownSync(file, uid, gid);
  } catch (error) {
    if (!["EPERM", "EINVAL", "ENOSYS", "ENOTSUP"].includes(systemCode(error) ?? "")) throw error;
  }
}

/** Replaces a file in one step, making its folder if need be. What can be derived again skips the wait for the disk. */
export function writeAtomic(file: string, text: string | Iterable<string | Buffer>, { durable = false } = {}): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const staged = path.join(path.dirname(file), `.${randomUUID()}`);
  // A link is replaced and never followed, since a cloned repository could have aimed it anywhere.
  const earlier = fs.lstatSync(file, { throwIfNoEntry: false });
  const kept = earlier?.isFile() ? earlier : undefined;
  try {
    // Its owner may write to it until the last piece is in.
    const mode = kept && kept.mode | 0o200;
    for (const piece of typeof text === "string" ? [text] : text)
      fs.appendFileSync(staged, piece, { flush: durable, mode });
    if (kept) keepAccess(staged, kept);
    rename(staged, file);
  } catch (error) {
    fs.rmSync(staged, { force: true });
    throw error;
  }
}

/** A folder's names; none if it does not exist. */
export function listFolder(folder: string): string[] {
  try {
    return fs.readdirSync(folder);
  } catch (error) {
    if (systemCode(error) === "ENOENT") return [];
    throw error;
  }
}

/** The content of a regular file. A link is not followed, and counts as missing. */
export const readUnlessLink = (file: string): Buffer | undefined =>
  fs.lstatSync(file, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(file) : undefined;

export const prettyJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

const LIST_PIECE = 1000;

/** The same text in pieces, so that an object which ends in a long list is never in memory as one text. */
export function* prettyJsonPieces(value: object): Generator<string> {
  const [key = "", list] = Object.entries(value).at(-1) ?? [];
  if (!Array.isArray(list) || list.length <= LIST_PIECE) return yield prettyJson(value);
  yield prettyJson({ ...value, [key]: [] }).slice(0, -"]\n}\n".length);
  for (let at = 0; at < list.length; at += LIST_PIECE) {
    const nested = JSON.stringify([list.slice(at, at + LIST_PIECE)], null, 2);
    yield (at ? "," : "") + nested.slice("[\n  [".length, -"\n  ]\n]".length);
  }
  yield "\n  ]\n}\n";
}

/** Makes a file, whole, unless it exists. Of several callers, exactly one is told true. */
export function createAtomic(file: string, text: string): boolean {
  const staged = path.join(path.dirname(file), `.${randomUUID()}`);
  writeAtomic(staged, text, { durable: true });
  try {
    fs.linkSync(staged, file);
    return true;
  } catch (error) {
    if (systemCode(error) === "EEXIST") return false;
    throw error;
  } finally {
    fs.rmSync(staged);
  }
}
