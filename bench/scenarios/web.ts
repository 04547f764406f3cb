import { findProgram } from "../../src/process/find.ts";
import type { Figure, Options } from "../figure.ts";
import { MOOT, Stage } from "../stage.ts";
import { PITCH, useProvider, withProvider, withTypeScript } from "../work.ts";

export async function* web({ quick }: Options): AsyncIterable<Figure> {
  const chromium = findProgram("chromium", process.env, process.cwd());
  if (!chromium) throw new Error('This needs "chromium" on PATH.');
  await using stage = await Stage.open();
  const n = quick ? 100 : 100_000;
  const questions = [{ id: "buys", ask: "Would you buy it?", type: "yesno" }];
  stage.write("survey.yml", { n, show: { pitch: { text: PITCH } }, questions });
  const { stdout } = await withProvider(stage, { delayMs: 0 }, async (url) => {
    useProvider(stage, url);
    const server = await stage.serve([...MOOT, "ui", "--no-open"], /http:\S+(?=\n)/);
    return stage.measure([...withTypeScript("bench/browser.ts"), chromium, server.match, n]);
  });
  for (const [step, value] of Object.entries<number>(JSON.parse(stdout)))
    yield { name: `${n} cards: ${step}`, value, unit: "s", most: step === "first screen" ? 1 : undefined };
}
