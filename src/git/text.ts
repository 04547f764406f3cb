import { isUtf8 } from "node:buffer";
import type { Altered } from "../spec/change.ts";

/** A file's bytes as a model can read them. */
export interface DecodedText {
  text: string;
  altered: Altered["reason"][];
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it looks for
const CONTROL = /[\0-\x08\x0e-\x1a]/g;
const SAMPLE_BYTES = 8000;

const byteMarker = (byte: string): string => `⟦${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}⟧`;

/** In a line that is not UTF-8, each byte outside ASCII is written as its number. So different lines stay different. */
export function escapeBytes(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  const decodeLine = (line: string): string => {
    const raw = Buffer.from(line, "latin1");
    return isUtf8(raw) ? raw.toString() : line.replace(/[\x80-\xff]/g, byteMarker);
  };
  return bytes.toString("latin1").split("\n").map(decodeLine).join("\n");
}

function utf16Encoding(bytes: Buffer): string | undefined {
  if (!bytes.includes(0)) return undefined;
  return { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
}

/** Judged by the first bytes. Source may hold a NUL or two, but one odd byte makes a data file binary. */
export function isBinary(bytes: Buffer, isData: boolean): boolean {
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const start = sample.toString("latin1");
  if (isData && !start.startsWith("#!")) return start.startsWith("%PDF") || sample.includes(0) || !isUtf8(bytes);
  if (!sample.includes(0) || utf16Encoding(sample)) return false;
  return (start.match(CONTROL)?.length ?? 0) > 2 + sample.length / 20;
}

export function decodeText(bytes: Buffer): DecodedText {
  const utf16 = utf16Encoding(bytes);
  const decoded = utf16 ? new TextDecoder(utf16).decode(bytes) : escapeBytes(bytes);
  const text = decoded.replace(CONTROL, byteMarker);
  const altered: DecodedText["altered"] = [];
  if (utf16) altered.push("UTF-16");
  else if (!isUtf8(bytes)) altered.push("not UTF-8");
  if (text !== decoded) altered.push("control bytes");
  return { text, altered };
}

const PLOT_TYPE = /^(image\/|video\/|application\/(pdf$|vnd\.(plotly|vega|bokehjs|holoviews)))/;

export const isNotebook = (path: string): boolean => path.endsWith(".ipynb");

/** A notebook without its pictures, laid out as Jupyter saves it. One that is not JSON stays as it is. */
export function withoutPlots(notebook: DecodedText): DecodedText {
  const altered = new Set(notebook.altered);
  const dropPlot = (key: string, value: unknown): unknown => {
    if (!PLOT_TYPE.test(key)) return value;
    altered.add("plots left out");
    return "⟦plot⟧";
  };
  try {
    return { text: `${JSON.stringify(JSON.parse(notebook.text), dropPlot, 1)}\n`, altered: [...altered] };
  } catch {
    return notebook;
  }
}
