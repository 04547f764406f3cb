import { MootError } from "../error.ts";

/** A user's file, already read. `name` is how messages refer to it. */
export interface Source {
  name: string;
  text: string;
  /** Where `text` is a piece of the file: the line that it starts on. */
  firstLine?: number;
  /** In another tool's file, the only key that Moot reads and checks. */
  part?: string;
  /** For the user, where `text` is not the file as it is. */
  note?: string;
}

/** A text in place of a file. Its `name` labels it, and an extension says how to read it, as a file's would. */
export interface NamedText {
  name?: string;
  text: string;
}

/** A table in place of a file: one object for each row. */
export type Rows = readonly object[];

/** What a value that a program gave is read as. */
export interface MemoryFile {
  name: string;
  bytes: Uint8Array;
}

/** An object or a list is read as JSON under such a name. Whoever gave it never saw that text, or its lines. */
export const isValueName = (name: string): boolean => /^<\w+>\.json$/.test(name);

export const MIB = 1024 * 1024;
export const MAX_FILE_BYTES = 16 * MIB;
/** Most of a large PDF or Office file is pictures, which are not read. */
export const MAX_DOCUMENT_BYTES = 128 * MIB;
export const MAX_REPLY_BYTES = MIB;
export const MAX_UNITS = 100_000;

export const invalidInput = (message: string): MootError => new MootError("invalid-input", message);
