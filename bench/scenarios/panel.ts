import type { Figure, Options } from "../figure.ts";
import { PANEL_PEERS } from "../peers.ts";
import { type Measured, Stage } from "../stage.ts";
import { costsOf, on, runPanel, withProvider } from "../work.ts";

const DELAY_MS = 200;
const CONCURRENCY = 64;

/** Times `units` after an untimed run of two, which pays for whatever a program sets up in a new home. */
async function* contend(
  stage: Stage,
  who: string,
  units: number,
  run: (url: string, units: number) => Promise<Measured>,
): AsyncGenerator<Figure, Measured> {
  await withProvider(stage, { delayMs: 0, calls: 2 }, (url) => run(url, 2));
  const measured = await withProvider(stage, { delayMs: DELAY_MS, calls: units }, (url) => run(url, units));
  const ideal = (Math.ceil(units / CONCURRENCY) * DELAY_MS) / 1000;
  const isMoot = who === "moot";
  yield* costsOf(
    `${who}, ${units} units`,
    measured,
    { ideal, most: isMoot ? ideal * 1.05 : undefined },
    isMoot ? 130 : undefined,
  );
  yield { name: `${who}: most calls at once`, value: measured.mostAtOnce, ideal: CONCURRENCY };
  return measured;
}

export async function* panel({ quick, paths }: Options): AsyncIterable<Figure> {
  await using stage = await Stage.open();
  const units = quick ? 128 : 2000;
  const moot = yield* contend(stage, "moot", units, (url, n) =>
    stage.moot(...runPanel(stage, n), ...on(url), "--concurrency", CONCURRENCY, "--json"),
  );
  const dealt: object[] = JSON.parse(stage.read(`.moot/runs/${JSON.parse(moot.stdout).run}/cards.json`));
  const cards = dealt.map((card) => JSON.stringify(card));
  const peers: Measured[] = [];
  for (const [name, ask] of PANEL_PEERS) {
    const program = paths[name];
    if (!program) continue;
    const run = (url: string, n: number) =>
      ask(stage, { program, cards: cards.slice(0, n), concurrency: CONCURRENCY, url });
    peers.push(yield* contend(stage, name, units, run));
  }
  if (!peers.length) return;
  const lead = (key: "seconds" | "cpuSeconds"): number => Math.min(...peers.map((peer) => peer[key])) / moot[key];
  yield { name: "best peer's wall time over Moot's", value: lead("seconds"), unit: "x", least: 2 };
  yield { name: "best peer's CPU over Moot's", value: lead("cpuSeconds"), unit: "x", least: 10 };
}
