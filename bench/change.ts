import fs from "node:fs";
import path from "node:path";
import { MARK } from "./review-replies.ts";
import { type Command, inRepository, type Stage } from "./stage.ts";

const STATEMENT = /^ +(const|return) .*;$/;

const git = (stage: Stage, ...args: Command) =>
  stage.measure(["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", ...args]);

export async function commit(stage: Stage, files: [string, string][]): Promise<void> {
  for (const [name, text] of files) stage.write(name, text);
  await git(stage, "add", "--all");
  await git(stage, "commit", "--quiet", "--message", "Trace each step, so that a slow request can be explained");
}

export async function branch(stage: Stage, before: [string, string][], after: [string, string][]): Promise<void> {
  await git(stage, "init", "--quiet", "--initial-branch", "main");
  await commit(stage, before);
  await git(stage, "switch", "--quiet", "--create", "change");
  await commit(stage, after);
}

/** Real code: Moot's own source files, evenly picked. */
export function sources(count: number): [string, string][] {
  const all = (fs.readdirSync(inRepository("src"), { recursive: true }) as string[])
    .filter((name) => name.endsWith(".ts"))
    .sort()
    .map((name): [string, string] => [name, fs.readFileSync(path.join(inRepository("src"), name), "utf8")])
    .filter(([, text]) => text.split("\n").filter((line) => STATEMENT.test(line)).length >= 6);
  return Array.from({ length: count }, (_, i) => all[Math.floor((i * all.length) / count)] as [string, string]);
}

/** Rewrites two statements inside functions, and adds two lines before each. */
export function edited(text: string, hasDefect: boolean): string {
  const lines = text.split("\n");
  const statements = [...lines.keys()].filter((at) => STATEMENT.test(lines[at] as string));
  for (const third of [1, 2]) {
    const at = statements[Math.floor((third * statements.length) / 3)] as number;
    const line = lines[at] as string;
    const indent = " ".repeat(line.search(/\S/));
    const name = hasDefect && third === 1 ? MARK : "span";
    const added = [`const ${name} = tracer.start("step ${at}", { parent });`, `if (isVerbose) log.debug(${name}.id);`];
    lines[at] = [...added.map((own) => indent + own), `${line} // traced`].join("\n");
  }
  return lines.join("\n");
}

/** A branch that edits `count` files, one in a hundred with a defect. */
export async function largeChange(stage: Stage, count: number): Promise<void> {
  const real = sources(100);
  const before = Array.from({ length: count }, (_, i): [string, string] => {
    const [name, text] = real[i % real.length] as [string, string];
    return [`copy${Math.floor(i / real.length)}/${name}`, `// File ${i}\n${text}`];
  });
  const after = before.map(([name, text], i): [string, string] => [name, edited(text, i % 100 === 0)]);
  await branch(stage, before, after);
}
