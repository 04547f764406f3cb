import { unpackXml } from "../office/archive.ts";
import { mainPart } from "../office/parts.ts";
import { MIB } from "../source.ts";
import type { Reading } from "./reading.ts";
import { readSlides } from "./slides.ts";
import { readWord } from "./word.ts";

/** Pictures do not count, since they are never unpacked. */
export const MAX_UNPACKED_BYTES = 32 * MIB;

/** Reads a .docx or a .pptx file, whichever its content is. */
export function readOffice(name: string, bytes: Uint8Array): Reading {
  const part = mainPart(unpackXml(name, bytes, MAX_UNPACKED_BYTES, "Save a copy with only the pages that matter."));
  if (part.root.name === "document") return readWord(part);
  if (part.root.name === "presentation") return readSlides(part);
  throw new Error("it holds neither a document nor slides");
}
