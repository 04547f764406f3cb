import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { type Scratch, scratchFolder } from "../../process/scratch.ts";
import { sha256 } from "../../text/digest.ts";
import type { Readiness } from "../contract.ts";
import type { CliSession, InstalledCli } from "./cli.ts";

export function openSession(installed: InstalledCli, { billing }: Readiness): CliSession & { remove(): void } {
  const made: Scratch[] = [];
  const makeFolder = (parent = installed.env.TMPDIR || tmpdir()): string => {
    const scratch = scratchFolder(parent);
    made.push(scratch);
    return scratch.path;
  };
  const root = makeFolder();
  const emptyDir = path.join(root, "empty");
  fs.mkdirSync(emptyDir);
  return {
    ...installed,
    billing,
    emptyDir,
    makeFolder,
    writeFile(content) {
      const file = path.join(root, sha256(content).slice(0, 24));
      if (!fs.existsSync(file)) fs.writeFileSync(file, content);
      return file;
    },
    remove() {
      for (const scratch of made) scratch.remove();
    },
  };
}
