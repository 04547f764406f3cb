import PostalMime from "postal-mime";
import type { Reading } from "../spec/material/reading.ts";
import { readWebPage } from "../spec/material/web-page.ts";
import { decodePage } from "./text.ts";

/** A message's last line closes its parts. */
const CLOSING_LINE = /\n--\S+--\s*$/;

/** Reads an .mhtml file: a page with its frames and style sheets, packed like an email. */
export async function readWebArchive(name: string, bytes: Uint8Array, encoding?: string): Promise<Reading> {
  const message = Buffer.from(bytes).toString("latin1");
  if (!CLOSING_LINE.test(message.slice(-500))) throw new Error("its end is missing");
  // The library would join all HTML parts, read as UTF-8, and it tells of a part's name but not of its address.
  const relabelled = message
    .replace(/^Content-Type: text\/html/gim, "Content-Type: application/xhtml+xml")
    .replace(/^Content-Location:/gim, "Content-Description:");
  const { attachments } = await PostalMime.parse(Buffer.from(relabelled, "latin1"));
  const page = attachments.find(({ mimeType }) => mimeType === "application/xhtml+xml");
  if (!page) throw new Error("it holds no page");
  const unread = new Set(attachments.filter((part) => part !== page));
  const bytesOf = (part: typeof page) => new Uint8Array(part.content as ArrayBuffer);
  const saved = (address: string): string | undefined => {
    const part = [...unread].find(
      ({ contentId, description }) => description === address || contentId === `<${address.replace(/^cid:/, "")}>`,
    );
    if (!part) return undefined;
    if (part.mimeType === "text/css") return new TextDecoder().decode(bytesOf(part));
    // A frame that names itself is read once.
    unread.delete(part);
    return part.mimeType === page.mimeType ? decodePage(name, bytesOf(part), encoding) : undefined;
  };
  return readWebPage(name, decodePage(name, bytesOf(page), encoding), saved);
}
