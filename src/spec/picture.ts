import { invalidInput, type Source } from "./source.ts";

/** A PNG or JPEG without its metadata. */
export interface Picture {
  /** Where it lies in a run's folder. It is named after its content, so the name gives nothing away. */
  file: string;
  mediaType: "image/png" | "image/jpeg";
  width: number;
  height: number;
  /** Its bytes, in base64. */
  data: string;
}

/** A file that a model is to be shown. A picture's `text` is empty. */
export interface Shown extends Source {
  picture?: Picture;
}

/** A picture's file without its metadata, and what was found in it. */
export interface Cleaned {
  bytes: Buffer;
  /** Whether its pixels unpack. It is slow for a huge picture. */
  unpacks?(): boolean;
  /** Its metadata said to turn or mirror it. */
  isTurned?: boolean;
  /** What it is, where models cannot read it: "an animated PNG". */
  rareKind?: string;
}

/** With more in one request, Anthropic takes only small pictures. */
export const MAX_PICTURES = 20;
/** In base64 this leaves room for the text in 20 MB, the smallest request limit among the providers. */
export const MAX_TOTAL_BYTES = 14e6;

/** Refuses pictures that do not fit in one call together. */
export function refuseTooManyPictures(pictures: readonly Picture[]): void {
  if (pictures.length > MAX_PICTURES)
    throw invalidInput(`One brief would hold ${pictures.length} pictures; the limit is ${MAX_PICTURES}. Use fewer.`);
  const bytes = pictures.reduce((sum, { data }) => sum + Buffer.byteLength(data, "base64"), 0);
  if (bytes <= MAX_TOTAL_BYTES) return;
  const advice = "Scale them down, or save them as JPEG.";
  throw invalidInput(
    `The pictures of one brief have ${bytes} bytes; the limit is ${MAX_TOTAL_BYTES / 1e6} MB. ${advice}`,
  );
}

/** The texts and the pictures among files, each under its key. */
export function splitShown(files: [key: string, file: Shown][]) {
  const texts = files.flatMap(([key, { text, picture }]) => (picture ? [] : [[key, text] as const]));
  const pictures = files.flatMap(([key, { picture }]) => (picture ? [[key, picture] as const] : []));
  return { contexts: Object.fromEntries(texts), pictures: Object.fromEntries(pictures) };
}
