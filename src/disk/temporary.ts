import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

/** Gives `use` the real path of a new folder, and removes the folder afterwards. */
export async function withTemporaryFolder<T>(prefix: string, use: (folder: string) => Promise<T>): Promise<T> {
  const folder = fs.realpathSync.native(fs.mkdtempSync(path.join(tmpdir(), prefix)));
  try {
    return await use(folder);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}
