import { getDocumentProxy } from "unpdf";
import { ranges } from "../../text/ranges.ts";
import { invalidInput } from "../source.ts";
import { type PdfPage, readPage } from "./pdf-page.ts";
import { hasBodyText, isPictured } from "./pdf-scans.ts";
import { paragraphs, type Reading, refuseLongText } from "./reading.ts";

export const MAX_PAGES = 1000;
const OCR = "text recognition (OCR) on it";
/** What a font gives when it does not say which letters its shapes stand for. */
const NO_LETTER = /[\p{Cc}\p{Co}\ufffd]/gu;
const MOST_NO_LETTERS = 0.2;

const pagesInWords = (numbers: number[]): string => `${numbers.length === 1 ? "page" : "pages"} ${ranges(numbers)}`;

const isGarbled = (text: string): boolean => {
  const printed = text.replace(/\s/g, "");
  return (printed.match(NO_LETTER)?.length ?? 0) > printed.length * MOST_NO_LETTERS;
};

async function open(name: string, bytes: Uint8Array, onMissingFont: () => void) {
  /** PDF.js asks this for the character tables of some Asian fonts, and leaves out their text when it gets none. */
  class BinaryDataFactory {
    async fetch({ kind }: { kind: string }): Promise<never> {
      if (kind === "cMapUrl") onMissingFont();
      throw new Error("not bundled");
    }
  }
  try {
    // It takes the bytes for its own, and would print warnings on standard output.
    return await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0, BinaryDataFactory });
  } catch (error) {
    if ((error as Error).name !== "PasswordException") throw error;
    throw invalidInput(`${name} is locked with a password. Open it, and save a copy without one.`);
  }
}

/** Blank pages pass. Once one page proves to be a picture, all without text are named, so as not to decode them all. */
async function refuseScans(name: string, textless: PdfPage[]): Promise<void> {
  for (const [i, page] of textless.entries()) {
    if (!(await isPictured(page))) continue;
    const pages = pagesInWords(textless.slice(i).map(({ pageNumber }) => pageNumber));
    const advice = `Run ${OCR}, or save a copy without ${pages}.`;
    throw invalidInput(`${name} has a scan or a picture in place of text on ${pages}. ${advice}`);
  }
}

export async function readPdf(name: string, bytes: Uint8Array): Promise<Reading> {
  let lacksFont = false;
  const pdf = await open(name, bytes, () => (lacksFont = true));
  try {
    if (pdf.numPages > MAX_PAGES)
      throw invalidInput(`${name} has ${pdf.numPages} pages; the limit is ${MAX_PAGES}. Save only those that matter.`);
    const leftOut = new Set(["any pictures"]);
    const texts: string[] = [];
    const textless: PdfPage[] = [];
    let hasText = false;
    let textBytes = 0;
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      const { text, pieces } = await readPage(page, leftOut);
      if (lacksFont || isGarbled(text)) {
        const advice = `Export it again with its fonts embedded, or run ${OCR}.`;
        throw invalidInput(`${name} uses a font on page ${number} whose letters cannot be read. ${advice}`);
      }
      textBytes += Buffer.byteLength(text);
      refuseLongText(name, textBytes);
      hasText ||= pieces.length > 0;
      if (!hasBodyText(page, pieces)) textless.push(page);
      texts.push(pdf.numPages > 1 ? `[Page ${number}]\n${text}` : text);
    }
    if (!hasText)
      throw invalidInput(`${name} holds no text: it may be a scan. Run ${OCR}, or name the original document.`);
    await refuseScans(name, textless);
    leftOut.delete("pictures");
    return { text: paragraphs(texts), leftOut };
  } finally {
    await pdf.destroy();
  }
}
