import fs from "node:fs";
import path from "node:path";
import { DISMISSED_FILE, type Dismissal, parseDismissals } from "../spec/dismissals.ts";
import { loadFile } from "./files.ts";
import type { Project } from "./project.ts";

export function loadDismissals({ dir }: Project): Dismissal[] {
  const file = path.join(dir, DISMISSED_FILE);
  return fs.existsSync(file) ? parseDismissals(loadFile(file, DISMISSED_FILE)) : [];
}
