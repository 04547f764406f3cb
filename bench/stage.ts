import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { findProgram } from "../src/process/find.ts";
import { agentClis } from "./support.ts";

export type Command = (string | number)[];

export interface Measured {
  seconds: number;
  /** Of the program and of the children that it waited for. */
  cpuSeconds: number;
  /** The peak of the largest one of those. */
  megabytes: number;
  stdout: string;
}

export const inRepository = (name: string): string => fileURLToPath(new URL(`../${name}`, import.meta.url));
export const MOOT: Command = [process.execPath, inRepository("dist/moot.cjs")];
const TOOLS = ["env", "git", "sh", "time", "true", "xargs"];

/** A scratch project, home and PATH, with no inherited variable, in a network namespace that has only loopback. */
export class Stage {
  readonly root = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "moot-bench-")));
  readonly dir = this.folder("project");
  readonly home = this.folder("home");
  readonly bin = this.folder("bin");
  /** Inside the namespace, the address in `mockLogins` leads here. */
  readonly socket = path.join(this.root, "mock.sock");
  readonly env: Record<string, string> = {
    HOME: this.home,
    PATH: this.bin,
    TMPDIR: this.folder("tmp"),
    LANG: "C.UTF-8",
  };
  private enter: string[] = [];
  private readonly cleanups: (() => unknown)[] = [];

  static async open(): Promise<Stage> {
    const programs = TOOLS.map((tool) => {
      const found = findProgram(tool, process.env, process.cwd());
      if (!found) throw new Error(`The benchmark needs "${tool}" on PATH.`);
      return found;
    });
    const stage = new Stage();
    for (const program of programs) fs.symlinkSync(program, path.join(stage.bin, path.basename(program)));
    fs.symlinkSync(process.execPath, path.join(stage.bin, "node"));
    const namespace = await (await agentClis()).loopbackNamespace(stage.socket);
    stage.enter = namespace.enter;
    stage.atEnd(namespace.close);
    return stage;
  }

  folder(name: string): string {
    return fs.mkdtempSync(path.join(this.root, `${name}-`));
  }

  /** Anything but a string is written as JSON, which is also YAML. */
  write(name: string, value: unknown): void {
    const file = path.resolve(this.dir, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, typeof value === "string" ? value : JSON.stringify(value));
  }

  read(name: string): string {
    return fs.readFileSync(path.resolve(this.dir, name), "utf8");
  }

  /** How to start a program on this stage. */
  launch(command: Command, env: Record<string, string> = {}) {
    const [program = "", ...args] = [...this.enter, ...command.map(String)];
    return { command: program, args, cwd: this.dir, env: { ...this.env, ...env } };
  }

  /** Runs a program to its end. One that fails has no time worth reporting, so that throws. */
  async measure(command: Command, env?: Record<string, string>): Promise<Measured> {
    const usage = path.join(this.root, "usage.txt");
    const {
      command: program,
      args,
      ...options
    } = this.launch(["time", "-f", "%U %S %M", "-o", usage, ...command], env);
    const began = performance.now();
    const child = spawn(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    const seconds = (performance.now() - began) / 1000;
    if (code !== 0)
      throw new Error(`${command.join(" ")} exited ${code}.\n${stdout.slice(-800)}\n${stderr.slice(-800)}`);
    const [user = Number.NaN, system = Number.NaN, kilobytes = Number.NaN] = this.read(usage).split(" ").map(Number);
    return { seconds, cpuSeconds: user + system, megabytes: kilobytes / 1024, stdout };
  }

  moot(...args: Command): Promise<Measured> {
    return this.measure([...MOOT, ...args]);
  }

  /** Starts a server and waits until it prints `ready`. `stop` gives all that it printed. */
  async serve(command: Command, ready: RegExp): Promise<{ match: string; stop(): Promise<string> }> {
    const { command: program, args, ...options } = this.launch(command);
    const child = spawn(program, args, options);
    let printed = "";
    const closed = once(child, "close").then(() => printed);
    const stop = (): Promise<string> => {
      child.kill();
      return closed;
    };
    this.atEnd(stop);
    return new Promise((resolve, reject) => {
      const hear = (chunk: Buffer): void => {
        printed += chunk;
        const match = ready.exec(printed)?.[0];
        if (match) resolve({ match, stop });
      };
      for (const stream of [child.stdout, child.stderr]) stream.on("data", hear);
      closed.then(() => reject(new Error(`${command.join(" ")} stopped.\n${printed}`)), reject);
    });
  }

  atEnd(cleanup: () => unknown): void {
    this.cleanups.unshift(cleanup);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const cleanup of this.cleanups) await cleanup();
    await fs.promises.rm(this.root, { recursive: true, force: true, maxRetries: 3 });
  }
}
