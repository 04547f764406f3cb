import { isUtf8 } from "node:buffer";
import * as z from "zod";
import { option } from "../spec/option.ts";
import { invalidInput, type Source } from "../spec/source.ts";
import { lineIn } from "../spec/syntax.ts";

const MARKS: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };

function isEncoding(name: string): boolean {
  try {
    return Boolean(new TextDecoder(name));
  } catch {
    return false;
  }
}

/** The field of every operation that reads a user's file. */
export const encodingInput = option(
  z.string().refine(isEncoding, "must name an encoding, such as windows-1252, shift_jis, gbk or utf-16le"),
  "<name>",
  "the encoding of any file that is not UTF-8, such as windows-1252",
);

/** The encoding that a byte-order mark for UTF-16 declares. */
export const markedEncoding = (bytes: Uint8Array): string | undefined =>
  MARKS[Buffer.from(bytes.subarray(0, 2)).toString("hex")];

/** Nothing is guessed: a byte-order mark decides, then UTF-8, then the encoding that the user named. No text holds NUL. */
function textOf(bytes: Uint8Array, named = "utf-8"): string | undefined {
  const encoding = markedEncoding(bytes) ?? (isUtf8(bytes) && !bytes.includes(0) ? "utf-8" : named);
  const decoder = new TextDecoder(encoding, { fatal: true });
  try {
    // Unless it streams, Node 20 reads windows-1252 as Latin-1, which lacks € and curly quotes.
    const text = decoder.decode(bytes, { stream: encoding !== "utf-8" }) + decoder.decode();
    return text.includes("\0") ? undefined : text;
  } catch {
    return undefined;
  }
}

/** For a file that Moot finds by itself, to which no `--encoding` applies. */
export function decode(name: string, bytes: Uint8Array): Source {
  const text = textOf(bytes);
  if (text !== undefined) return { name, text };
  throw invalidInput(`${name} is not UTF-8 text. Save it as plain text in UTF-8.`);
}

/** For a file that the user named. */
export function decodeInput(name: string, bytes: Uint8Array, encoding?: string): Source {
  const text = textOf(bytes, encoding);
  if (text !== undefined) return { name, text };
  const nul = isUtf8(bytes) && !encoding ? bytes.indexOf(0) : -1;
  if (nul >= 0) {
    const place = lineIn({ name, text: Buffer.from(bytes.subarray(0, nul)).toString("latin1") }, nul);
    const advice = "Delete it. If the file is UTF-16, add --encoding utf-16le.";
    throw invalidInput(`${place} holds a NUL character, so it is not UTF-8 text. ${advice}`);
  }
  const expected = encoding ? `neither UTF-8 nor ${encoding}` : "not UTF-8";
  const usual = "windows-1252, which Windows uses in Western Europe and the Americas";
  const example = bytes.includes(0) ? "utf-16le" : usual;
  const save = /\.csv$/i.test(name) ? 'In Excel, save it as "CSV UTF-8" or as .xlsx' : "Save it as plain text in UTF-8";
  const advice = `${save}, or name its encoding with --encoding NAME, such as ${example}.`;
  throw invalidInput(`${name} is ${expected} text. ${advice}`);
}

/** A web page may name its own encoding. */
export function decodePage(name: string, bytes: Uint8Array, encoding?: string): string {
  const start = Buffer.from(bytes.subarray(0, 4096)).toString("latin1");
  const declared = /<meta\s[^<>]*charset=["']?([\w-]+)/i.exec(start)?.[1];
  return decodeInput(name, bytes, encoding ?? (declared && isEncoding(declared) ? declared : undefined)).text;
}
