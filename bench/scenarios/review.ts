import { READ_PRICE, WRITE_PRICE } from "../billing.ts";
import { branch, commit, edited, largeChange, sources } from "../change.ts";
import type { Figure, Options } from "../figure.ts";
import type { Traffic } from "../provider.ts";
import { type Command, Stage } from "../stage.ts";
import { costsOf, expectCount, on, withProvider } from "../work.ts";

const NEW_FILE_EVERY = 10;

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
  await largeChange(stage, count);
  const rules = { delayMs: 0, reviewsCode: true };
  const measured = await withProvider(stage, rules, (url) => stage.moot("review", "--approved", ...on(url)));
  yield* costsOf(`${count} files`, measured, { most: 3 });
}

export async function* review({ quick }: Options): AsyncIterable<Figure> {
  yield* tokens(quick ? 10 : 60);
  yield* time(quick ? 100 : 2000);
}
