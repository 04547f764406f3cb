import fs from "node:fs";
import path from "node:path";
import { READ_PRICE, WRITE_PRICE } from "../billing.ts";
import type { Figure, Options } from "../figure.ts";
import type { Traffic } from "../provider.ts";
import { MARK } from "../review-replies.ts";
import { type Command, inRepository, Stage } from "../stage.ts";
import { costsOf, expectCount, on, withProvider } from "../work.ts";

const NEW_FILE_EVERY = 10;
const STATEMENT = /^ +(const|return) .*;$/;

const git = (stage: Stage, ...args: Command) =>
  stage.measure(["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", ...args]);

async function commit(stage: Stage, files: [string, string][]): Promise<void> {
  for (const [name, text] of files) stage.write(name, text);
  await git(stage, "add", "--all");
  await git(stage, "commit", "--quiet", "--message", "Trace each step, so that a slow request can be explained");
}

async function branch(stage: Stage, before: [string, string][], after: [string, string][]): Promise<void> {
  await git(stage, "init", "--quiet", "--initial-branch", "main");
  await commit(stage, before);
  await git(stage, "switch", "--quiet", "--create", "change");
  await commit(stage, after);
}

/** Real code: Moot's own source files, evenly picked. */
function sources(count: number): [string, string][] {
  const all = (fs.readdirSync(inRepository("src"), { recursive: true }) as string[])
    .filter((name) => name.endsWith(".ts"))
    .sort()
    .map((name): [string, string] => [name, fs.readFileSync(path.join(inRepository("src"), name), "utf8")])
    .filter(([, text]) => text.split("\n").filter((line) => STATEMENT.test(line)).length >= 6);
  return Array.from({ length: count }, (_, i) => all[Math.floor((i * all.length) / count)] as [string, string]);
}

/** Rewrites two statements inside functions, and adds two lines before each. */
function edited(text: string, hasDefect: boolean): string {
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

const billed = ({ tokens, read, written }: Traffic): number =>
  tokens - read - written + read * READ_PRICE + written * WRITE_PRICE;

async function* tokens(count: number): AsyncIterable<Figure> {
  await using stage = await Stage.open();
  const files = sources(count);
  const isNew = (i: number): boolean => i % NEW_FILE_EVERY === 0;
  const hasDefect = (i: number): boolean => i % NEW_FILE_EVERY === 5;
  const before = files.filter((_, i) => !isNew(i));
  const after = files.map(([name, text], i): [string, string] => [name, isNew(i) ? text : edited(text, hasDefect(i))]);
  await branch(stage, before, after);
  const backend = (url: string): Command => ["--backend", "anthropic", "--model", "mock", "--base-url", `${url}/v1`];
  // One address serves both reviews, since another address is another judge.
  const rules = { delayMs: 300, port: 8431, reviewsCode: true };
  const play = (...args: Command) =>
    withProvider(stage, rules, (url) => stage.moot(...args, ...backend(url), "--json"));

  const council = await play("run", 2, "Merge?", "--preset", "adversarial-code-review", "--diff", "main");
  const first = await play("review");
  expectCount("findings", JSON.parse(first.stdout).review.findings.length, count / NEW_FILE_EVERY);
  const [name, text] = after[5] as [string, string];
  await commit(stage, [[name, text.replace("isVerbose", "isTracing")]]);
  const second = await play("review");

  for (const [who, traffic] of Object.entries({ council, review: first })) {
    yield { name: `${count} files, ${who}: calls`, value: traffic.answered };
    yield { name: `${count} files, ${who}: input tokens`, value: traffic.tokens };
    yield { name: `${count} files, ${who}: billed with a cache`, value: billed(traffic) };
  }
  yield { name: "input tokens, of the council's", value: first.tokens / council.tokens, most: 0.5 };
  yield { name: "input billed with a cache, of the council's", value: billed(first) / billed(council), most: 0.5 };
  yield {
    name: "a one-line second push: tokens, of the first review's",
    value: second.tokens / first.tokens,
    most: 0.1,
  };
}

async function* time(count: number): AsyncIterable<Figure> {
  await using stage = await Stage.open();
  const real = sources(100);
  const before = Array.from({ length: count }, (_, i): [string, string] => {
    const [name, text] = real[i % real.length] as [string, string];
    return [`copy${Math.floor(i / real.length)}/${name}`, `// File ${i}\n${text}`];
  });
  const after = before.map(([name, text], i): [string, string] => [name, edited(text, i % 100 === 0)]);
  await branch(stage, before, after);
  const rules = { delayMs: 0, reviewsCode: true };
  const measured = await withProvider(stage, rules, (url) => stage.moot("review", "--approved", ...on(url)));
  yield* costsOf(`${count} files`, measured, { most: 3 });
}

export async function* review({ quick }: Options): AsyncIterable<Figure> {
  yield* tokens(quick ? 10 : 60);
  yield* time(quick ? 100 : 2000);
}
