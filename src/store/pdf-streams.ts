import { constants, inflateSync } from "node:zlib";
import { invalidInput, MIB } from "../spec/source.ts";

export const MAX_UNPACKED_BYTES = 128 * MIB;
const STREAM_START = />>\s*stream\r?\n/g;
const DICTIONARY_BYTES = 2000;
const ADVICE = "Save only the pages that matter.";

/**
 * Unpacks a PDF's text and fonts once, to check them. PDF.js would unpack them without limit, and would read a damaged page
 * as a shorter one. Those of an encrypted file cannot be checked.
 */
export function checkPdfStreams(name: string, bytes: Uint8Array): void {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const text = file.toString("latin1");
  if (!text.slice(-DICTIONARY_BYTES).includes("%%EOF")) throw new Error("its end is missing");
  if (/\/Encrypt\s*(\d+\s+\d+\s+R|<<)/.test(text)) return;
  let room = MAX_UNPACKED_BYTES;
  for (const { index, 0: opening } of text.matchAll(STREAM_START)) {
    const before = text.slice(Math.max(0, index - DICTIONARY_BYTES), index);
    const dictionary = before.slice(before.lastIndexOf(" obj") + 1);
    if (!/\/Filter\s*\[?\s*\/FlateDecode/.test(dictionary) || /\/(Subtype\s*\/Image|EmbeddedFile)\b/.test(dictionary))
      continue;
    const packed = file.subarray(index + opening.length);
    if (/^\s*endstream/.test(packed.toString("latin1", 0, 20))) continue;
    try {
      room -= inflateSync(packed, { maxOutputLength: room + 1, finishFlush: constants.Z_SYNC_FLUSH }).length;
    } catch (error) {
      if (!(error instanceof RangeError)) throw new Error("a part of it is corrupt");
      room = -1;
    }
    if (room < 0) throw invalidInput(`${name} unpacks to more than ${MAX_UNPACKED_BYTES / MIB} MiB. ${ADVICE}`);
  }
}
