import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const repository = fileURLToPath(new URL("../..", import.meta.url));
export const cli = path.join(repository, "dist/moot.cjs");

/** Links each of these system tools that the machine has into the folder `bin`. */
export function linkTools(bin, tools) {
  const folders = process.env.PATH.split(path.delimiter);
  for (const tool of tools) {
    const found = folders.map((folder) => path.join(folder, tool)).find(fs.existsSync);
    if (found) fs.symlinkSync(found, path.join(bin, tool));
  }
}

/** A function that runs git in a project and returns its output. */
export function gitIn({ dir, env }) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  return (...args) => execFileSync("git", [...identity, ...args], { cwd: dir, env, encoding: "utf8", stdio: "pipe" });
}

/** A scratch project with its own HOME and PATH and no inherited variables. It is removed when the test ends. */
export function scratchProject(files = {}) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "moot-")));
  onTestFinished(() => fs.rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
  const [dir, home, bin] = ["project", "home", "bin"].map((name) => path.join(root, name));
  for (const folder of [dir, home, bin]) fs.mkdirSync(folder);
  fs.symlinkSync(process.execPath, path.join(bin, "node"));
  // Only the named system tools are on PATH, so no test can reach an agent CLI that the machine has.
  linkTools(bin, ["git", "sh", "env"]);
  const env = { HOME: home, PATH: bin, LANG: "C.UTF-8" };

  const write = (name, value) => {
    const file = path.resolve(dir, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, typeof value === "string" || Buffer.isBuffer(value) ? value : JSON.stringify(value));
  };
  const read = (name) => fs.readFileSync(path.resolve(dir, name), "utf8");
  const start = (args, stdin = "") => {
    const child = spawn(process.execPath, [cli, ...args.map(String)], { cwd: dir, env });
    onTestFinished(() => child.kill("SIGKILL"));
    child.stdin.on("error", () => {}).end(stdin);
    let out = "";
    let err = "";
    child.stdout.setEncoding("utf8").on("data", (text) => (out += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (err += text));
    const done = new Promise((resolve) =>
      child.on("close", (code) => resolve({ code, out, err, all: out + err, json: () => JSON.parse(out) })),
    );
    return { child, done };
  };
  const moot = (...args) => start(args.flat()).done;
  for (const [name, value] of Object.entries(files)) write(name, value);

  return {
    dir,
    home,
    bin,
    env,
    /** What operations take, for tests that skip the command line. */
    context: { dir, home, env },
    write,
    read,
    exists: (name) => fs.existsSync(path.resolve(dir, name)),
    start,
    moot,
    /** Runs a command with `--json`, and gives the object that it printed. */
    json: async (...args) => (await moot(...args, "--json")).json(),
    readRun: (run, name) => read(`.moot/runs/${run}/${name}`),
    answer: (run, job, value) => write(`.moot/runs/${run}/answers/${job}.json`, value),
  };
}
