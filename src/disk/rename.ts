import fs from "node:fs";
import { systemCode } from "../error.ts";

/** What Windows answers while a virus scanner, an indexer or a sync client has the file open. */
const HELD = ["EPERM", "EBUSY", "EACCES"];
const WAITS_MS = [10, 20, 40, 80, 160, 320, 640, 1280];

const sleep = (ms: number): unknown => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

/** Renames a file or a folder, trying again for a few seconds while another program holds it. */
export function rename(from: string, to: string): void {
  for (const waitMs of WAITS_MS) {
    try {
      fs.renameSync(from, to);
      return;
    } catch (error) {
      if (!HELD.includes(systemCode(error) ?? "")) throw error;
      sleep(waitMs);
    }
  }
  fs.renameSync(from, to);
}
