import { type ImageMeta, imageMeta } from "image-meta";
import type { Picture } from "../../spec/picture.ts";
import { invalidInput } from "../../spec/source.ts";
import { digest } from "../../text/digest.ts";
import { shellWord } from "../../text/escape.ts";
import { cleanJpeg } from "./jpeg.ts";
import { cleanPng } from "./png.ts";

// Anthropic's limits, which are the tightest: 8,000 pixels a side, and 10 MB in base64.
export const MAX_SIDE = 8000;
export const MAX_BYTES = 7.5e6;

const damaged = (name: string) =>
  invalidInput(`${name} is a damaged picture, or was cut short. Export or download it again.`);

function measure(file: Buffer): ImageMeta | undefined {
  try {
    return imageMeta(file);
  } catch {
    return undefined;
  }
}

/** Checks a PNG or JPEG, and removes its metadata, which can hold a place, a name or an uncropped thumbnail. */
export function parsePicture(name: string, content: Uint8Array, mediaType: Picture["mediaType"]): Picture {
  const file = Buffer.from(content);
  const isPng = mediaType === "image/png";
  const extension = isPng ? "png" : "jpg";
  const cleaned = isPng ? cleanPng(file) : cleanJpeg(file);
  const { width = 0, height = 0, orientation = 1 } = measure(file) ?? {};
  if (cleaned?.rareKind)
    throw invalidInput(`${name} is ${cleaned.rareKind}, which models do not read. Save it as a plain PNG or JPEG.`);
  if (!cleaned || !width || !height) throw damaged(name);
  const { bytes, isTurned } = cleaned;
  if (Math.max(width, height) > MAX_SIDE) {
    const advice = "Scale it down, or cut it into parts.";
    throw invalidInput(`${name} has ${width} by ${height} pixels; the limit is ${MAX_SIDE} a side. ${advice}`);
  }
  if (bytes.length > MAX_BYTES) {
    const advice = "Scale it down to 2500 pixels a side, which is about as much as a model sees.";
    throw invalidInput(`${name} has ${bytes.length} bytes; a picture's limit is ${MAX_BYTES / 1e6} MB. ${advice}`);
  }
  if (cleaned.unpacks?.() === false) throw damaged(name);
  if (isTurned || (orientation >= 2 && orientation <= 8)) {
    const cause = "is stored turned or mirrored, and only its metadata says so, which models do not read";
    const command = `magick ${shellWord(name)} -auto-orient upright.${extension}`;
    throw invalidInput(`${name} ${cause}. Use a screenshot of it, or turn it with ImageMagick: ${command}`);
  }
  return { file: `pictures/${digest(bytes)}.${extension}`, mediaType, width, height, data: bytes.toString("base64") };
}
