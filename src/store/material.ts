import { MootError, messageOf } from "../error.ts";
import { type Reading, refuseLongText } from "../spec/material/reading.ts";
import { invalidInput, type Source } from "../spec/source.ts";
import { either } from "../text/words.ts";
import { decodePage } from "./text.ts";

interface MaterialFormat {
  read(name: string, bytes: Uint8Array, encoding?: string): Promise<Reading>;
  /** What to do when it shows no text. */
  advice: string;
}

const AS_SOURCE = "To send its source code, give it a name that ends in .txt.";

/** Each reader is loaded when a file needs it. */
const FORMATS = {
  pdf: {
    async read(name, bytes) {
      (await import("./pdf-streams.ts")).checkPdfStreams(name, bytes);
      return (await import("../spec/material/pdf.ts")).readPdf(name, bytes);
    },
    advice: "Run text recognition (OCR) on it.",
  },
  office: {
    read: async (name, bytes) => (await import("../spec/material/office.ts")).readOffice(name, bytes),
    advice: "If its words are in pictures, export it as a PDF and run text recognition (OCR) on that.",
  },
  html: {
    read: async (name, bytes, encoding) =>
      (await import("../spec/material/web-page.ts")).readWebPage(name, decodePage(name, bytes, encoding)),
    advice: `If scripts draw the page, open it in a browser and save it as a single file (.mhtml). ${AS_SOURCE}`,
  },
  mhtml: {
    read: async (name, bytes, encoding) => (await import("./web-archive.ts")).readWebArchive(name, bytes, encoding),
    advice: "Save it again once the page has loaded.",
  },
} satisfies Record<string, MaterialFormat>;

export type MaterialType = keyof typeof FORMATS;

/** The marks that readers add, which are no text of the document's own. */
const MARKS = /\[(Slide \d+|Picture[^\n]*?)\]/g;

function damaged(name: string, cause: unknown): MootError {
  const reason = cause instanceof RangeError ? "it is nested too deeply" : messageOf(cause).replace(/\.?(\n.*)?$/s, "");
  return new MootError("invalid-input", `${name} is damaged (${reason}). Save or download it again.`, { cause });
}

/** The text that a person sees in a document, with a note that tells the user what else it holds. */
export async function readMaterial(
  type: MaterialType,
  name: string,
  bytes: Uint8Array,
  encoding?: string,
): Promise<Source> {
  const { read, advice }: MaterialFormat = FORMATS[type];
  const { text, leftOut } = await read(name, bytes, encoding).catch((cause) => {
    throw cause instanceof MootError ? cause : damaged(name, cause);
  });
  if (!text.replace(MARKS, "").trim()) throw invalidInput(`${name} shows no text. ${advice}`);
  refuseLongText(name, Buffer.byteLength(text));
  const without = leftOut.size ? `, without ${either([...leftOut])}` : "";
  const note = `${name} is read as the text that it shows${without}.`;
  const tidied = text.replace(/\n{3,}/g, "\n\n").replace(/^\n+/, "");
  return { name, text: `${tidied.trimEnd()}\n`, note: type === "html" ? `${note} ${AS_SOURCE}` : note };
}
