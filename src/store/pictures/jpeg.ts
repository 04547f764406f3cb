import type { Cleaned } from "../../spec/picture.ts";

const START_OF_SCAN = 0xda;
const END = 0xd9;
const COMMENT = 0xfe;
/** Frames that are lossless, hierarchical or arithmetic-coded, which few decoders read. */
const RARE_FRAMES = [0xc3, 0xc5, 0xc6, 0xc7, 0xc9, 0xca, 0xcb, 0xcd, 0xce, 0xcf];
/** The application segments that decide colours. A longer JFIF segment holds a thumbnail. */
const ABOUT_COLOUR = /^(JFIF\0.{9}$|ICC_PROFILE\0|Adobe)/s;

function isMetadata(marker: number, segment: Buffer): boolean {
  const isApplication = marker >= 0xe0 && marker <= 0xef;
  return marker === COMMENT || (isApplication && !ABOUT_COLOUR.test(segment.toString("latin1", 4, 24)));
}

/** Where the next marker starts, or -1. In a scan's data, 0xFF is followed by zero or by a restart marker. */
function nextMarker(file: Buffer, from: number): number {
  for (let at = file.indexOf(0xff, from); at >= 0; at = file.indexOf(0xff, at + 1)) {
    const next = file[at + 1] ?? 0;
    const isRestart = next >= 0xd0 && next <= 0xd7;
    if (next !== 0 && next !== 0xff && !isRestart) return at;
  }
  return -1;
}

/** A JPEG without Exif, XMP, comments, or what phones add after its end, such as a video. Nothing if it is damaged. */
export function cleanJpeg(file: Buffer): Cleaned | undefined {
  const kept = [file.subarray(0, 2)];
  const markers = new Set<number>();
  let at = nextMarker(file, 2);
  while (file[at + 1] !== END) {
    if (at < 0 || at + 4 > file.length) return undefined;
    const marker = file[at + 1] as number;
    const end = at + 2 + file.readUInt16BE(at + 2);
    const next = nextMarker(file, end);
    if (next < 0) return undefined;
    const segment = file.subarray(at, marker === START_OF_SCAN ? next : end);
    if (!isMetadata(marker, segment)) kept.push(segment);
    markers.add(marker);
    at = next;
  }
  if (!markers.has(START_OF_SCAN)) return undefined;
  const isRare = RARE_FRAMES.some((marker) => markers.has(marker));
  const bytes = Buffer.concat([...kept, file.subarray(at, at + 2)]);
  return { bytes, rareKind: isRare ? "a lossless or arithmetic-coded JPEG" : undefined };
}
