import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import type { Writable } from "node:stream";
import { startWatchdog } from "../../process/watchdog.ts";
import { sha256 } from "../../text/digest.ts";
import type { Readiness } from "../contract.ts";
import type { CliSession, InstalledCli } from "./cli.ts";

/** Waits for a line that says the folder is gone. If this process dies first, it removes the folder after a pause. */
const REMOVE_FOLDER = 'read -r done && exit; command -p sleep 1; command -p rm -rf -- "$1"';

export function openSession(installed: InstalledCli, { billing }: Readiness): CliSession & { remove(): void } {
  const watchdogs = new Map<string, Writable | undefined>();
  const makeFolder = (parent = installed.env.TMPDIR || tmpdir()): string => {
    fs.mkdirSync(parent, { recursive: true });
    const folder = fs.realpathSync.native(fs.mkdtempSync(path.join(parent, "moot-")));
    watchdogs.set(folder, startWatchdog(REMOVE_FOLDER, folder));
    return folder;
  };
  const root = makeFolder();
  const emptyDir = path.join(root, "empty");
  fs.mkdirSync(emptyDir);
  return {
    ...installed,
    billing,
    emptyDir,
    makeFolder,
    writeFile(content, extension = "") {
      const file = path.join(root, sha256(content).slice(0, 24) + extension);
      if (!fs.existsSync(file)) fs.writeFileSync(file, content);
      return file;
    },
    remove() {
      for (const [folder, watchdog] of watchdogs) {
        fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
        if (watchdog?.writable) watchdog.end("\n");
      }
    },
  };
}
