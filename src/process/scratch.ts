import fs from "node:fs";
import path from "node:path";
import { startWatchdog } from "./watchdog.ts";

export interface Scratch {
  path: string;
  remove(): void;
}

/** A private folder for child processes. It is removed even if this process is killed, once they are gone. */
export function scratchFolder(parent: string): Scratch {
  fs.mkdirSync(parent, { recursive: true });
  const folder = fs.realpathSync.native(fs.mkdtempSync(path.join(parent, "moot-")));
  const watchdog = startWatchdog('read -r done && exit; command -p sleep 1; command -p rm -rf -- "$1"', folder);
  return {
    path: folder,
    remove() {
      fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
      if (watchdog?.writable) watchdog.end("\n");
    },
  };
}
