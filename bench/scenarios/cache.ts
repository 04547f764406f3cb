import fs from "node:fs";
import { CHARACTERS_PER_TOKEN, READ_PRICE, WRITE_PRICE } from "../billing.ts";
import type { Figure, Options } from "../figure.ts";
import { inRepository, Stage } from "../stage.ts";
import { PITCH, withProvider } from "../work.ts";

const CONTEXT_TOKENS = 8000;
const MODELS = { anthropic: "claude-haiku-5-5", openai: "gpt-6-luna" };

/** The template puts the card first, so that a brief sent as written would share no prefix with any other. */
export async function* cache({ quick }: Options): AsyncIterable<Figure> {
  await using stage = await Stage.open();
  const units = quick ? 20 : 200;
  fs.cpSync(inRepository("presets/buyer-panel"), stage.dir, { recursive: true });
  stage.write("brief.md", "You are this person:\n{{card}}\n\n{{context.pitch}}\n\nThe price is {{context.price}}.");
  stage.write("pitch.md", "".padEnd(CONTEXT_TOKENS * CHARACTERS_PER_TOKEN, `${PITCH}\n`));
  const study = ["--definition", "definition.yml", "--profile", "profile.yml", "--context", "pitch=pitch.md"];
  for (const [backend, model] of Object.entries(MODELS)) {
    const run = ["run", ...study, "--n", units, "--seed", 1, "--approved", "--backend", backend, "--model", model];
    const { tokens, read, written } = await withProvider(stage, { delayMs: 200, calls: units }, (url) =>
      stage.moot(...run, "--no-themes", "--base-url", `${url}/v1`),
    );
    const share = (reads: number, writes: number): number =>
      (tokens - reads - writes + reads * READ_PRICE + writes * WRITE_PRICE) / tokens;
    const prefix = Math.max(CONTEXT_TOKENS, (read + written) / units);
    const name = `${backend}, ${units} units: input billed, of uncached`;
    yield { name, value: share(read, written), ideal: share(prefix * (units - 1), prefix), most: 0.15 };
  }
}
