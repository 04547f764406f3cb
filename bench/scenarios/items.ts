import type { Figure, Options } from "../figure.ts";
import { type Measured, Stage } from "../stage.ts";
import { costsOf, on, withProvider, writeJury } from "../work.ts";

/** With --all, so that the number of calls is known, and is the most that the items can take. */
async function lifeOfRun(count: number): Promise<Record<string, Measured>> {
  await using stage = await Stage.open();
  writeJury(stage, count);
  const flags = ["--definition", "jury.json", "--items", "items.csv", "--all", "--approved"];
  return {
    run: await withProvider(stage, { delayMs: 0, calls: count * 3 }, (url) => stage.moot("run", ...flags, ...on(url))),
    tally: await stage.moot("tally", "latest"),
    export: await stage.moot("export", "latest", "--out", "verdicts.csv"),
  };
}

export async function* items({ quick }: Options): AsyncIterable<Figure> {
  const count = quick ? 20 : 10_000;
  const small = await lifeOfRun(count);
  for (const [verb, large] of Object.entries(await lifeOfRun(count * 10))) {
    const before = small[verb]?.seconds ?? Number.NaN;
    yield* costsOf(`${verb}, ${count * 10} items`, large, {}, 400);
    yield { name: `${verb}: growth`, value: large.seconds / before, unit: "x", ideal: 10, most: 12 };
  }
}
