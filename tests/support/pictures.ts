import { crc32, deflateSync } from "node:zlib";

export function pngChunk(type, data = "") {
  const body = Buffer.concat([Buffer.from(type), Buffer.from(data)]);
  const chunk = Buffer.concat([Buffer.alloc(4), body, Buffer.alloc(4)]);
  chunk.writeUInt32BE(body.length - 4);
  chunk.writeUInt32BE(crc32(body), body.length + 4);
  return chunk;
}

/** A PNG in one shade of grey, unless `pixels(width)` gives each row. `chunks` go after its header. */
export function png({ width = 40, height = 30, shade = 0, chunks = [], pixels } = {}) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const rows = Array.from({ length: height }, () => [Buffer.alloc(1), pixels?.(width) ?? Buffer.alloc(width, shade)]);
  const data = pngChunk("IDAT", deflateSync(Buffer.concat(rows.flat()), { level: 1 }));
  const signature = Buffer.from("89504e470d0a1a0a", "hex");
  return Buffer.concat([signature, pngChunk("IHDR", header), ...chunks, data, pngChunk("IEND")]);
}

/** Grey and progressive, 24 by 16 pixels, as Pillow wrote it. */
const JPEG = Buffer.from(
  "/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAFA3PEY8MlBGQUZaVVBfeMiCeG5uePWvuZHI////////////////////////////////////////////////////wgALCAAQABgBAREA/8QAFQABAQAAAAAAAAAAAAAAAAAAAAL/2gAIAQEAAAABkH//xAAUEAEAAAAAAAAAAAAAAAAAAAAg/9oACAEBAAEFAl//xAAUEAEAAAAAAAAAAAAAAAAAAAAg/9oACAEBAAY/Al//xAAUEAEAAAAAAAAAAAAAAAAAAAAg/9oACAEBAAE/IV//2gAIAQEAAAAQA//EABQQAQAAAAAAAAAAAAAAAAAAACD/2gAIAQEAAT8QX//Z",
  "base64",
);

export function jpegSegment(marker, data) {
  const segment = Buffer.concat([Buffer.from([0xff, marker, 0, 0]), Buffer.from(data)]);
  segment.writeUInt16BE(segment.length - 2, 2);
  return segment;
}

/** That JPEG, with `segments` at its start. */
export const jpeg = (...segments) => Buffer.concat([JPEG.subarray(0, 2), ...segments, JPEG.subarray(2)]);

/** Exif data that holds an orientation, followed by `text`. */
export const exif = (orientation, text = "") =>
  Buffer.concat([
    Buffer.from(`4d4d002a0000000800010112000300000001000${orientation}000000000000`, "hex"),
    Buffer.from(text),
  ]);

export const exifSegment = (...args) => jpegSegment(0xe1, Buffer.concat([Buffer.from("Exif\0\0"), exif(...args)]));

/** The pictures in a request of any protocol, in base64. */
export function picturesIn(body) {
  const found = JSON.stringify(body).matchAll(/(?:"data":"|data:image\/(?:png|jpeg);base64,)([\w+/=]+)/g);
  return [...found].map(([, data]) => data);
}

export const base64 = (bytes) => bytes.toString("base64");
