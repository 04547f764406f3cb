import fs from "node:fs";
import { homedir } from "node:os";
import { MootError } from "../error.ts";
import type { Context } from "./context.ts";

/** The context of this process, for a project folder. */
export function openContext(dir = "."): Context {
  if (!fs.statSync(dir, { throwIfNoEntry: false })?.isDirectory()) {
    throw new MootError("not-found", `The project folder ${dir} does not exist. Create it, or name another.`);
  }
  return { dir: fs.realpathSync.native(dir), home: homedir(), env: process.env };
}
