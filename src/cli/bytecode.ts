import fs from "node:fs";
import { Script } from "node:vm";

/** Bytecode fits only the Node that made it. Any other finds none, and compiles as usual. */
export const bytecodePath = (chunk: string): string =>
  `${chunk}.${process.platform}-${process.arch}-${process.version}.bin`;

/** A CommonJS chunk as a script whose value is the module's function. */
export const scriptOf = (chunk: string, cachedData?: Buffer): Script =>
  new Script(`(function(exports,require,module,__filename){${fs.readFileSync(chunk, "utf8")}\n})`, {
    filename: chunk,
    cachedData,
  });
