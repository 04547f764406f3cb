import fs from "node:fs";
import path from "node:path";
import { MootError } from "../error.ts";
import { invalidInput } from "../spec/source.ts";
import { digest } from "../text/digest.ts";
import { writeAtomic } from "./files.ts";
import { outputPath, type Project, stateFolder } from "./project.ts";

const READ_BY_MOOT = /^\.moot.(config\.|agents|presets|nexus|outputs|runs.[^\\/]+.(answers|briefs|sent))/i;

/**
 * Has `write` make the file that `--out` names, or else the `usual` one in a run's folder, and gives its path.
 * `--out` replaces only what Moot itself left there, which it knows by a receipt that is named after the file's place and content.
 */
export async function writeOutput(
  project: Project,
  typed: string | undefined,
  usual: string,
  write: (file: string) => unknown,
): Promise<string> {
  if (!typed) {
    await write(usual);
    return usual;
  }
  const file = outputPath(project, typed);
  if (READ_BY_MOOT.test(path.relative(project.dir, file)))
    throw invalidInput(`${typed} is a place that Moot reads its own files from. Name another --out.`);
  const receipts = stateFolder(project, "outputs");
  const receipt = (): string =>
    path.join(receipts, digest(path.relative(project.dir, file)) + digest(fs.readFileSync(file)));
  const earlier = fs.statSync(file, { throwIfNoEntry: false })?.size ? receipt() : undefined;
  if (earlier && !fs.existsSync(earlier)) {
    const advice = "Name another --out, or delete it first.";
    throw new MootError("refused", `${typed} exists, and is not as Moot wrote it. ${advice}`);
  }
  await write(file);
  if (earlier) fs.rmSync(earlier, { force: true });
  writeAtomic(receipt(), "");
  return file;
}
