import { crc32, inflateSync } from "node:zlib";
import type { Cleaned } from "../../spec/picture.ts";

const SIGNATURE_BYTES = 8;
/** A chunk's length, type and checksum. */
const FRAME_BYTES = 12;
/** The chunks that decide what is seen. */
const KEPT = ["IHDR", "PLTE", "tRNS", "IDAT", "IEND", "gAMA", "cHRM", "sRGB", "iCCP", "cICP", "sBIT"];
/** An Exif orientation from 2 to 8, in either byte order. */
const TURNED = /0112000300000001000[2-8]|12010300010000000[2-8]00/;

/** A little over 8,000 by 8,000 pixels of eight bytes. */
const MAX_PIXEL_BYTES = 520e6;

function unpacks(data: Buffer[]): boolean {
  try {
    return inflateSync(Buffer.concat(data), { maxOutputLength: MAX_PIXEL_BYTES }).length > 0;
  } catch {
    return false;
  }
}

/** A PNG without its text, Exif and other metadata. Nothing if it is damaged. */
export function cleanPng(file: Buffer): Cleaned | undefined {
  const kept = [file.subarray(0, SIGNATURE_BYTES)];
  const types = new Set<string>();
  const data: Buffer[] = [];
  let isTurned = false;
  for (let at = SIGNATURE_BYTES; !types.has("IEND"); ) {
    if (at + FRAME_BYTES > file.length) return undefined;
    const end = at + FRAME_BYTES + file.readUInt32BE(at);
    if (end > file.length || crc32(file.subarray(at + 4, end - 4)) !== file.readUInt32BE(end - 4)) return undefined;
    const type = file.toString("latin1", at + 4, at + 8);
    types.add(type);
    if (KEPT.includes(type)) kept.push(file.subarray(at, end));
    if (type === "IDAT") data.push(file.subarray(at + 8, end - 4));
    if (type === "eXIf") isTurned = TURNED.test(file.toString("hex", at, end));
    at = end;
  }
  const rareKind = types.has("acTL") ? "an animated PNG" : undefined;
  return { bytes: Buffer.concat(kept), unpacks: () => unpacks(data), isTurned, rareKind };
}
