import { Unzip, UnzipInflate } from "fflate";
import { invalidInput, MIB } from "../source.ts";

/** A piece unpacks to at most a thousand times its size, so a limit is never exceeded by much. */
const PIECE_BYTES = 16 * 1024;

/** The XML files of an Office file, by their paths. */
export type Archive = Map<string, Buffer>;

/** Both the declared and the real size are held to the limit. `advice` says how to make the file smaller. */
export function unpackXml(name: string, bytes: Uint8Array, maxBytes: number, advice: string): Archive {
  const files = new Map<string, Uint8Array[]>();
  const size = { declared: 0, unpacked: 0 };
  const archive = new Unzip((file) => {
    if (!/\.(xml|rels)$/.test(file.name)) return;
    if (files.has(file.name)) throw new Error(`it holds ${file.name} twice`);
    const pieces: Uint8Array[] = [];
    files.set(file.name, pieces);
    size.declared += file.originalSize ?? 0;
    file.ondata = (error, piece) => {
      if (error) throw error;
      size.unpacked += piece.length;
      pieces.push(piece);
    };
    file.start();
  });
  archive.register(UnzipInflate);
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
    archive.push(bytes.subarray(at, at + PIECE_BYTES), at + PIECE_BYTES >= bytes.length);
    if (Math.max(size.declared, size.unpacked) > maxBytes)
      throw invalidInput(`${name} unpacks to more than ${maxBytes / MIB} MiB. ${advice}`);
  }
  return new Map([...files].map(([path, pieces]) => [path, Buffer.concat(pieces)]));
}
