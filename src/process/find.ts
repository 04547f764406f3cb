import fs from "node:fs";
import path from "node:path";

export type Env = Record<string, string | undefined>;

export const withoutVariables = (env: Env, names: RegExp): Env =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !names.test(name)));

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The full path of a program. A bare name is looked up on `env`'s PATH only, never in `cwd`, even on Windows. */
export function findProgram(command: string, env: Env, cwd: string, platform = process.platform): string | undefined {
  const windows = platform === "win32";
  // Windows ignores the case of variable names, but a copy of its environment does not.
  const keyOf = (name: string) => (windows ? Object.keys(env).find((key) => key.toUpperCase() === name) : name);
  const variable = (name: string): string | undefined => env[keyOf(name) ?? name];
  const onPath = (variable("PATH") ?? "").split(path.delimiter).filter(Boolean);
  const folders = path.basename(command) === command ? onPath : [cwd];
  const known = windows ? (variable("PATHEXT") ?? ".COM;.EXE;.BAT;.CMD").split(";") : [""];
  const endings = known.includes(path.extname(command).toUpperCase()) ? [""] : known;
  return folders.flatMap((folder) => endings.map((end) => path.resolve(cwd, folder, command + end))).find(isProgram);
}
