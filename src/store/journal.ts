import fs from "node:fs";
import { crc32 } from "node:zlib";

// A line is its entry's JSON with one more field, `sum`: the CRC-32 of all that comes before it.
const SUM = ',"sum":';
const NEWLINE = 0x0a;
const CHUNK_BYTES = 1 << 20;

export function renderLine(entry: object): string {
  const body = JSON.stringify(entry).slice(0, -1);
  return `${body}${SUM}${crc32(body)}}\n`;
}

function parseLine<T>(line: string): T | undefined {
  const end = line.lastIndexOf(SUM);
  const body = line.slice(0, end);
  return line.slice(end).trimEnd() === `${SUM}${crc32(body)}}` ? JSON.parse(`${body}}`) : undefined;
}

/** Calls `visit` for each line that has its newline. Returns where they end, and what follows them. */
function readLines(file: string, from: number, visit: (line: string) => void): { bytes: number; tail: string } {
  const descriptor = fs.openSync(file, "r");
  let bytes = from;
  let rest = Buffer.alloc(0);
  try {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    const read = (): number => fs.readSync(descriptor, chunk, { position: bytes + rest.length });
    for (let size = read(); size > 0; size = read()) {
      const data = Buffer.concat([rest, chunk.subarray(0, size)]);
      let start = 0;
      for (let end = data.indexOf(NEWLINE); end >= 0; end = data.indexOf(NEWLINE, start)) {
        visit(data.toString("utf8", start, end));
        start = end + 1;
      }
      bytes += start;
      rest = data.subarray(start);
    }
  } finally {
    fs.closeSync(descriptor);
  }
  return { bytes, tail: rest.toString() };
}

export interface JournalRead {
  /** The numbers of lines that fail their checksum. They are left out. */
  damaged: number[];
  /** Where the last whole line ends. */
  bytes: number;
  /** The last entry is sound, and lacks only its newline. */
  unterminated?: boolean;
}

/** Passes each sound entry to `visit`, in order, in constant memory. A torn last line is ignored. `from` is where a line begins. */
export function readJournal<T extends object>(file: string, visit: (entry: T) => void, from = 0): JournalRead {
  if (!fs.existsSync(file)) return { damaged: [], bytes: 0 };
  const damaged: number[] = [];
  let number = 0;
  const { bytes, tail } = readLines(file, from, (line) => {
    const entry = parseLine<T>(line);
    number += 1;
    if (entry) visit(entry);
    else if (line.trim()) damaged.push(number);
  });
  const last = parseLine<T>(tail);
  if (last) visit(last);
  return { damaged, bytes, unterminated: last !== undefined };
}

/** The sound entries that may have one of these texts as a value. No other line is parsed, which makes this quick. */
export function entriesWith<T extends object>(file: string, values: readonly string[]): T[] {
  if (!fs.existsSync(file)) return [];
  const marks = values.map((value) => JSON.stringify(value));
  const entries: T[] = [];
  const visit = (line: string): void => {
    const entry = marks.some((mark) => line.includes(mark)) && parseLine<T>(line);
    if (entry) entries.push(entry);
  };
  visit(readLines(file, 0, visit).tail);
  return entries;
}

export interface JournalWriter<T> {
  /** Once this returns, the entry survives the death of the process. */
  append(entry: T): void;
  close(): void;
}

export function openToAppend(file: string): number {
  const { O_WRONLY, O_CREAT, O_APPEND, O_NOFOLLOW } = fs.constants;
  return fs.openSync(file, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW);
}

/** Opens a journal to add to it. The caller holds the folder's lock, and read the journal under that lock. */
export function openJournal<T extends object>(file: string, read: JournalRead): JournalWriter<T> {
  const descriptor = openToAppend(file);
  let end = read.bytes;
  let torn = fs.fstatSync(descriptor).size > end;
  const append = (entry: object): void => {
    const line = Buffer.from(renderLine(entry));
    if (torn) fs.truncateSync(file, end);
    // A full disk can stop a write halfway, so the tail counts as torn until the write has returned.
    torn = true;
    fs.appendFileSync(descriptor, line);
    torn = false;
    end += line.length;
  };
  if (read.unterminated) {
    fs.appendFileSync(descriptor, "\n");
    end = fs.fstatSync(descriptor).size;
    torn = false;
  }
  return {
    append,
    close() {
      if (end > read.bytes) fs.fsyncSync(descriptor);
      fs.closeSync(descriptor);
    },
  };
}
