import type { Picture, Shown } from "../spec/picture.ts";
import { invalidInput, MAX_DOCUMENT_BYTES, MAX_FILE_BYTES } from "../spec/source.ts";
import type { TableSource } from "../spec/table/table.ts";
import { refuseLarge } from "./files.ts";
import type { MaterialType } from "./material.ts";
import { loadBytes, type Project } from "./project.ts";
import { decodeInput, markedEncoding } from "./text.ts";

/** A format other than plain text. */
interface Format {
  extension: string;
  /** With its article: "a PDF". */
  label: string;
  isPicture?: boolean;
}

const LABELS: Record<string, string> = {
  pdf: "a PDF",
  rtf: "an RTF document",
  docx: "a Word document",
  pptx: "a PowerPoint presentation",
  xlsx: "an Excel workbook",
  ods: "an OpenDocument spreadsheet",
  odt: "an OpenDocument text",
  cfb: "an Office file in an old format, or with a password",
};

const PICTURE_TYPES: Record<string, Picture["mediaType"]> = { png: "image/png", apng: "image/png", jpg: "image/jpeg" };

/** These can be written in ASCII alone. Other signatures count only in binary files: a text may start with "BM" or "GIF". */
const ASCII_FORMATS = ["pdf", "rtf", "ps", "eps"];
const ASCII_FORMAT_START = /^(%|\{\\)/;
const SHORTCUT = /\.(gdoc|gsheet|gslides|gdraw|gform|webloc|url)$/i;
const LFS_POINTER = "version https://git-lfs.github.com/spec/";

const DOCUMENT_NAME = /\.(pdf|docx|pptx)$/i;
const WEB_ARCHIVE_NAME = /\.mht(ml)?$/i;
/** An Office file with a password is wrapped in the old format, under this name. */
const LOCKED_PART = Buffer.from("EncryptedPackage", "utf16le");

/** Refuses a file that only says where its content is, and gives the format of any other that is not plain text. */
async function formatOf(name: string, bytes: Uint8Array): Promise<Format | undefined> {
  const start = Buffer.from(bytes.subarray(0, 100)).toString("latin1");
  const advice = "Download the document itself, and name that file.";
  if (SHORTCUT.test(name)) throw invalidInput(`${name} is only a link to an online document. ${advice}`);
  if (start.startsWith(LFS_POINTER))
    throw invalidInput(`${name} is only a Git LFS pointer. Fetch its content with "git lfs pull".`);
  const isBinary = bytes.includes(0) && !markedEncoding(bytes);
  if (!isBinary && !ASCII_FORMAT_START.test(start)) return undefined;
  const { fileTypeFromBuffer } = await import("file-type/core");
  // It throws on an archive that is cut short.
  const type = await fileTypeFromBuffer(bytes).catch(() => ({ ext: "zip", mime: "application/zip" }));
  if (!type || !(isBinary || ASCII_FORMATS.includes(type.ext))) return undefined;
  const isPicture = type.mime.startsWith("image/");
  const noun = isPicture ? "picture" : "file";
  return { extension: type.ext, isPicture, label: LABELS[type.ext] ?? `a ${noun} of type ${type.ext.toUpperCase()}` };
}

async function readPicture(name: string, bytes: Uint8Array, { extension, label }: Format): Promise<Shown> {
  const mediaType = PICTURE_TYPES[extension];
  if (!mediaType) throw invalidInput(`${name} is ${label}. Save it as PNG or JPEG.`);
  const { parsePicture } = await import("./pictures/read.ts");
  return { name, text: "", picture: parsePicture(name, bytes, mediaType) };
}

/** A document is known by its content, and a web page by its name. */
function materialType(name: string, format: Format | undefined, isCode: boolean): MaterialType | undefined {
  const extension = format?.extension ?? "";
  if (extension === "pdf") return "pdf";
  if (/^(do[ct]|pp[ts]|pot)[xm]$/.test(extension) || (extension === "zip" && DOCUMENT_NAME.test(name))) return "office";
  if (WEB_ARCHIVE_NAME.test(name)) return "mhtml";
  return !format && !isCode && /\.html?$/i.test(name) ? "html" : undefined;
}

function whyUnread(format: Format | undefined, bytes: Uint8Array): string {
  if (!format) return "is damaged, or is not what its name says. Save or download it again.";
  if (format.extension !== "cfb") return `is ${format.label}. Save it as a PDF or a .docx file, or as text.`;
  if (Buffer.from(bytes).includes(LOCKED_PART))
    return "is locked with a password. Open it, and save a copy without one.";
  return "is an Office file in an old format. Open it, and save it as .docx, .pptx or PDF.";
}

interface DocumentOptions {
  /** The limit for a text file. */
  maxBytes?: number;
  /** Where the work is on code, an .html file is its source, and not the page that it draws. */
  isCode?: boolean;
}

/** Reads what a model is to be shown: a context, a variant or a council's document. Every such format is decided here. */
export async function loadDocument(project: Project, typed: string, options: DocumentOptions = {}): Promise<Shown> {
  const { maxBytes = MAX_FILE_BYTES, isCode = false } = options;
  const mayBeLarge = DOCUMENT_NAME.test(typed) || WEB_ARCHIVE_NAME.test(typed);
  const { name, bytes } = loadBytes(project, typed, mayBeLarge ? MAX_DOCUMENT_BYTES : MAX_FILE_BYTES);
  const format = await formatOf(name, bytes);
  if (format?.isPicture) return readPicture(name, bytes, format);
  const type = materialType(name, format, isCode);
  if (type) return (await import("./material.ts")).readMaterial(type, name, bytes, project.encoding);
  if (format || DOCUMENT_NAME.test(name)) throw invalidInput(`${name} ${whyUnread(format, bytes)}`);
  refuseLarge(name, bytes.length, maxBytes);
  return decodeInput(name, bytes, project.encoding);
}

/** Reads a file of rows, for `parseTable`. */
export async function loadTable(project: Project, typed: string): Promise<TableSource> {
  const { name, bytes } = loadBytes(project, typed);
  const format = await formatOf(name, bytes);
  if (!format) return decodeInput(name, bytes, project.encoding);
  // Some programs write a workbook that looks like any other archive.
  if (format.extension === "zip" ? /\.xls[xm]$|^stdin$/i.test(name) : /^xl[st][xm]$/.test(format.extension))
    return (await import("../spec/table/xlsx.ts")).unpackWorkbook(name, bytes);
  throw invalidInput(`${name} is ${format.label}. Save the table as .xlsx, CSV, TSV, JSON or JSON Lines.`);
}
