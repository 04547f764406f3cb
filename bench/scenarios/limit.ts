import type { Figure, Options } from "../figure.ts";
import { Stage } from "../stage.ts";
import { on, runPanel, withProvider } from "../work.ts";

const DELAY_MS = 200;
const PROVIDERS = [{ limit: 5 }, { limit: 20 }, { limit: 48 }, { limit: 20, retryAfterSeconds: 1 }];

/** Moot is not told the limit. Throughput is taken over the whole command, start-up included. */
export async function* limit({ quick }: Options): AsyncIterable<Figure> {
  await using stage = await Stage.open();
  const turns = quick ? 4 : 75;
  for (const rules of PROVIDERS) {
    const calls = rules.limit * turns;
    const { seconds, refused } = await withProvider(stage, { ...rules, delayMs: DELAY_MS, calls }, (url) =>
      stage.moot(...runPanel(stage, calls), ...on(url)),
    );
    const name = `limit ${rules.limit}${rules.retryAfterSeconds ? " with Retry-After" : ""}`;
    yield {
      name: `${name}: share of the allowed throughput`,
      value: (turns * DELAY_MS) / 1000 / seconds,
      ideal: 1,
      least: 0.85,
    };
    yield { name: `${name}: share of calls refused`, value: refused / (refused + calls), ideal: 0, most: 0.2 };
  }
}
