import type { Figure, Options } from "../figure.ts";
import { type Measured, Stage } from "../stage.ts";
import { costsOf, on, panelOf, runPanel, withProvider } from "../work.ts";

async function lifeOfRun(units: number): Promise<Record<string, Measured>> {
  await using stage = await Stage.open();
  const rules = { delayMs: 0, calls: units };
  return {
    init: await stage.moot("init", ...panelOf(stage, units)),
    "resume, all owed": await withProvider(stage, rules, (url) =>
      stage.moot("resume", "latest", "--no-themes", ...on(url)),
    ),
    run: await withProvider(stage, rules, (url) => stage.moot(...runPanel(stage, units), ...on(url))),
    "resume, none owed": await withProvider(stage, { ...rules, calls: 0 }, (url) =>
      stage.moot("resume", "latest", "--no-themes", ...on(url)),
    ),
    tally: await stage.moot("tally", "latest"),
    report: await stage.moot("report", "latest"),
    export: await stage.moot("export", "latest"),
  };
}

export async function* scale({ quick }: Options): AsyncIterable<Figure> {
  const units = quick ? 100 : 10_000;
  const small = await lifeOfRun(units);
  for (const [verb, large] of Object.entries(await lifeOfRun(units * 10))) {
    const before = small[verb]?.seconds ?? Number.NaN;
    yield { name: `${verb}, ${units} units: wall`, value: before, unit: "s" };
    yield* costsOf(`${verb}, ${units * 10} units`, large, { most: verb === "tally" ? 3 : undefined }, 400);
    yield { name: `${verb}: growth`, value: large.seconds / before, unit: "x", ideal: 10, most: 12 };
  }
}
